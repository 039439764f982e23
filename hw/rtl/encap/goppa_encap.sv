// Encapsulation without its hashing: an error vector from the entropy, and its syndrome under a
// streamed public key. Latency: `goppa_sampler`'s, and then `goppa_encoder`'s.
module goppa_encap #(
    parameter int M        = 12,
    parameter int N        = 3488,
    parameter int T        = 64,
    parameter int WordBits = 256
) (
    input  logic clk_i,
    // Starts a scrub.
    input  logic rst_ni,
    output logic idle_o,
    input  logic start_i,
    output logic retry_o,
    // The failures. Only a reset goes on from them.
    output logic stuck_o,
    output logic padding_o,
    output logic blank_o,

    input  logic         sample_valid_i,
    output logic         sample_ready_o,
    input  logic [M-1:0] sample_i,

    // It is taken once the error vector has left.
    input  logic                key_valid_i,
    output logic                key_ready_o,
    input  logic [WordBits-1:0] key_i,

    output logic       error_valid_o,
    input  logic       error_ready_i,
    output logic [7:0] error_o,

    output logic       syndrome_valid_o,
    output logic [7:0] syndrome_o
);
  logic sampler_idle, encoder_idle, drawn_valid, drawn_ready;
  logic [7:0] drawn;

  assign idle_o = sampler_idle && encoder_idle;

  goppa_sampler #(
      .M(M),
      .N(N),
      .T(T)
  ) u_sampler (
      .clk_i,
      .rst_ni,
      .idle_o       (sampler_idle),
      .start_i,
      .stuck_o,
      .retry_o,
      .sample_valid_i,
      .sample_ready_o,
      .sample_i,
      .error_valid_o(drawn_valid),
      .error_ready_i(drawn_ready),
      .error_o      (drawn)
  );

  goppa_stream_buffer #(
      .Width(8)
  ) u_error (
      .clk_i,
      .rst_ni,
      .valid_i(drawn_valid),
      .ready_o(drawn_ready),
      .data_i (drawn),
      .valid_o(error_valid_o),
      .ready_i(error_ready_i),
      .data_o (error_o)
  );

  // Its verdict comes before the syndrome's last byte, so nothing has left by then.
  goppa_blank_watch #(
      .KeyBytes(M * T * goppa_pkg::ceil_div(N - M * T, 8)),
      .WordBits(WordBits)
  ) u_blanks (
      .clk_i,
      .rst_ni (rst_ni && !encoder_idle),
      .blank_o,
      .valid_i(key_valid_i && key_ready_o),
      .word_i (key_i)
  );

  goppa_encoder #(
      .N       (N),
      .R       (M * T),
      .WordBits(WordBits)
  ) u_encoder (
      .clk_i,
      .rst_ni,
      .idle_o       (encoder_idle),
      .start_i,
      .padding_o,
      .error_valid_i(error_valid_o && error_ready_i),
      .error_i      (error_o),
      .key_valid_i,
      .key_ready_o,
      .key_i,
      .syndrome_valid_o,
      .syndrome_o
  );
endmodule
