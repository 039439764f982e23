// Draws an error vector of N bits and weight T from 16-bit samples, and gives it out as bytes.
// Latency: an attempt takes a cycle for each of its 2T samples (T if N = 2^M) and 4 more. A failed
// one then takes 2^M / 32 to erase. The bytes follow at one a cycle.
//
// The vector is a bitmap in RAM. Every sample reads a word and writes it back, with one more bit if
// it is in range and fewer than T have been taken. A bit that was already set fails the attempt.
// So only the verdict of a whole attempt shows in the timing, and the specification makes that
// public. Each word is erased as it leaves.
module goppa_sampler #(
    parameter int M = 12,
    parameter int N = 3488,
    parameter int T = 64
) (
    input  logic clk_i,
    // Starts a scrub of 2^M / 32 cycles.
    input  logic rst_ni,
    output logic idle_o,
    input  logic start_i,
    // The samples are not random: one of their bits kept its value for a whole attempt, or 256
    // attempts in a row have failed. Only a reset goes on.
    output logic stuck_o,

    input  logic         sample_valid_i,
    output logic         sample_ready_o,
    input  logic [M-1:0] sample_i,

    output logic       error_valid_o,
    input  logic       error_ready_i,
    output logic [7:0] error_o,
    output logic       retry_o
);
  localparam int Samples = N == 2 ** M ? T : 2 * T;
  localparam int WordBits = M - 5;
  localparam int CountBits = M - 3;
  localparam int WeightBits = $clog2(T + 1);
  // Cycles from the last sample until the verdict is known.
  localparam int Depth = 3;

  if (N % 8 != 0 || N > 2 ** M || Samples + Depth >= 2 ** CountBits) begin : g_bad_size
    $fatal(1, "N must be a multiple of 8 up to 2^M, and T must be far below it");
  end

  typedef enum logic [2:0] {
    Erase,
    Idle,
    Draw,
    Settle,
    Emit,
    Stuck
  } state_e;

  state_e state_q, state_d;
  // Words erased, samples drawn, cycles waited or bytes given.
  logic [CountBits-1:0] count_q, count_d;
  logic [7:0] failures_q;
  logic step, is_last, is_good, running_q, has_stuck_bit_q;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Erase: {step, is_last} = {1'b1, &count_q[WordBits-1:0]};
      Idle: {step, is_last} = {start_i, 1'b1};
      Draw: {step, is_last} = {sample_valid_i, count_q == CountBits'(Samples - 1)};
      Settle: {step, is_last} = {1'b1, count_q[1:0] == 2'(Depth)};
      Emit: {step, is_last} = {error_ready_i, count_q == CountBits'(N / 8 - 1)};
      default: {step, is_last} = '0;
    endcase
    count_d = !step ? count_q : is_last ? '0 : count_q + 1'b1;
    if (step && is_last) begin
      unique case (state_q)
        Erase: state_d = running_q ? Draw : Idle;
        Idle: state_d = Draw;
        Draw: state_d = Settle;
        Settle: state_d = has_stuck_bit_q ? Stuck : is_good ? Emit : &failures_q ? Stuck : Erase;
        default: state_d = Idle;
      endcase
    end
  end

  assign idle_o = state_q == Idle;
  assign stuck_o = state_q == Stuck;
  assign sample_ready_o = state_q == Draw;
  assign error_valid_o = state_q == Emit;

  always_ff @(posedge clk_i) begin
    state_q <= rst_ni ? state_d : Erase;
    count_q <= rst_ni ? count_d : '0;
    running_q <= rst_ni && (idle_o ? start_i : running_q);
    retry_o <= rst_ni && state_q == Settle && state_d == Erase;
    failures_q <= idle_o || !rst_ni ? '0 : failures_q + 8'(retry_o);
  end

  // A sample reads its word in the first stage, and writes it in the second.
  logic drawing, reading_q, writing_q, in_range_q, follows_q, repeated_q, taking;
  logic [M-1:0] position_q;
  logic [WordBits-1:0] address_q;
  logic [WeightBits-1:0] weight_q;
  logic [31:0] bit_q, stored, word, written_q, overlap_q;

  assign drawing = state_q inside {Draw, Settle};
  assign taking = reading_q && in_range_q && weight_q != WeightBits'(T);
  // The RAM does not yet show the write of the sample before.
  assign word = follows_q ? written_q : stored;
  assign is_good = weight_q == WeightBits'(T) && !repeated_q;

  always_ff @(posedge clk_i) begin
    reading_q <= sample_valid_i && sample_ready_o;
    position_q <= sample_valid_i && sample_ready_o ? sample_i : '0;
    in_range_q <= sample_valid_i && sample_ready_o && int'(sample_i) < N;

    writing_q <= reading_q;
    address_q <= position_q[M-1:5];
    follows_q <= writing_q && address_q == position_q[M-1:5];
    bit_q <= 32'(taking) << position_q[4:0];
    weight_q <= drawing ? weight_q + WeightBits'(taking) : '0;

    written_q <= drawing ? word | bit_q : '0;
    overlap_q <= word & bit_q;
    repeated_q <= drawing && (repeated_q || overlap_q != '0);
  end

  // A few stuck wires still give valid vectors, in so few places that they can be guessed. Random
  // samples are taken for stuck with a probability below 2^-120.
  logic [M-1:0] was_one_q, was_zero_q;

  always_ff @(posedge clk_i) begin
    if (!drawing) {was_one_q, was_zero_q} <= '0;
    else if (reading_q)
      {was_one_q, was_zero_q} <= {was_one_q | position_q, was_zero_q | ~position_q};
    has_stuck_bit_q <= !(&(was_one_q & was_zero_q));
  end

  logic erasing;
  logic [WordBits-1:0] erased, shown;

  assign erasing = state_q == Erase || error_valid_o && step && (&count_q[1:0] || is_last);
  assign erased  = error_valid_o ? count_q[CountBits-1:2] : count_q[WordBits-1:0];
  assign shown   = count_q[CountBits-1:2] + WordBits'(error_ready_i && &count_q[1:0]);
  assign error_o = stored[8*count_q[1:0]+:8];

  goppa_ram #(
      .Width(32),
      .Depth(2 ** WordBits)
  ) u_bitmap (
      .clk_i,
      .write_i        (drawing ? writing_q : erasing),
      .write_address_i(drawing ? address_q : erased),
      .write_data_i   (drawing ? word | bit_q : '0),
      .read_address_i (error_valid_o ? shown : position_q[M-1:5]),
      .read_data_o    (stored)
  );
endmodule
