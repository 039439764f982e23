// Classic McEliece's Decode: from a syndrome of M T bits, the error vector of weight T, and whether
// there is one. `docs/decoder.md` has the timing, and why the verdict is the whole validity check.
//
//   phases                 `Fast` = 0, after Fallnich et al.       `Fast` = 1
//   Lead to Drain          the weights 1 / g(alpha)^2              the same, once for each key
//   FirstPass              the lower T syndromes                   the same
//   SecondPass             the upper T, beside Berlekamp-Massey    -
//   Solve                  the rest of Berlekamp-Massey            all of it, and the upper T
//   Mark, Settle           -                                       the roots in the whole field
//   Emit                   the locator at each support element     each one is looked up
//   Report                 the verdict
//   Scrub, Erase           the wipe after use, and after a reset
//
// The number of cycles depends on the parameters and the handshakes alone.
module goppa_decoder #(
    parameter  int M            = 13,
    parameter  int N            = 6960,
    parameter  int T            = 119,
    parameter  bit Fast         = 0,
    // Berlekamp-Massey's coefficients a cycle. Each takes 3 multipliers, or 4 if `Fast`.
    parameter  int BlockLen     = Fast ? 40 : 20,
    // The root search takes 2^CosetBits points a cycle.
    parameter  int CosetBits    = Fast ? 4 : 0,
    // Elements in a word of the key memory, and bits in a beat of the error vector.
    parameter  int Lanes        = Fast ? 16 : 1,
    // Bits in a beat of the syndrome. With 2, the array has twice the multipliers.
    parameter  int SyndromeBits = 1,
    localparam int AddressBits  = goppa_pkg::index_bits(goppa_pkg::ceil_div(N + T, Lanes))
) (
    input  logic clk_i,
    // Synchronous, and allowed at any time. It starts a wipe of everything.
    input  logic rst_ni,
    output logic idle_o,
    // If `Fast`: while idle, reads the key and keeps its weights until the next time or a reset.
    input  logic prepare_i,

    // A memory that answers in the next cycle. Elements 0 to N - 1 are the support, and the next T
    // are g without its leading 1, lowest coefficient first.
    output logic [AddressBits-1:0]        key_address_o,
    input  logic [      Lanes-1:0][M-1:0] key_data_i,

    // Raising `syndrome_valid_i` starts a decoding. A bit beyond the last is ignored.
    input logic syndrome_valid_i,
    output logic syndrome_ready_o,
    input logic [SyndromeBits-1:0] syndrome_i,

    // It means nothing unless the verdict is 1, and is secret either way.
    output logic             error_valid_o,
    input  logic             error_ready_i,
    output logic [Lanes-1:0] error_o,
    output logic             error_last_o,

    output logic verdict_valid_o,
    input  logic verdict_ready_i,
    output logic decoded_o
);
  import goppa_pkg::*;
  import goppa_decoder_pkg::*;

  if (T < 2 || M * T >= N || N > 1 << M) begin : g_bad_code
    $fatal(1, "a code needs T >= 2 and M T < N <= 2^M");
  end
  if (BlockLen < 1 || BlockLen > T + 1) begin : g_bad_block
    $fatal(1, "BlockLen must be from 1 to T + 1");
  end
  if (Fast ? CosetBits < 1 || CosetBits >= M : CosetBits != 0 || Lanes != 1) begin : g_bad_cosets
    $fatal(1, "Fast needs CosetBits from 1 to M - 1; without it CosetBits is 0 and Lanes is 1");
  end
  if ($countones(Lanes) != 1 || N % Lanes != 0) begin : g_bad_lanes
    $fatal(1, "Lanes must be a power of 2 that divides N");
  end
  if (!(SyndromeBits inside {1, 2}) || SyndromeBits > Lanes) begin : g_bad_syndrome
    $fatal(1, "SyndromeBits must be 1, or 2 with Fast and at least 2 Lanes");
  end

  localparam int Coset = 1 << CosetBits;
  localparam int IndexBits = larger(M + 1, 7);
  localparam int RowBits = index_bits(ceil_div(M * T, SyndromeBits) * SyndromeBits);
  localparam int EmitLatency = Fast ? 1 + root_map_latency() : fetch_latency() + evaluator_latency(
      T, 0
  ) + 1;

  phase_e phase;
  op_e op, finished_op;
  logic [IndexBits-1:0] index;
  logic [SyndromeBits-1:0][M-1:0] stored_weight, weight, x;
  logic [M-1:0] syndrome, locator;
  logic [Coset-1:0][M-1:0] values;
  logic [Coset-1:0] roots_q;
  logic [Lanes-1:0] error_bits;
  logic step, scrub, searching, rewind, look_up, is_goppa, roots_valid_q, push, room;
  logic take, emptied, half_taken, locator_valid, locator_last, full_length;

  assign idle_o = phase == Idle;
  assign scrub = phase == Erase || phase == Scrub;
  assign searching = phase > LoadLocator && !scrub;
  assign rewind = idle_o || !rst_ni;
  assign syndrome_ready_o = phase == FirstPass;
  assign key_address_o = phase inside {ReadGoppa, Weigh, FirstPass, SecondPass, Emit} ?
      AddressBits'(index >> $clog2(
      Lanes
  )) : '0;

  goppa_decoder_sequencer #(
      .M        (M),
      .N        (N),
      .T        (T),
      .Fast     (Fast),
      .CosetBits(CosetBits),
      .Lanes    (Lanes),
      .Streams  (SyndromeBits),
      .IndexBits(IndexBits)
  ) u_sequencer (
      .clk_i,
      .rst_ni,
      .prepare_i,
      .syndrome_valid_i,
      .half_taken_i(half_taken),
      .solved_i    (locator_last),
      .room_i      (room),
      .reported_i  (verdict_valid_o && verdict_ready_i),
      .phase_o     (phase),
      .index_o     (index),
      .step_o      (step)
  );

  goppa_decoder_fetch #(
      .M      (M),
      .Fast   (Fast),
      .Lanes  (Lanes),
      .Streams(SyndromeBits)
  ) u_fetch (
      .clk_i,
      .phase_i   (phase),
      .index_i   (M'(index)),
      .step_i    (step),
      .syndrome_i,
      .key_data_i,
      .weight_i  (stored_weight),
      .look_up_o (look_up),
      .op_o      (op),
      .is_goppa_o(is_goppa),
      .x_o       (x),
      .weight_o  (weight)
  );

  logic clear_q;

  always_ff @(posedge clk_i) clear_q <= scrub || phase == Drain || emptied;

  goppa_evaluator #(
      .M        (M),
      .T        (T),
      .CosetBits(CosetBits),
      .Streams  (SyndromeBits)
  ) u_evaluator (
      .clk_i,
      .clear_i         (clear_q),
      .shift_i         (is_goppa || locator_valid || take),
      .is_coefficient_i(is_goppa || locator_valid),
      .coefficient_i   (locator_valid ? locator : x[0]),
      .syndrome_o      (syndrome),
      .op_i            (op),
      .x_i             (x),
      .weight_i        (weight),
      .op_o            (finished_op),
      .values_o        (values)
  );

  // Without `Fast`, a pass leaves each weight times alpha^T for the next. They are wiped while the
  // error leaves, which takes longer.
  goppa_weights #(
      .M    (M),
      .Count(M * T),
      .Banks(SyndromeBits)
  ) u_weights (
      .clk_i,
      .rewind_i (rewind),
      .erase_i  (phase == Erase || (!Fast && phase == Emit)),
      .invert_i (finished_op == Evaluate && !searching && !scrub),
      .store_i  (finished_op == Accumulate && !Fast),
      .value_i  (values[0]),
      .address_i(RowBits'(index)),
      .weight_o (stored_weight)
  );

  goppa_key_equation #(
      .M       (M),
      .T       (T),
      .BlockLen(BlockLen),
      .Extend  (Fast)
  ) u_key_equation (
      .clk_i,
      .rst_ni,
      .scrub_i        (scrub),
      .erase_i        (phase == Erase),
      .goppa_valid_i  (is_goppa),
      .goppa_i        (x[0]),
      .unloaded_i     (finished_op == Unload),
      .syndrome_i     (syndrome),
      .take_o         (take),
      .emptied_o      (emptied),
      .half_taken_o   (half_taken),
      .locator_valid_o(locator_valid),
      .locator_last_o (locator_last),
      .locator_o      (locator),
      .full_length_o  (full_length)
  );

  always_ff @(posedge clk_i) begin
    roots_valid_q <= searching && finished_op == Evaluate;
    for (int v = 0; v < Coset; v++) roots_q[v] <= searching && values[v] == 0;
  end

  if (Fast) begin : g_look_up
    goppa_root_map #(
        .M        (M),
        .T        (T),
        .CosetBits(CosetBits),
        .Lanes    (Lanes)
    ) u_root_map (
        .clk_i,
        .rewind_i     (rewind),
        .write_i      (roots_valid_q),
        .erase_i      (scrub),
        .roots_i      (roots_q),
        .read_i       (look_up),
        .elements_i   (key_data_i),
        .found_valid_o(push),
        .found_o      (error_bits)
    );
  end else begin : g_in_order
    logic unused_look_up;
    assign unused_look_up = look_up;
    assign {push, error_bits} = {roots_valid_q, roots_q};
  end

  goppa_error_stream #(
      .N      (N),
      .T      (T),
      .Lanes  (Lanes),
      .Latency(EmitLatency)
  ) u_error_stream (
      .clk_i,
      .rst_ni,
      .scrub_i      (scrub),
      .room_o       (room),
      .reserve_i    (phase == Emit && room),
      .push_i       (push),
      .bits_i       (error_bits),
      .full_length_i(full_length),
      .error_valid_o,
      .error_ready_i,
      .error_o,
      .error_last_o,
      .verdict_valid_o,
      .verdict_ready_i,
      .decoded_o
  );
endmodule
