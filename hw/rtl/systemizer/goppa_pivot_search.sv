// The pivot columns of a matrix of `Movable` rows and twice as many columns, which is what is left
// of an `f` set's window once the pivots before it are eliminated.
// Latency: `Movable` (`Movable` + 8) cycles.
//
// Round i takes the lowest 1 of row i as a pivot, and adds that row to each later one with a 1 there.
// Rows whose lowest ones differ show the pivots of the echelon form, in whatever order they come.
// With too low a rank, some rounds find none. Each row is erased in its round.
module goppa_pivot_search #(
    parameter  int Movable   = 32,
    // A row comes in pieces of this width, lowest first.
    parameter  int PieceBits = 96,
    localparam int Window    = 2 * Movable,
    localparam int Pieces    = goppa_pkg::ceil_div(Window, PieceBits),
    localparam int RowBits   = goppa_pkg::index_bits(Movable)
) (
    input logic clk_i,
    // Writes `piece_i` to every piece, and clears the pivots.
    input logic scrub_i,

    // One bit for each piece. The last write to a place counts.
    input logic [   Pieces-1:0] write_i,
    input logic [  RowBits-1:0] index_i,
    input logic [PieceBits-1:0] piece_i,

    // Held high until `done_o`. The pivots then stay until it next rises.
    input  logic              run_i,
    output logic              done_o,
    output logic [Window-1:0] pivots_o
);
  // A round fetches its own row, waits while the pivot is found, and then sweeps all rows.
  localparam int Wait = 4;
  localparam int LastStep = Movable + 7;

  typedef logic [RowBits-1:0] index_t;

  logic [goppa_pkg::index_bits(LastStep + 1)-1:0] step_q;
  index_t round_q, address_q;
  logic running_q, sweeping_q, round_ends;

  assign round_ends = int'(step_q) == LastStep;
  assign done_o = round_ends && round_q == index_t'(Movable - 1);

  always_ff @(posedge clk_i) begin
    running_q <= run_i;
    step_q <= run_i && !round_ends ? step_q + 1'b1 : '0;
    round_q <= run_i ? round_q + index_t'(round_ends) : '0;
    sweeping_q <= int'(step_q) >= Wait && int'(step_q) < Wait + Movable;
    address_q <= step_q == '0 ? round_q : index_t'(int'(step_q) - Wait);
  end

  // A number is the cycles since `address_q`. The round's own row cancels itself.
  logic   [3:1] valid_q;
  index_t [3:1] place_q;
  logic [Window-1:0] stored, fetched_q, row_q, leader_q, pivot_q, reduced;
  logic is_hit_q;

  assign reduced = row_q ^ leader_q & {Window{is_hit_q}};

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[2:1], sweeping_q};
    place_q <= {place_q[2:1], address_q};
    fetched_q <= run_i ? stored : '0;
    row_q <= fetched_q;
    is_hit_q <= (fetched_q & pivot_q) != '0;

    if (!run_i || step_q == 3) leader_q <= fetched_q;
    pivot_q <= leader_q & ~(leader_q - 1'b1);
    if (scrub_i || run_i && !running_q) pivots_o <= '0;
    else if (round_ends) pivots_o <= pivots_o | pivot_q;
  end

  for (genvar piece = 0; piece < Pieces; piece++) begin : g_piece
    localparam int First = piece * PieceBits;
    localparam int Width = Window - First < PieceBits ? Window - First : PieceBits;
    logic takes;

    assign takes = write_i[piece] || scrub_i;

    goppa_ram #(
        .Width(Width),
        .Depth(Movable)
    ) u_rows (
        .clk_i,
        .write_i        (takes || valid_q[3]),
        .write_address_i(takes ? index_i : place_q[3]),
        .write_data_i   (takes ? Width'(piece_i) : reduced[First+:Width]),
        .read_address_i (address_q),
        .read_data_o    (stored[First+:Width])
    );
  end

  logic unused_beyond_window;
  assign unused_beyond_window = ^piece_i;
endmodule
