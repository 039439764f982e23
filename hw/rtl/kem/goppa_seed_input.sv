// A seed, from the input's bytes to the 32-bit words of `goppa_keygen`.
// Latency: a word is gathered in 5 cycles. Nothing stays once it has been taken.
//
// As in software, a seed whose first 16 bytes are equal comes from a stuck generator.
module goppa_seed_input (
    input  logic clk_i,
    input  logic rst_ni,
    // Only a reset goes on.
    output logic stuck_o,

    input  logic        byte_valid_i,
    output logic        byte_ready_o,
    input  logic [ 7:0] byte_i,
    output logic        word_valid_o,
    input  logic        word_ready_i,
    output logic [31:0] word_o
);
  localparam int Compared = 16;

  // Counts a seed's 32 bytes.
  logic [4:0] count_q;
  logic [7:0] previous_q;
  logic varies_q;

  assign byte_ready_o = !word_valid_o;

  always_ff @(posedge clk_i) begin
    if (word_valid_o && word_ready_i) {word_valid_o, word_o} <= '0;

    if (byte_valid_i && byte_ready_o) begin
      count_q <= count_q + 1'b1;
      word_valid_o <= &count_q[1:0];
      word_o <= {byte_i, word_o[31:8]};
      previous_q <= int'(count_q) < Compared ? byte_i : '0;
      varies_q <= count_q != '0 && int'(count_q) < Compared && (varies_q || byte_i != previous_q);
      if (int'(count_q) == Compared) stuck_o <= !varies_q;
    end

    if (!rst_ni) {count_q, previous_q, varies_q, stuck_o, word_valid_o, word_o} <= '0;
  end
endmodule
