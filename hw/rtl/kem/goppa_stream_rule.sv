// Asserts the rule of a valid/ready stream: what is offered stays until it is taken.
// It has no outputs, so synthesis leaves nothing of it.
module goppa_stream_rule #(
    parameter int Width = 8
) (
    input logic             clk_i,
    input logic             rst_ni,
    input logic             valid_i,
    input logic             ready_i,
    input logic [Width-1:0] data_i
);
  logic waiting_q;
  logic [Width-1:0] offered_q;

  always_ff @(posedge clk_i) begin
    waiting_q <= rst_ni && valid_i && !ready_i;
    offered_q <= valid_i ? data_i : '0;
    if (rst_ni && waiting_q) assert (valid_i && data_i == offered_q);
  end
endmodule
