// The one systolic array that evaluates polynomials of degree T and sums syndromes, with its shift
// register. It takes an order a cycle. Latency: `goppa_decoder_pkg::evaluator_latency`.
//
// With `CosetBits` = 0 it is the array of Fallnich et al.: T + 1 stages of one element. With
// k > 0 the same elements stand in 2^k lanes. A polynomial is then the sum of X_u(x) f_u(s_k(x)),
// and s_k is the same on all points that differ in their low k bits. Lane u evaluates f_u, and
// butterflies turn the lanes into the values at those 2^k points.
//
// Stage 0 holds the highest coefficients and the lowest syndromes, so that both pass through the
// shift register in one direction. Nothing has a reset: `clear_i` and a run of `Load` with zero
// operands wipe it.
module goppa_evaluator #(
    parameter  int M         = 13,
    parameter  int T         = 119,
    parameter  int CosetBits = 0,
    // The terms that one `Accumulate` adds. More than 1 needs `CosetBits`.
    parameter  int Streams   = 1,
    localparam int Width     = 1 << CosetBits
) (
    input logic clk_i,

    // The shift register. It must rest while a `Load` or an `Unload` is on its way.
    input  logic         clear_i,
    input  logic         shift_i,
    input  logic         is_coefficient_i,
    input  logic [M-1:0] coefficient_i,
    output logic [M-1:0] syndrome_o,

    input goppa_decoder_pkg::op_e op_i,
    // `Evaluate` takes the first.
    input logic [Streams-1:0][M-1:0] x_i,
    // 0 unless the order is `Accumulate`.
    input logic [Streams-1:0][M-1:0] weight_i,

    output goppa_decoder_pkg::op_e op_o,
    // After `Evaluate`, entry v is the value at x + v. After `Accumulate` in one lane, weight x^T.
    output logic [Width-1:0][M-1:0] values_o
);
  import goppa_decoder_pkg::*;

  localparam int Stages = array_stages(T, CosetBits);

  op_e op[Stages+1];
  logic [Streams-1:0][M-1:0] factor[Stages+1];
  logic [Streams-1:0][Width-1:0][M-1:0] passing[Stages+1];
  logic [Width-1:0][M-1:0] held[Stages], shifted[Stages];
  logic [Stages-1:0] unload;

  for (genvar stage = 0; stage < Stages; stage++) begin : g_stage
    localparam int Row = Stages - 1 - stage;

    goppa_array_stage #(
        .M      (M),
        .Width  (Width),
        .Streams(Streams),
        .First  (stage == 0)
    ) u_stage (
        .clk_i,
        .op_i     (op[stage]),
        .factor_i (factor[stage]),
        .passing_i(passing[stage]),
        .op_o     (op[stage+1]),
        .factor_o (factor[stage+1]),
        .passing_o(passing[stage+1]),
        .load_i   (shifted[Row]),
        .held_o   (held[Row])
    );

    assign unload[Row] = op[stage] == Unload;
  end

  goppa_shifter #(
      .M        (M),
      .Rows     (Stages),
      .CosetBits(CosetBits)
  ) u_shifter (
      .clk_i,
      .clear_i,
      .shift_i,
      .convert_i(is_coefficient_i),
      .serial_i (coefficient_i),
      .serial_o (syndrome_o),
      .write_i  (unload),
      .rows_i   (held),
      .rows_o   (shifted)
  );

  if (CosetBits == 0) begin : g_horner
    assign op[0] = op_i;
    assign factor[0] = x_i;
    assign passing[0] = weight_i;
    assign op_o = op[Stages];
    assign values_o = passing[Stages];
  end else begin : g_cosets
    logic [M-1:0] late_x;
    logic [$bits(op_e)-1:0] late_op;

    op_e tree_op[Streams];

    assign op[0] = tree_op[0];

    for (genvar stream = 0; stream < Streams; stream++) begin : g_stream
      logic [Width-1:0][M-1:0] terms;

      goppa_power_tree #(
          .M        (M),
          .CosetBits(CosetBits)
      ) u_powers (
          .clk_i,
          .op_i    (stream == 0 ? op_i : Accumulate),
          .x_i     (x_i[stream]),
          .weight_i(weight_i[stream]),
          .op_o    (tree_op[stream]),
          .factor_o(factor[0][stream]),
          .terms_o (terms)
      );

      // The lowest syndrome must be the first to leave the shift register.
      always_comb for (int u = 0; u < Width; u++) passing[0][stream][u] = terms[Width-1-u];
    end

    goppa_delay #(
        .Width (M),
        .Cycles(CosetBits + Stages - 1)
    ) u_x (
        .clk_i,
        .data_i(x_i[0]),
        .data_o(late_x)
    );

    goppa_butterflies #(
        .M        (M),
        .CosetBits(CosetBits)
    ) u_butterflies (
        .clk_i,
        .x_i           (late_x),
        .coefficients_i(passing[Stages][0]),
        .values_o
    );

    goppa_delay #(
        .Width ($bits(op_e)),
        .Cycles(CosetBits)
    ) u_op (
        .clk_i,
        .data_i(op[Stages]),
        .data_o(late_op)
    );

    assign op_o = op_e'(late_op);
  end
endmodule
