// The specification's field ordering: sorts q = 2^M words, gives their indices with the bits
// reversed, and reports whether two words are equal.
// Latency: 5 (q + 9) + 274 cycles from the last word to `done_o`. Scrubbing then takes
// 2 (max(q, 256) + 9), as after a reset.
//
// A radix sort by bytes, lowest first. The four bytes' values are counted as the words arrive, and
// running sums turn the counts into places. Each of four passes then moves the indices to their
// places, from one half of a memory to the other. The words stay where they are. They decide
// addresses, and never when anything happens.
module goppa_field_ordering #(
    parameter int M = 12
) (
    input logic clk_i,
    input logic rst_ni,

    // Scrubbed, and waiting for q words at any pace.
    output logic        idle_o,
    input  logic        word_valid_i,
    input  logic [31:0] word_i,

    // The elements in order, one a cycle. `element_o` is 0 at other times.
    output logic         element_valid_o,
    output logic [M-1:0] rank_o,
    output logic [M-1:0] element_o,

    // Pulses, after the last element.
    output logic done_o,
    output logic duplicate_o
);
  localparam int Digits = 4;
  localparam int SweepBits = goppa_pkg::larger(M, 8);

  if (M < 4) begin : g_bad_field
    $fatal(1, "M must be at least 4");
  end

  typedef enum logic [2:0] {
    Scrub,
    Load,
    Sum,
    Move,
    Emit
  } phase_e;

  // A sweep is a power of two of steps, and then 9 cycles that empty the pipeline.
  phase_e phase_q;
  logic [1:0] pass_q;
  logic [SweepBits:0] step_q;
  logic draining, stepping, sweep_ends;

  assign draining = phase_q == Scrub ? step_q[SweepBits] : phase_q == Sum ? step_q[8] : step_q[M];
  assign stepping = !draining && (phase_q != Load || word_valid_i);
  assign sweep_ends = draining && step_q[3];
  assign idle_o = phase_q == Load && step_q == '0;
  assign done_o = phase_q == Emit && sweep_ends;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || sweep_ends) step_q <= '0;
    else if (stepping || draining) step_q <= step_q + 1'b1;

    if (!rst_ni) begin
      phase_q <= Scrub;
      pass_q  <= '0;
    end else if (sweep_ends) begin
      pass_q <= phase_q == Move || phase_q == Scrub && pass_q == '0 ? pass_q + 1'b1 : '0;
      unique case (phase_q)
        Scrub: if (pass_q != '0) phase_q <= Load;
        Load: phase_q <= Sum;
        Sum: phase_q <= Move;
        Move: if (pass_q == 2'(Digits - 1)) phase_q <= Emit;
        default: phase_q <= Scrub;
      endcase
    end
  end

  // A number is a stage. An index is fetched by stage 2, its word by 4 and its place by 7.
  // Arriving words join at stage 4, and `rank_q` counts what has passed there.
  logic [7:1] valid_q;
  logic [7:2][M-1:0] index_q;
  logic [5:4][31:0] word_q;
  logic [SweepBits-1:0] rank_q;
  logic [M-1:0] position_q, place_q, stored_index;
  logic [31:0] stored_word;
  logic [M-1:0] places[Digits];
  logic is_equal_q, duplicate_q;

  goppa_ram #(
      .Width(M),
      .Depth(2 * 2 ** M)
  ) u_indices (
      .clk_i,
      .write_i        (phase_q == Scrub || phase_q == Move && valid_q[7]),
      .write_address_i({pass_q[0], place_q}),
      .write_data_i   (index_q[7]),
      .read_address_i ({!pass_q[0], step_q[M-1:0]}),
      .read_data_o    (stored_index)
  );

  goppa_ram #(
      .Width(32),
      .Depth(2 ** M)
  ) u_words (
      .clk_i,
      .write_i        (phase_q inside {Scrub, Load} && valid_q[4]),
      .write_address_i(rank_o),
      .write_data_i   (word_q[4]),
      .read_address_i (index_q[2]),
      .read_data_o    (stored_word)
  );

  for (genvar digit = 0; digit < Digits; digit++) begin : g_digit
    logic counting;
    assign counting = phase_q inside {Load, Move};

    goppa_digit_counts #(
        .CountBits(M)
    ) u_counts (
        .clk_i,
        .counting_i(counting),
        .summing_i (phase_q == Sum),
        .valid_i   (valid_q[4] && (phase_q != Move || pass_q == 2'(digit))),
        .digit_i   (counting ? word_q[4][8*digit+:8] : rank_q[7:0]),
        .count_o   (places[digit])
    );
  end

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[6:1], stepping && phase_q != Load};
    if (phase_q == Load) valid_q[4] <= stepping;
    if (!rst_ni) valid_q <= '0;

    position_q <= step_q[M-1:0];
    index_q <= {index_q[6:2], phase_q == Move && pass_q == '0 ? position_q : stored_index};
    word_q <= {word_q[4], phase_q == Load ? word_i : stored_word};
    place_q <= phase_q == Scrub ? rank_o : places[pass_q];
    if (phase_q == Scrub) index_q[7] <= '0;
    if (phase_q == Scrub || phase_q == Load && !word_valid_i) word_q[4] <= '0;

    if (!rst_ni || sweep_ends) rank_q <= '0;
    else if (valid_q[4]) rank_q <= rank_q + 1'b1;

    is_equal_q  <= element_valid_o && valid_q[5] && word_q[4] == word_q[5];
    duplicate_q <= phase_q == Emit && (duplicate_q || is_equal_q);
  end

  assign element_valid_o = phase_q == Emit && valid_q[4];
  assign rank_o = rank_q[M-1:0];
  assign duplicate_o = done_o && duplicate_q;

  always_comb for (int i = 0; i < M; i++) element_o[i] = element_valid_o && index_q[4][M-1-i];

  always_ff @(posedge clk_i) begin
    if (rst_ni && word_valid_i) assert (phase_q == Load && !draining);
  end
endmodule
