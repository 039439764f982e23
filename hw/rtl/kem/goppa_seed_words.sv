// A seed between the bytes of the streams and the 32-bit words of `goppa_keygen`, both ways.
// Latency: a word is gathered in 5 cycles and split in 4. Nothing stays once it has been taken.
module goppa_seed_words (
    input logic clk_i,
    input logic rst_ni,

    input  logic        byte_valid_i,
    output logic        byte_ready_o,
    input  logic [ 7:0] byte_i,
    output logic        word_valid_o,
    input  logic        word_ready_i,
    output logic [31:0] word_o,

    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [31:0] word_i,
    input  logic        word_last_i,
    output logic        byte_valid_o,
    input  logic        byte_ready_i,
    output logic [ 7:0] byte_o,
    output logic        byte_last_o
);
  logic [2:0] gathered_q;
  logic [1:0] lane_q;

  assign word_valid_o = gathered_q[2];
  assign byte_ready_o = !word_valid_o;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || word_valid_o && word_ready_i) begin
      {gathered_q, word_o} <= '0;
    end else if (byte_valid_i && byte_ready_o) begin
      gathered_q <= gathered_q + 1'b1;
      word_o <= {byte_i, word_o[31:8]};
    end
  end

  assign byte_valid_o = word_valid_i;
  assign byte_o = word_i[8*lane_q+:8];
  assign byte_last_o = word_last_i && &lane_q;
  assign word_ready_o = byte_ready_i && &lane_q;

  always_ff @(posedge clk_i) lane_q <= rst_ni ? lane_q + 2'(byte_valid_o && byte_ready_i) : '0;
endmodule
