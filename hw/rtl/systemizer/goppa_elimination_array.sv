// A systolic array for Gaussian elimination over GF(2): `Stages` stages, each of which holds one row
// of `Stages` bits. It takes a row every cycle. Latency: 2 `Stages` cycles.
//
// Stage i keeps a pass's first row, and decides on each later row x by one bit. In a search that
// bit is x[i], and otherwise it comes from `log_i`, so that other columns get the same treatment.
//
//   bit 0                          x passes
//   bit 1, and no pivot is held    x is kept, and the held row leaves in its place
//   bit 1, and a pivot is held     the pivot is added to x
//
// The held row leaves when the next pass loads its first. So a pass comes out as long as it went
// in, with the pivots last and in order, each reduced by the others. Passes need no gap.
//
// Nothing is reset: 2 `Stages` cycles of loading zeros clear the array.
module goppa_elimination_array
  import goppa_systemizer_pkg::*;
#(
    parameter int Stages      = 32,
    // Stages at work in the last phase. The others only delay its rows.
    parameter int LastPivots  = Stages,
    // The same in a probe, which must begin and end with the array empty.
    parameter int ProbePivots = LastPivots,
    parameter bit Substitutes = 1
) (
    input logic clk_i,
    input logic probes_i,

    input  command_t              command_i,
    input  logic     [Stages-1:0] row_i,
    output logic     [Stages-1:0] row_o,

    // Bit i is stage i's decision for the row that is there now. `log_o` follows a cycle later, and
    // differs from `log_i` only where a stage searches or substitutes.
    input  logic [Stages-1:0] log_i,
    output logic [Stages-1:0] log_o,
    // Takes the place of `log_i` in back substitution.
    input  logic [Stages-1:0] upper_i,

    // `Stages` cycles after a deadline: some stage had no pivot by then.
    output logic missing_o
);
  if (LastPivots < 1 || LastPivots > Stages) begin : g_bad_last_pivots
    $fatal(1, "LastPivots must be from 1 to Stages");
  end

  typedef logic [Stages-1:0] row_t;

  // Bit i of each belongs to stage i.
  row_t load, search, substitute, spare, diagonal, decision, exchange, has_pivot_q;

  goppa_stagger #(
      .Stages(Stages)
  ) u_load (
      .clk_i,
      .bit_i (command_i.load),
      .bits_o(load)
  );

  goppa_stagger #(
      .Stages(Stages)
  ) u_search (
      .clk_i,
      .bit_i (command_i.search),
      .bits_o(search)
  );

  if (Substitutes) begin : g_substitute
    goppa_stagger #(
        .Stages(Stages)
    ) u_substitute (
        .clk_i,
        .bit_i (command_i.substitute),
        .bits_o(substitute)
    );
  end else begin : g_no_substitute
    logic unused;
    assign unused = command_i.substitute;
    assign substitute = '0;
  end

  row_t last_phase;

  goppa_stagger #(
      .Stages(Stages)
  ) u_last_phase (
      .clk_i,
      .bit_i (command_i.last_phase),
      .bits_o(last_phase)
  );

  assign spare = last_phase & (probes_i ? ~row_t'(0) << ProbePivots : ~row_t'(0) << LastPivots);
  assign decision = search & diagonal | ~search & (substitute & upper_i | ~substitute & log_i);
  assign exchange = load | spare | decision & ~has_pivot_q;

  always_ff @(posedge clk_i) begin
    has_pivot_q <= has_pivot_q & ~load | decision | substitute;
    log_o <= decision;
  end

  for (genvar i = 0; i < Stages; i++) begin : g_stage
    row_t row, held_q, row_q;

    if (i == 0) begin : g_first
      assign row = row_i;
    end else begin : g_later
      assign row = g_stage[i-1].row_q;
    end

    assign diagonal[i] = row[i];

    always_ff @(posedge clk_i) begin
      row_q <= exchange[i] ? held_q : row ^ (held_q & {Stages{decision[i]}});
      if (exchange[i]) held_q <= row;
    end
  end

  assign row_o = g_stage[Stages-1].row_q;

  // Each stage keeps one candidate back, so a deadline moves twice as fast as other commands.
  logic [Stages-2:0] deadline_q;
  row_t deadline, missing_q;

  assign deadline = {deadline_q, command_i.deadline} & ~spare;

  always_ff @(posedge clk_i) begin
    deadline_q <= deadline[Stages-2:0];
    missing_q  <= missing_q << 1 | deadline & ~has_pivot_q;
  end

  assign missing_o = missing_q[Stages-1];
endmodule
