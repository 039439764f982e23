// The minimal polynomial g over GF(2^M) of an element b of GF(2^M)[y] / F(y), if its degree is T.
// Latency: about 2 T^2 ceil(T / Lanes) + M T cycles from b's last coefficient.
//
// The constant coefficients of b's powers obey the recurrence of g. They start with 1 and g is
// irreducible, so they obey no shorter one: Berlekamp-Massey finds g itself for every b, and fails
// exactly when the specification does. It works on each term while the next is made.
module goppa_minimal_polynomial #(
    parameter int M     = 12,
    parameter int T     = 64,
    parameter int Lanes = 16
) (
    input logic clk_i,
    input logic rst_ni,

    // Scrubbed, and waiting for b's T coefficients, lowest first, at any pace.
    output logic         idle_o,
    input  logic         element_valid_i,
    input  logic [M-1:0] element_i,

    // As in `goppa_shortest_recurrence`.
    input  logic                                emit_i,
    output logic                                result_valid_o,
    output logic [goppa_pkg::index_bits(T)-1:0] degree_o,
    output logic [                       M-1:0] result_o,
    output logic                                done_o,
    output logic                                too_short_o
);
  logic powers_idle, recurrence_idle, term_valid;
  logic [M-1:0] term;

  assign idle_o = powers_idle && recurrence_idle;

  goppa_power_sequence #(
      .M    (M),
      .T    (T),
      .Lanes(Lanes)
  ) u_powers (
      .clk_i,
      .rst_ni,
      .idle_o      (powers_idle),
      .element_valid_i,
      .element_i,
      .term_valid_o(term_valid),
      .term_o      (term)
  );

  goppa_shortest_recurrence #(
      .M(M),
      .T(T)
  ) u_recurrence (
      .clk_i,
      .rst_ni,
      .idle_o      (recurrence_idle),
      .term_valid_i(term_valid),
      .term_i      (term),
      .emit_i,
      .result_valid_o,
      .degree_o,
      .result_o,
      .done_o,
      .too_short_o
  );
endmodule
