// The dot product of two vectors that arrive in blocks, on consecutive cycles.
// `sum_o` holds it one cycle after the last block, with `done_o`.
//
// Products are added in pairs before the register and in a tree after it, which balances the paths.
module goppa_dot_product #(
    parameter int M        = 13,
    parameter int BlockLen = 20
) (
    input logic clk_i,

    input logic                       valid_i,
    input logic                       last_i,
    input logic [BlockLen-1:0][M-1:0] a_i,
    input logic [BlockLen-1:0][M-1:0] b_i,

    output logic         done_o,
    output logic [M-1:0] sum_o
);
  localparam int Pairs = goppa_pkg::ceil_div(BlockLen, 2);

  logic [BlockLen-1:0][M-1:0] products;
  logic [Pairs-1:0][M-1:0] pairs_d, pairs_q;
  logic [M-1:0] partial_q;
  logic continues_q;

  for (genvar i = 0; i < BlockLen; i++) begin : g_product
    goppa_gf_mul #(
        .M(M)
    ) u_multiply (
        .a_i      (a_i[i]),
        .b_i      (b_i[i]),
        .product_o(products[i])
    );
  end

  always_comb begin
    pairs_d = '0;
    for (int i = 0; i < BlockLen; i++) pairs_d[i/2] ^= products[i];
  end

  for (genvar position = 0; position < M; position++) begin : g_tree
    logic [Pairs-1:0] column;
    always_comb for (int i = 0; i < Pairs; i++) column[i] = pairs_q[i][position];
    assign sum_o[position] = ^{column, partial_q[position]};
  end

  always_ff @(posedge clk_i) begin
    pairs_q <= pairs_d;
    continues_q <= valid_i && !last_i;
    done_o <= valid_i && last_i;
    partial_q <= continues_q ? sum_o : '0;
  end
endmodule
