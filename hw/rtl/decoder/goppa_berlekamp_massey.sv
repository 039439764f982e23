// Inversionless Berlekamp-Massey: from 2T syndromes, a multiple of their connection polynomial
// lambda, lowest coefficient first. That is the error locator x^T lambda(1/x), highest first.
//
// Pass p applies the update of iteration p - 1,
//
//   lambda <- gamma lambda + delta x b;   b <- the old lambda if the length grows, or else x b
//
// to `BlockLen` coefficients a cycle, and each new block goes straight into the discrepancy delta
// of iteration p. Coefficients above p are still 0, and their blocks are bypassed. So a pass takes
// min(p / BlockLen + 1, blocks) + 2 cycles, and there are 2T + 1: the first only makes lambda and b
// equal to 1, and the last needs no discrepancy. A reset, and the end of the output, start a wipe
// of one cycle a block.
module goppa_berlekamp_massey #(
    parameter int M        = 13,
    parameter int T        = 119,
    parameter int BlockLen = 20
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic         syndrome_valid_i,
    output logic         syndrome_ready_o,
    input  logic [M-1:0] syndrome_i,

    // T + 1 coefficients on consecutive cycles.
    output logic         locator_valid_o,
    output logic         locator_last_o,
    output logic [M-1:0] locator_o,
    // Beside them: whether the shortest recurrence has a length of exactly T.
    output logic         full_length_o,

    // In pass p, the syndromes from p downwards, a block a cycle.
    output logic                       window_valid_o,
    output logic                       window_last_o,
    output logic [BlockLen-1:0][M-1:0] window_o
);
  import goppa_pkg::*;

  localparam int Blocks = ceil_div(T + 1, BlockLen);
  localparam int BlockBits = index_bits(Blocks);
  localparam int LaneBits = index_bits(BlockLen);
  localparam int PassBits = index_bits(2 * T + 1);

  typedef logic [BlockLen-1:0][M-1:0] block_t;
  typedef enum logic [2:0] {
    Wipe,
    Wait,
    Update,
    Sum,
    Output
  } state_e;

  // Control. None of it sees a syndrome.

  state_e state_q;
  logic [PassBits-1:0] pass_q;
  logic [BlockBits-1:0] block_q, top_block_q;
  // The pass within the top block, or else the coefficient within the block that is output.
  logic [LaneBits-1:0] lane_q;
  logic wiping, updating, at_top, at_last_lane, is_last_pass, is_last_output, summed;

  assign wiping = state_q == Wipe;
  assign syndrome_ready_o = state_q == Wait;
  assign updating = state_q == Update || (syndrome_ready_o && syndrome_valid_i);
  assign at_top = block_q == top_block_q;
  assign at_last_lane = lane_q == LaneBits'(BlockLen - 1);
  assign is_last_pass = pass_q == PassBits'(2 * T);
  assign is_last_output = at_top && lane_q == LaneBits'(T % BlockLen);

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      Wipe: begin
        {pass_q, top_block_q, lane_q} <= '0;
        block_q <= block_q + 1'b1;
        if (block_q == BlockBits'(Blocks - 1)) {state_q, block_q} <= {Wait, BlockBits'(0)};
      end
      Wait, Update:
      if (updating) begin
        block_q <= at_top ? '0 : block_q + 1'b1;
        state_q <= !at_top ? Update : is_last_pass ? Output : Sum;
        if (is_last_pass) lane_q <= '0;
      end
      Sum:
      if (summed) begin
        pass_q <= pass_q + 1'b1;
        lane_q <= at_last_lane ? '0 : lane_q + 1'b1;
        if (at_last_lane && top_block_q != BlockBits'(Blocks - 1)) begin
          top_block_q <= top_block_q + 1'b1;
        end
        state_q <= pass_q == PassBits'(2 * T - 1) ? Update : Wait;
      end
      default: begin
        lane_q <= at_last_lane ? '0 : lane_q + 1'b1;
        if (at_last_lane) block_q <= block_q + 1'b1;
        if (is_last_output) {state_q, block_q} <= {Wipe, BlockBits'(0)};
      end
    endcase

    window_valid_o  <= rst_ni && updating;
    window_last_o   <= at_top;
    locator_valid_o <= rst_ni && state_q == Output;
    locator_last_o  <= rst_ni && state_q == Output && is_last_output;
    if (!rst_ni) {state_q, block_q} <= {Wipe, BlockBits'(0)};
  end

  // The update.

  logic [BlockLen*M-1:0] lambda_q[Blocks], b_q[Blocks], window_q[Blocks];
  block_t lambda, b, window, scaled, correction, shifted_b, lambda_d, window_d, new_lambda_q;
  logic [M-1:0] gamma_q, delta_q, discrepancy, b_carry_q, window_carry_q;
  // The iterations so far, less twice the length. It is signed.
  logic [PassBits:0] slack_q;
  logic grows;

  assign lambda = lambda_q[block_q];
  assign b = b_q[block_q];
  assign window = window_q[block_q];
  assign grows = delta_q != 0 && !slack_q[PassBits];
  assign shifted_b = block_t'({b, b_carry_q});
  assign lambda_d = wiping ? '0 : scaled ^ correction;
  assign window_d = wiping ? '0 : block_t'({window, block_q == 0 ? syndrome_i : window_carry_q});

  for (genvar i = 0; i < BlockLen; i++) begin : g_coefficient
    goppa_gf_mul #(
        .M(M)
    ) u_scale (
        .a_i      (gamma_q),
        .b_i      (lambda[i]),
        .product_o(scaled[i])
    );

    goppa_gf_mul #(
        .M(M)
    ) u_correct (
        .a_i      (delta_q),
        .b_i      (shifted_b[i]),
        .product_o(correction[i])
    );
  end

  always_ff @(posedge clk_i) begin
    if (updating || wiping) begin
      lambda_q[block_q] <= lambda_d;
      b_q[block_q] <= wiping ? '0 : grows ? lambda : shifted_b;
      window_q[block_q] <= window_d;
      new_lambda_q <= lambda_d;
      window_o <= window_d;
    end

    if (wiping) begin
      {gamma_q, delta_q, b_carry_q} <= {3{M'(1)}};
      window_carry_q <= '0;
      slack_q <= '1;
    end else if (updating) begin
      b_carry_q <= at_top ? '0 : b[BlockLen-1];
      window_carry_q <= window[BlockLen-1];
      if (at_top) begin
        gamma_q <= grows ? delta_q : gamma_q;
        slack_q <= grows ? ~slack_q : slack_q + 1'b1;
      end
    end else if (state_q == Sum && summed) begin
      delta_q <= discrepancy;
    end

    locator_o <= state_q == Output ? lambda[lane_q] : '0;
    full_length_o <= state_q == Output && slack_q == 0;
  end

  goppa_dot_product #(
      .M       (M),
      .BlockLen(BlockLen)
  ) u_discrepancy (
      .clk_i,
      .valid_i(window_valid_o),
      .last_i (window_last_o),
      .a_i    (window_o),
      .b_i    (new_lambda_q),
      .done_o (summed),
      .sum_o  (discrepancy)
  );
endmodule
