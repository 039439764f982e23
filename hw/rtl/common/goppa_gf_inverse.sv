// x^-1 in GF(2^M), or x^-2 if `Squared`; 0 for 0. One element a cycle, and a tag travels with each.
// Latency: `goppa_pkg::inverse_latency(M)`, which is 9 cycles for M = 13.
//
// Itoh and Tsujii's method. With y_k = x^(2^k - 1), y_(j+k) = y_j^(2^k) y_k, so the bits of M - 1
// lead from y_1 to y_(M-1) by doubling k and adding 1. Its square is the inverse. That takes four
// multipliers for M = 13, where square-and-multiply takes eleven.
module goppa_gf_inverse #(
    parameter int M       = 13,
    parameter bit Squared = 1,
    parameter int TagBits = 1
) (
    input  logic               clk_i,
    input  logic [      M-1:0] x_i,
    input  logic [TagBits-1:0] tag_i,
    output logic [      M-1:0] inverse_o,
    output logic [TagBits-1:0] tag_o
);
  import goppa_pkg::*;

  localparam int Steps = chain_steps(M - 1);

  // The k that a step starts from, found by walking back from M - 1.
  function automatic int k_before(int step);
    int k = M - 1;
    for (int i = Steps; i > step; i--) k = k % 2 == 0 ? k / 2 : k - 1;
    return k;
  endfunction

  logic [M-1:0] y[Steps+1];
  assign y[0] = x_i;

  for (genvar step = 0; step < Steps; step++) begin : g_step
    localparam int Added = k_before(step + 1) - k_before(step);
    logic [M-1:0] raised, raised_q, factor, multiplied, multiplied_q;

    goppa_gf_linear #(
        .M  (M),
        .Map(squaring_map(M, Added))
    ) u_square (
        .x_i    (y[step]),
        .image_o(raised)
    );

    // The factor is y_k when k doubles, and x when it grows by 1.
    goppa_delay #(
        .Width (M),
        .Cycles(Added == 1 ? 2 * step + 1 : 1)
    ) u_factor (
        .clk_i,
        .data_i(Added == 1 ? x_i : y[step]),
        .data_o(factor)
    );

    goppa_gf_mul #(
        .M(M)
    ) u_multiply (
        .a_i      (raised_q),
        .b_i      (factor),
        .product_o(multiplied)
    );

    always_ff @(posedge clk_i) begin
      raised_q <= raised;
      multiplied_q <= multiplied;
    end

    assign y[step+1] = multiplied_q;
  end

  logic [M-1:0] inverse;

  goppa_gf_linear #(
      .M  (M),
      .Map(squaring_map(M, Squared ? 2 : 1))
  ) u_square (
      .x_i    (y[Steps]),
      .image_o(inverse)
  );

  always_ff @(posedge clk_i) inverse_o <= inverse;

  goppa_delay #(
      .Width (TagBits),
      .Cycles(inverse_latency(M))
  ) u_tag (
      .clk_i,
      .data_i(tag_i),
      .data_o(tag_o)
  );
endmodule
