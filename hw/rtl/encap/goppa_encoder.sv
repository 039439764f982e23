// The syndrome (I | T) e of an error vector under a public key that streams by, as raw bytes.
// Latency: a cycle for each byte of e, then a cycle for each word of the key, and 4 more.
//
// Rows follow one another without gaps, so a word may start anywhere in a row. The last N - R bits
// of e lie in a ring that is as long as a row and turns by a word for each word of the key. The bits
// that a word needs are then always in one place, and no shifter is needed. A word's products are
// summed by bytes, and the bytes before and after the end of a row are summed apart.
module goppa_encoder #(
    parameter int N        = 3488,
    parameter int R        = 768,
    parameter int WordBits = 256
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic idle_o,
    input  logic start_i,
    // A row has padding bits set. The syndrome will stay incomplete, and only a reset goes on.
    output logic padding_o,

    input logic       error_valid_i,
    input logic [7:0] error_i,

    // The bytes that fill up the last word are ignored.
    input  logic                key_valid_i,
    output logic                key_ready_o,
    input  logic [WordBits-1:0] key_i,

    output logic       syndrome_valid_o,
    output logic [7:0] syndrome_o
);
  import goppa_pkg::*;

  localparam int Lanes = WordBits / 8;
  localparam int RowBytes = ceil_div(N - R, 8);
  localparam int SyndromeBytes = ceil_div(R, 8);
  localparam int PaddingBits = 8 * RowBytes - (N - R);
  localparam logic [7:0] Padding = ~(8'hff >> PaddingBits);
  localparam int LaneBits = $clog2(Lanes);
  localparam int ErrorBits = $clog2(N / 8);
  localparam int RowBits = $clog2(RowBytes);

  if (WordBits != 8 << LaneBits || Lanes < 2 || 4 * Lanes > RowBytes) begin : g_bad_word
    $fatal(1, "WordBits must be a power of two from 16 up to a quarter of a row");
  end

  // While it is low, everything else is held at zero.
  logic active_q;
  assign idle_o = !active_q;

  // Taking e in. The ring keeps the last RowBytes bytes, and the head the first SyndromeBytes.
  logic [ErrorBits-1:0] errors_left_q;
  logic [7:0] error_q;
  logic gather_q, gathered_word_q, gathered_all_q, load_q, turn_q, shift_head_q, emit;
  logic [WordBits-1:0] gathered_q, key_q;
  logic [8*RowBytes-1:0] ring_q;
  logic [8*SyndromeBytes-1:0] head_q;

  always_ff @(posedge clk_i) begin
    if (!active_q) begin
      errors_left_q <= ErrorBits'(N / 8 - 1);
      {error_q, gather_q, gathered_word_q, gathered_all_q, shift_head_q} <= '0;
      {load_q, turn_q, key_ready_o} <= '0;
      gathered_q <= '0;
      key_q <= '0;
      ring_q <= '0;
      head_q <= '0;
    end else begin
      errors_left_q <= errors_left_q - ErrorBits'(error_valid_i);
      error_q <= error_i;
      gather_q <= error_valid_i;
      gathered_word_q <= error_valid_i && errors_left_q[LaneBits-1:0] == '0;
      gathered_all_q <= error_valid_i && errors_left_q == '0;
      shift_head_q <= emit || error_valid_i && errors_left_q >= ErrorBits'(N / 8 - SyndromeBytes);

      if (gather_q) gathered_q <= {error_q, gathered_q[WordBits-1:8]};
      if (shift_head_q) head_q <= {error_q, head_q[8*SyndromeBytes-1:8]};
      if (gathered_all_q) key_ready_o <= 1'b1;
      load_q <= gathered_word_q;
      turn_q <= gathered_word_q || key_valid_i && key_ready_o;
      key_q  <= key_i;

      if (turn_q) begin
        ring_q <= {load_q ? gathered_q : ring_q[WordBits-1:0], ring_q[8*RowBytes-1:WordBits]};
      end
    end
  end

  // The first stage sums each byte. The ring starts with PaddingBits bits of the head: they meet
  // only the key's padding.
  logic multiplying, ends_row, summing_q, ends_row_q;
  // The lane of the row's last byte, counted from this word's first.
  logic [RowBits-1:0] row_end_q;
  logic [Lanes-1:0] sums_q, padded_q, in_row_q;

  assign multiplying = turn_q && !load_q;
  assign ends_row = row_end_q < RowBits'(Lanes);

  always_ff @(posedge clk_i) begin
    summing_q <= active_q && multiplying;
    if (!active_q) begin
      row_end_q <= RowBits'(RowBytes - 1);
      {ends_row_q, sums_q, padded_q, in_row_q} <= '0;
    end else if (multiplying) begin
      ends_row_q <= ends_row;
      row_end_q  <= row_end_q + (ends_row ? RowBits'(RowBytes - Lanes) : RowBits'(-Lanes));
      in_row_q   <= ends_row ? ~(~Lanes'(1) << row_end_q[LaneBits-1:0]) : '1;
      for (int i = 0; i < Lanes; i++) begin
        sums_q[i]   <= ^(key_q[8*i+:8] & ring_q[8*i+PaddingBits+:8]);
        padded_q[i] <= (key_q[8*i+:8] & Padding) != '0;
      end
    end
  end

  // The second stage sums each row, and the third adds the head and makes bytes.
  logic partial_q, parity_q, has_parity_q, is_padded, is_last_row;
  logic [$clog2(R)-1:0] row_q;

  assign is_padded = (padded_q & in_row_q & ~(in_row_q >> 1)) != '0;
  assign is_last_row = int'(row_q) == R - 1;
  assign emit = has_parity_q && !padding_o && (&row_q[2:0] || is_last_row);

  always_ff @(posedge clk_i) begin
    active_q <= rst_ni && (start_i || active_q && !(emit && is_last_row));
    if (!rst_ni || !active_q) begin
      {partial_q, parity_q, has_parity_q, padding_o, row_q, syndrome_valid_o, syndrome_o} <= '0;
    end else begin
      has_parity_q <= summing_q && ends_row_q;
      if (summing_q) begin
        parity_q  <= partial_q ^ (^(sums_q & in_row_q));
        partial_q <= ends_row_q ? ^(sums_q & ~in_row_q) : partial_q ^ (^sums_q);
        if (ends_row_q && is_padded) padding_o <= 1'b1;
      end

      syndrome_valid_o <= emit;
      if (syndrome_valid_o) syndrome_o <= '0;
      if (has_parity_q) begin
        syndrome_o[row_q[2:0]] <= parity_q ^ head_q[$clog2(8*SyndromeBytes)'(row_q[2:0])];
        row_q <= row_q + 1'b1;
      end
    end
  end
endmodule
