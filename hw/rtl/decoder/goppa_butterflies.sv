// An additive FFT of 2^k points, for k = `CosetBits`, in the basis of Lin, Chung and Han.
// `values_o[v]` is the sum over u of `coefficients_i[u]` X_u(x + v). Latency: k.
//
// X_u is the product of s_i over the bits i of u. Since s_i is linear and 0 below z^i, it takes two
// values on each half that level i splits, and they differ by the constant s_i(z^i).
module goppa_butterflies #(
    parameter  int M         = 13,
    parameter  int CosetBits = 4,
    localparam int Width     = 1 << CosetBits
) (
    input logic clk_i,
    // One cycle ahead of its coefficients.
    input logic [M-1:0] x_i,

    input  logic [Width-1:0][M-1:0] coefficients_i,
    output logic [Width-1:0][M-1:0] values_o
);
  import goppa_pkg::*;

  logic [M-1:0] x[CosetBits];
  logic [Width-1:0][M-1:0] values[CosetBits+1];

  assign x[0] = x_i;
  assign values[0] = coefficients_i;

  for (genvar step = 0; step < CosetBits; step++) begin : g_step
    localparam int Level = CosetBits - 1 - step;
    localparam int Half = 1 << Level;
    logic [M-1:0] twiddle, twiddle_q;
    logic [Width-1:0][M-1:0] values_d, values_q;

    if (step > 0) begin : g_later
      logic [M-1:0] x_q;
      always_ff @(posedge clk_i) x_q <= x[step-1];
      assign x[step] = x_q;
    end

    goppa_gf_linear #(
        .M  (M),
        .Map(subspace_map(M, Level))
    ) u_twiddle (
        .x_i    (x[step]),
        .image_o(twiddle)
    );

    for (genvar base = 0; base < Width; base += 2 * Half) begin : g_group
      localparam logic [M-1:0] Offset = M'(subspace_value(M, Level, base));

      for (genvar low = base; low < base + Half; low++) begin : g_pair
        logic [M-1:0] twisted, difference;

        goppa_gf_mul #(
            .M(M)
        ) u_multiply (
            .a_i      (twiddle_q ^ Offset),
            .b_i      (values[step][low+Half]),
            .product_o(twisted)
        );

        goppa_gf_linear #(
            .M  (M),
            .Map(goppa_decoder_pkg::step_map(M, Level))
        ) u_scale (
            .x_i    (values[step][low+Half]),
            .image_o(difference)
        );

        assign values_d[low] = values[step][low] ^ twisted;
        assign values_d[low+Half] = values[step][low] ^ difference ^ twisted;
      end
    end

    always_ff @(posedge clk_i) begin
      twiddle_q <= twiddle;
      values_q  <= values_d;
    end

    assign values[step+1] = values_q;
  end

  assign values_o = values[CosetBits];
endmodule
