// The upper T syndromes from the lower T, without a second pass over the ciphertext:
//
//   S[T + i] = sqrt(S[2i]) + the sum over k < T of g[k] S[i + k]
//
// The ciphertext's bits are their own squares, so the sum of alpha^i / g(alpha) over them is the
// root of S[2i]. Writing 1 / g as g / g^2 gives the rest.
//
// It reads the window of `goppa_berlekamp_massey` as that passes. From pass T - 1 on, the next
// syndrome is there when that unit is ready for it.
module goppa_syndrome_extender #(
    parameter int M        = 13,
    parameter int T        = 119,
    parameter int BlockLen = 30
) (
    input logic clk_i,
    // Wipes all but g, and prepares for pass 0.
    input logic restart_i,
    // Wipes g.
    input logic erase_i,

    // g, highest coefficient first. The last T stay.
    input logic         goppa_valid_i,
    input logic [M-1:0] goppa_i,

    input logic                       window_valid_i,
    input logic                       window_last_i,
    input logic [BlockLen-1:0][M-1:0] window_i,

    output logic [M-1:0] syndrome_o
);
  import goppa_pkg::*;

  localparam int Blocks = ceil_div(T + 1, BlockLen);
  localparam int BlockBits = index_bits(Blocks);
  localparam int LaneBits = index_bits(BlockLen);

  // Entry j is g[T - 1 - j].
  logic [T-1:0][M-1:0] reversed_q;
  logic [Blocks-1:0][BlockLen*M-1:0] blocks;
  logic [BlockBits-1:0] block_q;
  // Where S[2i] is in the window: at 2T - 2 - p in pass p.
  logic [BlockBits:0] even_block_q;
  logic [LaneBits-1:0] even_lane_q;
  logic [M-1:0] even_q, root, sum;
  logic summed;

  assign blocks = (Blocks * BlockLen * M)'(reversed_q);

  goppa_dot_product #(
      .M       (M),
      .BlockLen(BlockLen)
  ) u_sum (
      .clk_i,
      .valid_i(window_valid_i),
      .last_i (window_last_i),
      .a_i    (window_i),
      .b_i    (blocks[block_q]),
      .done_o (summed),
      .sum_o  (sum)
  );

  goppa_gf_linear #(
      .M  (M),
      .Map(squaring_map(M, M - 1))
  ) u_root (
      .x_i    (even_q),
      .image_o(root)
  );

  always_ff @(posedge clk_i) begin
    if (erase_i) reversed_q <= '0;
    else if (goppa_valid_i) reversed_q <= {goppa_i, reversed_q[T-1:1]};

    block_q <= window_valid_i && !window_last_i ? block_q + 1'b1 : '0;
    if (window_valid_i && {1'b0, block_q} == even_block_q) even_q <= window_i[even_lane_q];
    if (summed) begin
      syndrome_o  <= sum ^ root;
      even_lane_q <= even_lane_q == 0 ? LaneBits'(BlockLen - 1) : even_lane_q - 1'b1;
      if (even_lane_q == 0) even_block_q <= even_block_q - 1'b1;
    end

    if (restart_i) begin
      {even_q, syndrome_o} <= '0;
      even_block_q <= (BlockBits + 1)'((2 * T - 2) / BlockLen);
      even_lane_q <= LaneBits'((2 * T - 2) % BlockLen);
    end
  end
endmodule
