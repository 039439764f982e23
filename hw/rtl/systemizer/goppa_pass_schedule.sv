// The order of one attempt's blocks and passes, which is all that tells the systemizers apart.
// It starts when reset ends.
//
// Left block c replays phases 0 to c - 1 and searches in phase c. A right block replays every
// phase; under DPEA it then substitutes back, from the last phase down to phase 1.
//
// A probe eliminates forward on all columns but the last `Movable` of the square part. Its right
// blocks are the window of twice as many columns that follows.
//
// A pass reads rows from index 0 on. It lasts a cycle a row, but at least one round trip, since the
// next pass reads its results. A block ends one round trip after its last row. Only between blocks
// does anything wait.
module goppa_pass_schedule
  import goppa_pkg::*;
  import goppa_systemizer_pkg::*;
#(
    parameter  int Rows       = 768,
    parameter  int N          = 3488,
    parameter  int Stages     = 32,
    parameter  int Systemizer = Spea,
    parameter  int Movable    = 0,
    parameter  int ColumnBits = index_bits(N),
    localparam int RowBits    = index_bits(Rows)
) (
    input logic clk_i,
    input logic rst_ni,
    // It may change only during reset.
    input logic probes_i,

    // The next block: its first column, whether it can start, and that it does.
    output logic [ColumnBits-1:0] column_o,
    input  logic                  ready_i,
    output logic                  take_o,

    // This block.
    output logic running_o,
    output logic is_left_o,
    output logic block_ends_o,
    output logic finished_o,

    // This cycle's row, if there is one. It is fresh in a block's first pass.
    output logic                   is_row_o,
    output logic                   is_fresh_o,
    output logic     [RowBits-1:0] index_o,
    output command_t               command_o,
    output logic                   reads_upper_o,

    // Read only as a block ends, and only once every left block has been searched.
    input  logic singular_i,
    output logic fails_o
);
  localparam int LeftBlocks = ceil_div(Rows, Stages);
  localparam int RightBlocks = ceil_div(N - Rows, Stages);
  localparam int ProbeBlocks = ceil_div(Rows - Movable, Stages);
  localparam int WindowBlocks = ceil_div(2 * Movable, Stages);
  localparam int LastPivots = last_pivots(Rows, Stages);
  localparam int RoundTrip = round_trip(Stages);
  localparam bit Substitutes = Systemizer == Dpea && LeftBlocks > 1;

  typedef logic [index_bits(larger(LeftBlocks, larger(RightBlocks, WindowBlocks)))-1:0] block_t;
  typedef logic [index_bits(Rows + RoundTrip)-1:0] count_t;

  typedef enum logic [1:0] {
    Check,
    // HEA alone goes over the left blocks twice.
    LeftAgain,
    Right,
    Finished
  } part_e;

  part_e part_q, next_part;
  block_t block_q, phase_q, last_left, last_right;
  // `candidates_q` counts the rows that are not yet pivots.
  count_t cycle_q, length_q, candidates_q, last_but_one_q;
  logic substitutes_q, is_last_pass_q, pass_ends_q;
  logic is_forward, will_substitute, is_last_block, is_last_phase, searches;

  assign is_left_o = part_q inside {Check, LeftAgain};
  assign finished_o = part_q == Finished;
  assign last_left = block_t'(probes_i ? ProbeBlocks - 1 : LeftBlocks - 1);
  assign last_right = block_t'(probes_i ? WindowBlocks - 1 : RightBlocks - 1);
  assign is_forward = probes_i || Systemizer == Dpea || Systemizer == Hea && part_q == Check;
  assign will_substitute = Substitutes && !probes_i;
  assign is_last_block = block_q == (is_left_o ? last_left : last_right);
  assign is_last_phase = phase_q == last_left;
  assign searches = is_left_o && phase_q == block_q;
  assign next_part = !is_left_o ? Finished :
      Systemizer == Hea && is_forward && !probes_i ? LeftAgain : Right;

  assign take_o = !running_o && ready_i && !finished_o;
  assign fails_o = block_ends_o && is_last_block && singular_i && !probes_i &&
      part_q == (Systemizer == NoEarlyAbort ? Right : Check);

  // These lag a few cycles behind the start of a pass, and no pass is that short.
  always_ff @(posedge clk_i) begin
    if (is_left_o) is_last_pass_q <= searches;
    else is_last_pass_q <= will_substitute ? substitutes_q && phase_q == 1 : is_last_phase;

    if (is_last_pass_q) last_but_one_q <= length_q + count_t'(RoundTrip - 2);
    else if (length_q > count_t'(RoundTrip)) last_but_one_q <= length_q - count_t'(2);
    else last_but_one_q <= count_t'(RoundTrip - 2);
  end

  always_ff @(posedge clk_i) pass_ends_q <= rst_ni && running_o && cycle_q == last_but_one_q;

  assign block_ends_o = pass_ends_q && is_last_pass_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || block_ends_o) begin
      running_o <= 1'b0;
      cycle_q <= '0;
      phase_q <= '0;
      substitutes_q <= 1'b0;
      length_q <= count_t'(Rows);
      candidates_q <= count_t'(Rows);
    end else if (!running_o) begin
      running_o <= take_o;
    end else if (!pass_ends_q) begin
      cycle_q <= cycle_q + 1'b1;
    end else begin
      cycle_q <= '0;
      if (substitutes_q) begin
        phase_q  <= phase_q - 1'b1;
        length_q <= length_q - count_t'(is_last_phase ? LastPivots : Stages);
      end else if (will_substitute && is_last_phase) begin
        substitutes_q <= 1'b1;
        length_q <= count_t'(Rows);
      end else begin
        phase_q <= phase_q + 1'b1;
        candidates_q <= candidates_q - count_t'(Stages);
        if (is_forward) length_q <= length_q - count_t'(Stages);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      part_q   <= Check;
      block_q  <= '0;
      column_o <= '0;
    end else if (take_o) begin
      if (!is_last_block) column_o <= column_o + ColumnBits'(Stages);
      else if (next_part != Right) column_o <= '0;
      else column_o <= ColumnBits'(probes_i ? Rows - Movable : Rows);
    end else if (block_ends_o) begin
      block_q <= is_last_block ? '0 : block_q + 1'b1;
      if (is_last_block) part_q <= next_part;
    end
  end

  assign is_row_o = running_o && cycle_q < length_q;
  assign is_fresh_o = phase_q == 0;
  assign index_o = is_row_o ? RowBits'(cycle_q) : '0;
  // A pass of back substitution starts with the pivots, to which nothing is added.
  assign reads_upper_o = is_row_o && substitutes_q &&
      cycle_q >= count_t'(is_last_phase ? LastPivots : Stages);

  assign command_o = '{
          load: !is_row_o || cycle_q == 0,
          search: is_row_o && searches,
          substitute: is_row_o && substitutes_q,
          last_phase: is_row_o && is_last_phase,
          deadline: searches && cycle_q == candidates_q
      };
endmodule
