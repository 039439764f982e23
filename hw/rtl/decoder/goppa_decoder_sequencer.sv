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

  phase_e next;
  index_t last, stride;

  always_comb begin
    step_o = 1'b1;
    last   = '0;
    stride = index_t'(1);
    next   = phase_e'(phase_o + 1'b1);
    unique case (phase_o)
      Erase: last = index_t'(EraseCycles - 1);
      Idle: begin
        step_o = syndrome_valid_i || (Fast && prepare_i);
        if (Fast && !prepare_i) next = FirstPass;
      end
      ReadGoppa: {last, stride} = {index_t'(N), index_t'(-1)};
      Weigh, SecondPass: last = index_t'(Rows - 1);
      Drain: begin
        last = index_t'(DrainCycles - 1);
        if (Fast) next = Scrub;
      end
      FirstPass: begin
        step_o = syndrome_valid_i;
        {last, stride} = {index_t'((Rows - 1) / Streams * Streams), index_t'(Streams)};
      end
      FirstUnload: if (Fast) next = Solve;
      SecondUnload: step_o = half_taken_i;
      Solve: step_o = solved_i;
      LoadLocator: if (!Fast) next = Emit;
      Mark: {last, stride} = {index_t'((1 << M) - Coset), index_t'(Coset)};
      Settle: last = index_t'(evaluator_latency(T, CosetBits) + 1);
      Emit: {step_o, last, stride} = {room_i, index_t'(N - Lanes), index_t'(Lanes)};
      Report: step_o = reported_i;
      Scrub: begin
        last = index_t'(ScrubCycles - 1);
        next = Idle;
      end
      default: ;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      phase_o <= Erase;
      index_o <= '0;
    end else if (step_o && index_o == last) begin
      phase_o <= next;
      index_o <= phase_o == Lead ? index_t'(N + T - 1) : '0;
    end else if (step_o) begin
      index_o <= index_o + stride;
    end
  end
endmodule
