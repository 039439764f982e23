// A fixed GF(2)-linear map of GF(2^M): a squarer, a square root, or a product with a constant.
// Combinational, and XOR gates alone. `goppa_pkg` makes the maps.
module goppa_gf_linear #(
    parameter int M = 13,
    parameter goppa_pkg::linear_map_t Map = goppa_pkg::squaring_map(M, 1)
) (
    input  logic [M-1:0] x_i,
    output logic [M-1:0] image_o
);
  for (genvar i = 0; i < M; i++) begin : g_bit
    logic [M-1:0] taps;
    always_comb for (int j = 0; j < M; j++) taps[j] = Map[j][i];
    assign image_o[i] = ^(x_i & taps);
  end
endmodule
