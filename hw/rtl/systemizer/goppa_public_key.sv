// One attempt at a public key: from g and the support to T, or to the verdict that the matrix's
// left part is singular. `docs/systemizers.md` has the method and the cycle counts.
//
// The matrix is cut into blocks of `BlockBits` columns: the left ones cover the square part, the
// right ones become T. Phase p makes pivots of left block p's columns, and a pass takes one block
// through the array for one phase. Each block is generated when its turn comes and goes through
// all its passes at once, so that only the log of the phases is stored, never the matrix.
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
    localparam int AddressBits = index_bits(N + T)
) (
    input logic clk_i,
    // Abandons the work and scrubs every register and memory. So does the end of a key.
    input logic rst_ni,

    // After a singular attempt this rises at once, without a scrub.
    output logic idle_o,
    input  logic start_i,
    // High for one cycle as an attempt ends. A singular attempt has given no word of a key.
    output logic done_o,
    output logic singular_o,

    // The support from address 0, then g_0 to g_(T-1). A read takes one cycle.
    output logic [AddressBits-1:0] key_address_o,
    input  logic [          M-1:0] key_data_i,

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

  // A scrub first lets zeros flush the registers, and then writes them to every address. U is
  // smaller than the log, and 3 more cycles let the log's last write land.
  localparam int FlushCycles = round_trip(BlockBits) + M + inverse_latency(M);
  localparam int SweepCycles = larger(LogWords, 2 * Rows) + 3;
  localparam int ScrubBits = index_bits(larger(FlushCycles, SweepCycles));

  typedef enum logic [1:0] {
    Flush,
    Sweep,
    Idle,
    Busy
  } state_e;

  state_e state_q;
  logic [ScrubBits-1:0] count_q, scrub_address;
  logic scrub, works, fails, succeeds, missing, singular_q;

  assign idle_o = state_q == Idle;
  assign scrub = state_q inside {Flush, Sweep};
  assign scrub_address = state_q == Sweep ? count_q : '0;
  assign works = rst_ni && state_q == Busy;
  assign succeeds = key_valid_o && key_ready_i && key_last_o;

  always_ff @(posedge clk_i) begin
    count_q <= scrub ? count_q + 1'b1 : '0;
    unique case (state_q)
      Flush:
      if (count_q == ScrubBits'(FlushCycles - 1)) {state_q, count_q} <= {Sweep, ScrubBits'(0)};
      Sweep:
      if (count_q == ScrubBits'(SweepCycles - 1)) {state_q, count_q} <= {Idle, ScrubBits'(0)};
      Idle: if (start_i) state_q <= Busy;
      default: state_q <= succeeds ? Flush : fails ? Idle : Busy;
    endcase
    if (!rst_ni) {state_q, count_q} <= {Flush, ScrubBits'(0)};

    singular_q <= works && (singular_q || missing);
    done_o <= works && (succeeds || fails);
    singular_o <= works && fails;
  end

  logic [AddressBits-1:0] column;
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
      .ColumnBits(AddressBits)
  ) u_schedule (
      .clk_i,
      .rst_ni       (works),
      .column_o     (column),
      .ready_i      (rows_ready && has_room),
      .take_o       (take),
      .running_o    (running),
      .is_left_o    (is_left),
      .block_ends_o (block_ends),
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
      .key_address_o,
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
      .Substitutes(Substitutes)
  ) u_array (
      .clk_i,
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

  goppa_key_blocks #(
      .Rows     (Rows),
      .Columns  (N - Rows),
      .BlockBits(BlockBits)
  ) u_key (
      .clk_i,
      .rst_ni         (works),
      .has_room_o     (has_room),
      .write_i        (is_result && !is_left),
      .index_i        (write_index_q),
      .row_i          (result),
      .commit_i       (block_ends && !is_left && !singular_q),
      .key_valid_o,
      .key_ready_i,
      .key_o,
      .key_last_o,
      .scrub_i        (scrub),
      .scrub_address_i((RowBits + 1)'(scrub_address))
  );

  always_ff @(posedge clk_i) if (rst_ni && start_i) assert (idle_o);
endmodule
