// A value, `Cycles` cycles later. It has no reset: whoever uses it flushes it.
module goppa_delay #(
    parameter int Width  = 1,
    parameter int Cycles = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);
  if (Cycles < 1) begin : g_bad_cycles
    $fatal(1, "Cycles must be at least 1");
  end

  logic [Cycles-1:0][Width-1:0] stages_q;

  always_ff @(posedge clk_i) stages_q <= (Cycles * Width)'({stages_q, data_i});

  assign data_o = stages_q[Cycles-1];
endmodule
