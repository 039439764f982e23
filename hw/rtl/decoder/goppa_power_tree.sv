// What the array's 2^k lanes start from, for k = `CosetBits`. Latency: k.
//
// To `Accumulate`, lane u gets weight x^u and the array's factor is x^(2^k). To `Evaluate`, the
// weight is 0 and the factor is s_k(x). Each level doubles the lanes and squares the factor.
module goppa_power_tree #(
    parameter  int M         = 13,
    parameter  int CosetBits = 4,
    localparam int Width     = 1 << CosetBits
) (
    input logic clk_i,

    input goppa_decoder_pkg::op_e op_i,
    input logic [M-1:0] x_i,
    input logic [M-1:0] weight_i,

    output goppa_decoder_pkg::op_e op_o,
    output logic [M-1:0] factor_o,
    output logic [Width-1:0][M-1:0] terms_o
);
  import goppa_decoder_pkg::*;

  for (genvar level = 0; level < CosetBits; level++) begin : g_level
    localparam int Terms = 1 << level;
    op_e op, op_q;
    logic [M-1:0] factor, factor_q, squared, scaled;
    logic [Terms-1:0][M-1:0] terms, raised;
    logic [2*Terms-1:0][M-1:0] terms_q;

    if (level == 0) begin : g_root
      assign op = op_i;
      assign {factor, terms} = {x_i, weight_i};
    end else begin : g_branch
      assign op = g_level[level-1].op_q;
      assign {factor, terms} = {g_level[level-1].factor_q, g_level[level-1].terms_q};
    end

    goppa_gf_linear #(
        .M(M)
    ) u_square (
        .x_i    (factor),
        .image_o(squared)
    );

    goppa_gf_linear #(
        .M  (M),
        .Map(step_map(M, level))
    ) u_scale (
        .x_i    (factor),
        .image_o(scaled)
    );

    for (genvar u = 0; u < Terms; u++) begin : g_term
      goppa_gf_mul #(
          .M(M)
      ) u_multiply (
          .a_i      (factor),
          .b_i      (terms[u]),
          .product_o(raised[u])
      );
    end

    always_ff @(posedge clk_i) begin
      op_q <= op;
      factor_q <= squared ^ (op == Evaluate ? scaled : '0);
      terms_q <= {raised, terms};
    end
  end

  assign op_o = g_level[CosetBits-1].op_q;
  assign factor_o = g_level[CosetBits-1].factor_q;
  assign terms_o = g_level[CosetBits-1].terms_q;
endmodule
