// Cuts every path through a valid/ready stream, at full rate. Latency: 1 cycle.
//
// A second register catches the word that arrives in the cycle when the output stalls. A register
// that is empty holds zeros, so no secret stays behind.
module goppa_stream_buffer #(
    parameter int Width = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic             valid_i,
    output logic             ready_o,
    input  logic [Width-1:0] data_i,

    output logic             valid_o,
    input  logic             ready_i,
    output logic [Width-1:0] data_o
);
  logic [Width-1:0] caught_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {valid_o, data_o, caught_q} <= '0;
      ready_o <= 1'b1;
    end else if (ready_i || !valid_o) begin
      valid_o  <= valid_i || !ready_o;
      data_o   <= !ready_o ? caught_q : valid_i ? data_i : '0;
      caught_q <= '0;
      ready_o  <= 1'b1;
    end else if (valid_i && ready_o) begin
      caught_q <= data_i;
      ready_o  <= 1'b0;
    end
  end

  goppa_stream_rule #(
      .Width(Width)
  ) u_rule (
      .clk_i,
      .rst_ni,
      .valid_i,
      .ready_i(ready_o),
      .data_i
  );
endmodule
