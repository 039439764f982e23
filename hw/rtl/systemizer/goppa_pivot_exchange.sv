// Moves an `f` set's pivot columns to the front of the window, by exchanging support elements in the
// key's memory: for each i in turn, element i with that of the i-th pivot.
// Latency: `Movable` (2 `Movable` + 5) cycles.
//
// Round i holds element i while it reads and rewrites the whole window, so no address depends on the
// pivots. The i-th pivot is never left of i. Without one, the round changes nothing.
module goppa_pivot_exchange #(
    parameter  int M           = 12,
    parameter  int Movable     = 32,
    // The window's first element.
    parameter  int First       = 736,
    parameter  int AddressBits = 12,
    localparam int Window      = 2 * Movable
) (
    input logic clk_i,

    // Held high until `done_o`. While it is low nothing is kept, and the outputs are 0.
    input  logic              run_i,
    output logic              done_o,
    input  logic [Window-1:0] pivots_i,

    // A read takes one cycle.
    output logic [AddressBits-1:0] read_address_o,
    input  logic [          M-1:0] read_data_i,
    output logic                   write_o,
    output logic [AddressBits-1:0] write_address_o,
    output logic [          M-1:0] write_data_o
);
  // Element j is read in step j, is in `element_q` in step j + 3, and is written back from there.
  localparam int Lag = 3;
  localparam int LastStep = Window + Lag + 1;

  logic [goppa_pkg::index_bits(LastStep + 1)-1:0] step_q;
  logic [goppa_pkg::index_bits(Movable)-1:0] round_q;
  // The pivots that are still to be moved. It turns once a round.
  logic [Window-1:0] rest_q;
  logic [M-1:0] element_q, held_q, held;
  logic in_window_q, is_own_q, returns_q, has_moved_q, moves, round_ends;

  assign round_ends = int'(step_q) == LastStep;
  assign done_o = round_ends && int'(round_q) == Movable - 1;
  assign held = is_own_q ? element_q : held_q;
  assign moves = in_window_q && rest_q[0] && !has_moved_q;

  always_ff @(posedge clk_i) begin
    step_q <= round_ends ? '0 : step_q + 1'b1;
    if (round_ends) round_q <= round_q + 1'b1;
    read_address_o <= AddressBits'(int'(step_q) < Window ? First + int'(step_q) : First);
    in_window_q <= int'(step_q) >= Lag - 1 && int'(step_q) < Window + Lag - 1;
    is_own_q <= int'(step_q) == int'(round_q) + Lag - 1;
    returns_q <= int'(step_q) == Window + Lag - 1;

    element_q <= read_data_i;
    held_q <= moves ? element_q : held;
    has_moved_q <= in_window_q && (has_moved_q || moves);
    if (step_q == '0 && round_q == '0) rest_q <= pivots_i;
    else if (in_window_q) rest_q <= {rest_q[0] && has_moved_q, rest_q[Window-1:1]};

    write_o <= in_window_q || returns_q;
    write_address_o <= AddressBits'(First + (in_window_q ? int'(step_q) - Lag : int'(round_q)));
    write_data_o <= moves || returns_q ? held : in_window_q ? element_q : '0;

    if (!run_i || done_o) begin
      {step_q, round_q, rest_q, element_q, held_q, in_window_q, is_own_q, returns_q} <= '0;
      {has_moved_q, read_address_o, write_o, write_address_o, write_data_o} <= '0;
    end
  end
endmodule
