// One stage of the systolic array: `Width` processing elements that share a factor. Latency: 1.
//
// Each holds one value. To `Evaluate`, it is a coefficient, added to what passes: Horner's rule.
// To `Accumulate`, it is a sum, to which what passes is added. One multiplier and one adder do both.
module goppa_array_stage #(
    parameter int M     = 13,
    parameter int Width = 1,
    // The first stage has nothing to multiply.
    parameter bit First = 0
) (
    input logic clk_i,

    input  goppa_decoder_pkg::op_e                    op_i,
    input  logic                   [    M-1:0]        factor_i,
    input  logic                   [Width-1:0][M-1:0] passing_i,
    output goppa_decoder_pkg::op_e                    op_o,
    output logic                   [    M-1:0]        factor_o,
    output logic                   [Width-1:0][M-1:0] passing_o,

    input  logic [Width-1:0][M-1:0] load_i,
    output logic [Width-1:0][M-1:0] held_o
);
  import goppa_decoder_pkg::*;

  logic [Width-1:0][M-1:0] product, sum;

  if (First) begin : g_first
    assign product = passing_i;
  end else begin : g_later
    for (genvar lane = 0; lane < Width; lane++) begin : g_lane
      goppa_gf_mul #(
          .M(M)
      ) u_multiply (
          .a_i      (factor_i),
          .b_i      (passing_i[lane]),
          .product_o(product[lane])
      );
    end
  end

  assign sum = product ^ held_o;

  always_ff @(posedge clk_i) begin
    op_o <= op_i;
    factor_o <= factor_i;
    passing_o <= op_i == Evaluate ? sum : product;
    if (op_i == Unload) held_o <= '0;
    else if (op_i == Load) held_o <= load_i;
    else if (op_i == Accumulate) held_o <= sum;
  end
endmodule
