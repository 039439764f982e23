// The decoder's phases, and an index that runs through each. It sees handshakes, and never data.
module goppa_decoder_sequencer #(
    parameter int M         = 13,
    parameter int N         = 6960,
    parameter int T         = 119,
    parameter bit Fast      = 0,
    parameter int CosetBits = 0,
    parameter int Lanes     = 1,
    parameter int Streams   = 1,
    parameter int IndexBits = 14
) (
    input logic clk_i,
    input logic rst_ni,

    input logic prepare_i,
    input logic syndrome_valid_i,
    input logic half_taken_i,
    input logic solved_i,
    input logic room_i,
    input logic reported_i,

    output goppa_decoder_pkg::phase_e phase_o,
    // In a phase that reads the key, the number of an element. In `Mark`, a field element.
    output logic [IndexBits-1:0] index_o,
    // Whether this cycle does that step. If not, it waits.
    output logic step_o
);
  import goppa_pkg::*;
  import goppa_decoder_pkg::*;

  localparam int Rows = M * T;
  localparam int Coset = 1 << CosetBits;
  localparam int Evaluation = fetch_latency() + evaluator_latency(T, CosetBits);
  // The last weight must be written before a pass stores its first, or before the key is ready.
  localparam int DrainCycles = inverse_latency(M) + (Fast ? Evaluation : 0);
  // Zeros must pass through every pipeline, and through the root map.
  localparam int RootMapCycles = larger((1 << M) / Coset, T + 1) + 32;
  localparam int ScrubCycles = 8 + larger(Evaluation, Fast ? RootMapCycles : 0);
  // After a reset, through the weights too.
  localparam int EraseCycles = larger(ScrubCycles, Rows + inverse_latency(M));

  if (EraseCycles > 1 << IndexBits) begin : g_bad_index
    $fatal(1, "IndexBits is too small to count the wipe");
  end

  typedef logic [IndexBits-1:0] index_t;

  function automatic int last_of(phase_e phase);
    case (phase)
      Erase: return EraseCycles - 1;
      ReadGoppa: return N;
      Weigh, SecondPass: return Rows - 1;
      Drain: return DrainCycles - 1;
      FirstPass: return (Rows - 1) / Streams * Streams;
      Mark: return (1 << M) - Coset;
      Settle: return evaluator_latency(T, CosetBits) + 1;
      Emit: return N - Lanes;
      Scrub: return ScrubCycles - 1;
      default: return 0;
    endcase
  endfunction

  function automatic int stride_of(phase_e phase);
    case (phase)
      ReadGoppa: return -1;
      FirstPass: return Streams;
      Mark: return Coset;
      Emit: return Lanes;
      default: return 1;
    endcase
  endfunction

  function automatic int first_of(phase_e phase);
    return phase == ReadGoppa ? N + T - 1 : 0;
  endfunction

  function automatic phase_e after(phase_e phase, bit prepares);
    case (phase)
      Idle: return Fast && !prepares ? FirstPass : Lead;
      Drain: return Fast ? Scrub : FirstPass;
      FirstUnload: return Fast ? Solve : SecondPass;
      LoadLocator: return Fast ? Mark : Emit;
      Scrub: return Idle;
      default: return phase_e'(int'(phase) + 1);
    endcase
  endfunction

  always_comb begin
    unique case (phase_o)
      Idle: step_o = syndrome_valid_i || (Fast && prepare_i);
      FirstPass: step_o = syndrome_valid_i;
      SecondUnload: step_o = half_taken_i;
      Solve: step_o = solved_i;
      Emit: step_o = room_i;
      Report: step_o = reported_i;
      default: step_o = 1'b1;
    endcase
  end

  // The end of a phase is found a step ahead and between registers, which keeps it off long paths.
  typedef struct packed {
    phase_e phase;
    index_t stride;
    index_t last_but_one;
    index_t index;
    logic   is_last;
  } place_t;

  function automatic place_t start_of(phase_e phase);
    return
    '{
        phase: phase,
        stride: index_t'(stride_of(phase)),
        last_but_one: index_t'(last_of(phase) - stride_of(phase)),
        index: index_t'(first_of(phase)),
        is_last: first_of(phase) == last_of(phase)
    }
    ;
  endfunction

  localparam int Phases = int'(Scrub) + 1;
  localparam place_t AfterReset = start_of(Erase);

  place_t place_q, following;
  // Zero for every phase but this one.
  place_t [Phases-1:0] offers;

  for (genvar i = 0; i < Phases; i++) begin : g_phase
    localparam place_t Usually = start_of(after(phase_e'(i), 0));
    localparam place_t ToPrepare = start_of(after(phase_e'(i), 1));
    assign offers[i] = phase_o != phase_e'(i) ? '0 : prepare_i ? ToPrepare : Usually;
  end

  always_comb begin
    following = '0;
    for (int i = 0; i < Phases; i++) following |= offers[i];
  end

  assign {phase_o, index_o} = {place_q.phase, place_q.index};

  always_ff @(posedge clk_i) begin
    if (!rst_ni) place_q <= AfterReset;
    else if (step_o && place_q.is_last) place_q <= following;
    else if (step_o) begin
      place_q.index   <= index_o + place_q.stride;
      place_q.is_last <= index_o == place_q.last_but_one;
    end
  end
endmodule
