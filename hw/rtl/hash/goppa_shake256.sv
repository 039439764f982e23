// SHAKE256. It absorbs a byte a cycle, pads, and then gives little-endian words without end.
// Latency: 24 cycles for each block of 136 bytes, on top of the cycles that move it. Padding takes
// a cycle for each word that is left of the last block.
//
// The rate is a ring of 34 words, and data enters and leaves at word 0. A block turns the ring
// once, so a bit of the state chooses only between its neighbour and the round's result.
module goppa_shake256 (
    input logic clk_i,
    // Zeroes the state and starts a new hash. It is also the reset, and overrides both ports.
    input logic clear_i,

    // A message has at least one byte.
    input  logic       absorb_valid_i,
    output logic       absorb_ready_o,
    input  logic [7:0] absorb_i,
    input  logic       absorb_last_i,

    output logic        squeeze_valid_o,
    input  logic        squeeze_ready_i,
    output logic [31:0] squeeze_o
);
  localparam int RateWords = 34;
  localparam int Rounds = 24;
  // SHAKE's domain bits, and the first bit of the padding.
  localparam logic [7:0] Suffix = 8'h1f;

  typedef enum logic [1:0] {
    Absorb,
    StartPadding,
    Pad,
    Squeeze
  } phase_e;

  phase_e phase_q;
  logic permuting_q;
  // The round while permuting, or else the word.
  logic [5:0] count_q;
  logic [7:0] lfsr_q, next_lfsr;
  logic [49:0][31:0] state_q, permuted;
  // The bytes of a word that is not yet whole, and their number.
  logic [23:0] gathered_q;
  logic [ 1:0] place_q;

  goppa_keccak_round u_round (
      .lanes_i(state_q),
      .lfsr_i (lfsr_q),
      .lanes_o(permuted),
      .lfsr_o (next_lfsr)
  );

  assign absorb_ready_o = !permuting_q && phase_q == Absorb;
  assign squeeze_valid_o = !permuting_q && phase_q == Squeeze;
  assign squeeze_o = state_q[0];

  logic absorbing, padding, turning, is_last_word;
  logic [ 7:0] next_byte;
  logic [31:0] word;

  assign absorbing = absorb_valid_i && absorb_ready_o;
  assign padding = !permuting_q && phase_q inside {StartPadding, Pad};
  assign turning = absorbing && place_q == 2'd3 || padding || squeeze_valid_o && squeeze_ready_i;
  assign is_last_word = count_q == 6'(RateWords - 1);
  assign next_byte = phase_q == Absorb ? absorb_i : phase_q == StartPadding ? Suffix : '0;
  assign word = {padding && is_last_word, 7'b0, gathered_q} | 32'(next_byte) << 8 * place_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) state_q <= '0;
    else if (permuting_q) state_q <= permuted;
    else if (turning) state_q[RateWords-1:0] <= {state_q[0] ^ word, state_q[RateWords-1:1]};

    if (clear_i || turning) begin
      gathered_q <= '0;
      place_q <= '0;
    end else if (absorbing) begin
      gathered_q <= word[23:0];
      place_q <= place_q + 1'b1;
    end

    lfsr_q <= permuting_q && !clear_i ? next_lfsr : 8'd1;

    if (clear_i || permuting_q && count_q == 6'(Rounds - 1)) begin
      permuting_q <= 1'b0;
      count_q <= '0;
    end else if (turning && is_last_word) begin
      permuting_q <= 1'b1;
      count_q <= '0;
    end else if (permuting_q || turning) begin
      count_q <= count_q + 1'b1;
    end

    if (clear_i) phase_q <= Absorb;
    else if (absorbing && absorb_last_i) phase_q <= StartPadding;
    else if (padding) phase_q <= is_last_word ? Squeeze : Pad;
  end
endmodule
