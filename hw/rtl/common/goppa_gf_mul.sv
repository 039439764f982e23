// Mastrovito's multiplier in GF(2^M). Combinational.
//
// Multiplying by a is a binary matrix whose column i is a z^i, so the reduction is done on a alone.
// Where several multipliers have an operand in common, make it `a_i`, and they share the matrix.
module goppa_gf_mul #(
    parameter int M = 13
) (
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] b_i,
    output logic [M-1:0] product_o
);
  localparam logic [M-1:0] Reduction = M'(goppa_pkg::field_modulus(M));
  // Three bit products fill a six-input LUT.
  localparam int Groups = goppa_pkg::ceil_div(M, 3);

  if (Reduction == 0) begin : g_bad_field
    $fatal(1, "no modulus is known for this M");
  end

  always_comb begin
    logic [M-1:0] column, group;
    column = a_i;
    product_o = '0;
    for (int g = 0; g < Groups; g++) begin
      group = '0;
      for (int i = 3 * g; i < 3 * g + 3 && i < M; i++) begin
        group ^= column & {M{b_i[i]}};
        column = (column << 1) ^ (Reduction & {M{column[M-1]}});
      end
      product_o ^= group;
    end
  end
endmodule
