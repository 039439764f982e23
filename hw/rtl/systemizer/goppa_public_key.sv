// One attempt at a public key: from g and the support to T, or to the verdict that the matrix's
// left part is singular. `docs/systemizers.md` has the method and the cycle counts.
//
// The matrix is cut into blocks of `BlockBits` columns: the left ones cover the square part, the
// right ones become T. Phase p makes pivots of left block p's columns, and a pass takes one block
// through the array for one phase. Each block is generated when its turn comes and goes through
// all its passes at once, so that only the log of the phases is stored, never the matrix.
//
// For an `f` set a probe comes first, which leaves the last `Movable` rows of the window where the
// last pivots may lie. Those pivots are found and moved to the front, in the support. The attempt
// then goes on as any other, and fails exactly if the specification's does.
//
// Latency: fixed for a singular attempt, wherever the pivot was missed, and fixed for a successful
// one but for stalls of the key. No address depends on a secret.
module goppa_public_key
  import goppa_pkg::*;
  import goppa_systemizer_pkg::*;
#(
    parameter  int M           = 12,
    parameter  int N           = 3488,
    parameter  int T           = 64,
    // 0: no early abort, 1: HEA, 2: SPEA, 3: DPEA.
    parameter  int Systemizer  = 3,
    parameter  int BlockBits   = 32,
    // 32 builds the `f` sets in, and 0 leaves them out. Other numbers serve tests.
    parameter  int Movable     = 0,
    localparam int AddressBits = index_bits(N + T),
    localparam int Window      = larger(1, 2 * Movable)
) (
    input logic clk_i,
    // Abandons the work and scrubs every register and memory. So does the end of a key.
    input logic rst_ni,

    // After a singular attempt this rises at once, without a scrub.
    output logic idle_o,
    input logic start_i,
    // Beside `start_i`: the key is of an `f` set.
    input logic moves_pivots_i,
    // High for one cycle as an attempt ends. A singular attempt has given no word of a key.
    output logic done_o,
    output logic singular_o,
    // Beside `done_o`, for an `f` set: the pivots in the window.
    output logic [Window-1:0] pivots_o,

    // The support from address 0, then g_0 to g_(T-1). A read takes one cycle.
    output logic [AddressBits-1:0] key_address_o,
    input  logic [          M-1:0] key_data_i,
    // Only an `f` set writes. All are 0 at other times.
    output logic                   key_write_o,
    output logic [AddressBits-1:0] key_write_address_o,
    output logic [          M-1:0] key_write_data_o,

    // T's blocks in order, each row by row. Bit j is a block's column j, or 0 beyond T's last.
    output logic                 key_valid_o,
    input  logic                 key_ready_i,
    output logic [BlockBits-1:0] key_o,
    output logic                 key_last_o
);
  localparam int Rows = M * T;
  localparam int RowBits = index_bits(Rows);
  localparam bit Substitutes = Systemizer == Dpea && Rows > BlockBits;
  localparam int LogWords = log_words(Rows, BlockBits, Systemizer == Dpea);
  localparam int LogBits = index_bits(LogWords);

  if (Systemizer < NoEarlyAbort || Systemizer > Dpea) begin : g_bad_systemizer
    $fatal(1, "Systemizer must be from 0 to 3");
  end
  if (BlockBits < 4 || BlockBits > 256) begin : g_bad_block_bits
    $fatal(1, "BlockBits must be from 4 to 256");
  end
  if (T < 2 || N <= Rows || N > 2 ** M) begin : g_bad_code
    $fatal(1, "T must be at least 2, and N above M T and at most 2^M");
  end
  if (Movable < 0 || Movable >= Rows || Rows + Movable > N) begin : g_bad_movable
    $fatal(1, "Movable must be below M T, and at most N - M T");
  end

  // A scrub first lets zeros flush the registers, and then writes them to every address. U is
  // smaller than the log, and 3 more cycles let the log's last write land.
  localparam int FlushCycles = round_trip(BlockBits) + M + inverse_latency(M);
  localparam int SweepCycles = larger(LogWords, 2 * Rows) + 3;
  localparam int ScrubBits = index_bits(larger(FlushCycles, SweepCycles));

  typedef enum logic [2:0] {
    Flush,
    Sweep,
    Idle,
    Probe,
    Search,
    Exchange,
    Busy
  } state_e;

  state_e state_q;
  logic [ScrubBits-1:0] count_q, scrub_address;
  logic scrub, works, fails, succeeds, missing, singular_q;
  logic probes_q, finished, searched, exchanged;

  assign idle_o = state_q == Idle;
  assign scrub = state_q inside {Flush, Sweep};
  assign scrub_address = state_q == Sweep ? count_q : '0;
  assign works = rst_ni && state_q inside {Probe, Busy};
  assign succeeds = key_valid_o && key_ready_i && key_last_o;

  always_ff @(posedge clk_i) begin
    count_q <= scrub ? count_q + 1'b1 : '0;
    unique case (state_q)
      Flush:
      if (count_q == ScrubBits'(FlushCycles - 1)) {state_q, count_q} <= {Sweep, ScrubBits'(0)};
      Sweep:
      if (count_q == ScrubBits'(SweepCycles - 1)) {state_q, count_q} <= {Idle, ScrubBits'(0)};
      Idle: if (start_i) state_q <= Movable > 0 && moves_pivots_i ? Probe : Busy;
      Probe: if (finished) state_q <= Search;
      Search: if (searched) state_q <= Exchange;
      Exchange: if (exchanged) state_q <= Busy;
      default: state_q <= succeeds ? Flush : fails ? Idle : Busy;
    endcase
    if (!rst_ni) {state_q, count_q} <= {Flush, ScrubBits'(0)};

    // It lags a cycle, and the first block of either run takes longer to make.
    probes_q <= Movable > 0 && state_q == Probe;
    singular_q <= works && (singular_q || missing);
    done_o <= works && (succeeds || fails);
    singular_o <= works && fails;
  end

  logic [AddressBits-1:0] column, rows_address, exchange_address;
  logic [RowBits-1:0] read_index, write_index_q;
  logic [BlockBits-1:0] fresh_row, stored_row, row_q, result;
  logic rows_ready, has_room, take, running, is_left, block_ends;
  logic is_row, is_row_q, is_fresh, is_fresh_q, reads_upper;
  command_t command, array_command;

  goppa_pass_schedule #(
      .Rows      (Rows),
      .N         (N),
      .Stages    (BlockBits),
      .Systemizer(Systemizer),
      .Movable   (Movable),
      .ColumnBits(AddressBits)
  ) u_schedule (
      .clk_i,
      .rst_ni       (works),
      .probes_i     (probes_q),
      .column_o     (column),
      .ready_i      (rows_ready && has_room),
      .take_o       (take),
      .running_o    (running),
      .is_left_o    (is_left),
      .block_ends_o (block_ends),
      .finished_o   (finished),
      .is_row_o     (is_row),
      .is_fresh_o   (is_fresh),
      .index_o      (read_index),
      .command_o    (command),
      .reads_upper_o(reads_upper),
      .singular_i   (singular_q),
      .fails_o      (fails)
  );

  goppa_matrix_rows #(
      .M      (M),
      .N      (N),
      .T      (T),
      .Columns(BlockBits)
  ) u_rows (
      .clk_i,
      .rst_ni  (works),
      .scrub_i (scrub),
      .key_address_o(rows_address),
      .key_data_i,
      .column_i(column),
      .ready_o (rows_ready),
      .take_i  (take),
      .row_o   (fresh_row)
  );

  // The block between its passes. A pass writes its results where it read its rows.
  logic is_result, restarts;

  goppa_ram #(
      .Width(BlockBits),
      .Depth(Rows)
  ) u_block (
      .clk_i,
      .write_i        (scrub || is_result),
      .write_address_i(scrub ? RowBits'(scrub_address) : write_index_q),
      .write_data_i   (result),
      .read_address_i (read_index),
      .read_data_o    (stored_row)
  );

  always_ff @(posedge clk_i) begin
    {is_row_q, is_fresh_q} <= {is_row, is_fresh};
    row_q <= !is_row_q ? '0 : is_fresh_q ? fresh_row : stored_row;
    write_index_q <= restarts ? '0 : write_index_q + 1'b1;
  end

  goppa_delay #(
      .Width ($bits(command_t)),
      .Cycles(2)
  ) u_command (
      .clk_i,
      .data_i(command),
      .data_o(array_command)
  );

  goppa_delay #(
      .Cycles(round_trip(BlockBits) - 1)
  ) u_is_result (
      .clk_i,
      .data_i(is_row),
      .data_o(is_result)
  );

  goppa_delay #(
      .Cycles(round_trip(BlockBits) - 2)
  ) u_restarts (
      .clk_i,
      .data_i(command.load),
      .data_o(restarts)
  );

  logic [BlockBits-1:0] replayed, decided, upper;

  goppa_elimination_array #(
      .Stages     (BlockBits),
      .LastPivots (last_pivots(Rows, BlockBits)),
      .ProbePivots(last_pivots(Rows - Movable, BlockBits)),
      .Substitutes(Substitutes)
  ) u_array (
      .clk_i,
      .probes_i (probes_q),
      .command_i(array_command),
      .row_i    (row_q),
      .row_o    (result),
      .log_i    (replayed),
      .log_o    (decided),
      .upper_i  (upper),
      .missing_o(missing)
  );

  goppa_elimination_log #(
      .Stages(BlockBits),
      .Words (LogWords)
  ) u_log (
      .clk_i,
      .running_i      (running),
      .is_left_i      (is_left),
      .log_o          (replayed),
      .log_i          (decided),
      .scrub_i        (scrub),
      .scrub_address_i(LogBits'(scrub_address))
  );

  if (Substitutes) begin : g_upper
    goppa_upper_triangle #(
        .Rows     (Rows),
        .Stages   (BlockBits),
        .ScrubBits(ScrubBits)
    ) u_upper (
        .clk_i,
        .rst_ni         (works),
        .write_i        (is_result && is_left),
        .index_i        (write_index_q),
        .row_i          (result),
        .block_ends_i   (block_ends),
        .read_i         (reads_upper),
        .upper_o        (upper),
        .scrub_i        (scrub),
        .scrub_address_i(scrub_address)
    );
  end else begin : g_no_upper
    logic unused;
    assign unused = reads_upper;
    assign upper  = '0;
  end

  assign key_address_o = rows_address | exchange_address;

  if (Movable > 0) begin : g_pivots
    localparam int Pieces = ceil_div(Window, BlockBits);
    localparam int MovableBits = index_bits(Movable);
    // The window's block that is in the array. Its last pass gives the remaining rows first.
    logic [Pieces-1:0] piece_q;
    logic is_remaining;

    assign is_remaining = probes_q && !is_left && is_result && int'(write_index_q) < Movable;

    always_ff @(posedge clk_i) begin
      if (is_left) piece_q <= Pieces'(1);
      else if (block_ends) piece_q <= piece_q << 1;
    end

    goppa_pivot_search #(
        .Movable  (Movable),
        .PieceBits(BlockBits)
    ) u_search (
        .clk_i,
        .scrub_i(scrub),
        .write_i(is_remaining ? piece_q : '0),
        .index_i(MovableBits'(scrub ? RowBits'(scrub_address) : write_index_q)),
        .piece_i(result),
        .run_i  (state_q == Search),
        .done_o (searched),
        .pivots_o
    );

    goppa_pivot_exchange #(
        .M          (M),
        .Movable    (Movable),
        .First      (Rows - Movable),
        .AddressBits(AddressBits)
    ) u_exchange (
        .clk_i,
        .run_i          (rst_ni && state_q == Exchange),
        .done_o         (exchanged),
        .pivots_i       (pivots_o),
        .read_address_o (exchange_address),
        .read_data_i    (key_data_i),
        .write_o        (key_write_o),
        .write_address_o(key_write_address_o),
        .write_data_o   (key_write_data_o)
    );
  end else begin : g_no_pivots
    assign {searched, exchanged, pivots_o, exchange_address} = '0;
    assign {key_write_o, key_write_address_o, key_write_data_o} = '0;
  end

  goppa_key_blocks #(
      .Rows     (Rows),
      .Columns  (N - Rows),
      .BlockBits(BlockBits)
  ) u_key (
      .clk_i,
      .rst_ni         (works),
      .has_room_o     (has_room),
      .write_i        (is_result && !is_left && !probes_q),
      .index_i        (write_index_q),
      .row_i          (result),
      .commit_i       (block_ends && !is_left && !probes_q && !singular_q),
      .key_valid_o,
      .key_ready_i,
      .key_o,
      .key_last_o,
      .scrub_i        (scrub),
      .scrub_address_i((RowBits + 1)'(scrub_address))
  );

  always_ff @(posedge clk_i) if (rst_ni && start_i) assert (idle_o);
endmodule
