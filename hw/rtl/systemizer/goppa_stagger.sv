// A bit as each stage of `goppa_elimination_array` must see it: stage i, 2i cycles later.
module goppa_stagger #(
    parameter int Stages = 32
) (
    input  logic              clk_i,
    input  logic              bit_i,
    output logic [Stages-1:0] bits_o
);
  if (Stages < 2) begin : g_bad_stages
    $fatal(1, "Stages must be at least 2");
  end

  logic [Stages-2:0] odd_q, even_q;

  always_ff @(posedge clk_i) begin
    odd_q  <= bits_o[Stages-2:0];
    even_q <= odd_q;
  end

  assign bits_o = {even_q, bit_i};
endmodule
