// The specification's SeededKeyGen. An attempt expands the seed, finds the
// support and g side by side, and then lets `goppa_public_key` systemize. A failed attempt is
// followed by one from the next seed.
// Latency: in `docs/hardware-keygen.md`. It depends only on the verdicts and on stalls.
//
// A reset of one cycle, at any time, scrubs every register and memory in here. So does a success,
// but for its seed and pivots. The key's two memories and the hash belong to the parent, which must clear them
// when it resets this module.
module goppa_keygen #(
    parameter  int M               = 12,
    parameter  int N               = 3488,
    parameter  int T               = 64,
    // These two are `goppa_public_key`'s.
    parameter  int Systemizer      = 2,
    parameter  int BlockBits       = 64,
    // Multipliers for g, from 1 to T. It takes about 2 T^2 ceil(T / PolynomialLanes) cycles.
    parameter  int PolynomialLanes = 22,
    // `goppa_public_key`'s too.
    parameter  int Movable         = 0,
    // Whether the field elements beyond the support are written too, after g.
    parameter  bit WholeOrdering   = 0,
    localparam int Window          = goppa_pkg::larger(1, 2 * Movable),
    localparam int KeyAddressBits  = goppa_pkg::index_bits((WholeOrdering ? 2 ** M : N) + T),
    localparam int SAddressBits    = goppa_pkg::index_bits(goppa_pkg::ceil_div(N, 32))
) (
    input logic clk_i,
    input logic rst_ni,

    // Nothing runs, and all is scrubbed.
    output logic idle_o,
    // A pulse while idle: take a seed and make a key.
    input  logic start_i,
    // Whether the key is of an `f` set. It holds until the end.
    input  logic moves_pivots_i,
    // A pulse for each failed attempt.
    output logic retry_o,
    // A pulse after the public key's last word and the scrubbing. `idle_o` rises in the next cycle.
    output logic done_o,

    // The seed, as eight little-endian words.
    input  logic        seed_valid_i,
    output logic        seed_ready_o,
    input  logic [31:0] seed_i,

    // From a success to the next start or reset, its seed is kept. Then a pulse of `export_i` while
    // idle sends it in the same form. `export_o` is 0 at all other times.
    output logic              has_seed_o,
    // While idle, erases the seed and the pivots.
    input  logic              forget_i,
    // The secret key's mask of pivots, for as long as the seed is kept.
    output logic [Window-1:0] pivots_o,
    input  logic              export_i,
    output logic              export_valid_o,
    input  logic              export_ready_i,
    output logic [      31:0] export_o,
    output logic              export_last_o,

    // To a `goppa_shake256`, which is cleared before and after each use. All are 0 while idle.
    output logic        hash_clear_o,
    output logic        absorb_valid_o,
    input  logic        absorb_ready_i,
    output logic [ 7:0] absorb_o,
    output logic        absorb_last_o,
    input  logic        squeeze_valid_i,
    output logic        squeeze_ready_o,
    input  logic [31:0] squeeze_i,

    // The key's memory, whose reads take one cycle: the support, and then g_0 to g_(T-1).
    output logic                      key_write_o,
    output logic [KeyAddressBits-1:0] key_write_address_o,
    output logic [             M-1:0] key_write_data_o,
    output logic [KeyAddressBits-1:0] key_read_address_o,
    input  logic [             M-1:0] key_read_data_i,

    // The memory of s, in little-endian words. The last is filled with zeros.
    output logic                    s_write_o,
    output logic [SAddressBits-1:0] s_address_o,
    output logic [            31:0] s_data_o,

    // The public key, in the order of `goppa_public_key`.
    output logic                 public_valid_o,
    input  logic                 public_ready_i,
    output logic [BlockBits-1:0] public_o,
    output logic                 public_last_o
);
  localparam logic [Window-1:0] Unmoved = ~({Window{1'b1}} << Movable);

  typedef enum logic [2:0] {
    Scrub,
    Idle,
    Order,
    FinishPolynomial,
    Judge,
    Systemize,
    Retry,
    Finish
  } phase_e;

  phase_e phase_q;
  // Two ordering words were equal, or g is too short. Which of them is not shown.
  logic   failed_q;

  logic expansion_idle, ordering_idle, polynomial_idle, public_idle, code_idle, starting, forgets;
  logic ordering_valid, coefficient_valid;
  logic [31:0] expanded;

  assign code_idle = expansion_idle && ordering_idle && polynomial_idle;
  assign idle_o = phase_q == Idle && expansion_idle;
  assign starting = idle_o && start_i;
  assign forgets = idle_o && forget_i;
  assign retry_o = phase_q == Retry && code_idle;
  assign done_o = phase_q == Finish && code_idle && public_idle;
  assign s_data_o = expanded;

  goppa_seed_expansion #(
      .M(M),
      .N(N),
      .T(T)
  ) u_expansion (
      .clk_i,
      .rst_ni,
      .idle_o             (expansion_idle),
      .start_i            (starting),
      .retry_i            (retry_o),
      .export_i           (idle_o && has_seed_o && !forget_i && export_i),
      .drop_seed_i        (forgets),
      .drop_next_i        (phase_q == Finish),
      .seed_valid_i,
      .seed_ready_o,
      .seed_i,
      .export_valid_o,
      .export_ready_i,
      .export_o,
      .export_last_o,
      .hash_clear_o,
      .absorb_valid_o,
      .absorb_ready_i,
      .absorb_o,
      .absorb_last_o,
      .squeeze_valid_i,
      .squeeze_ready_o,
      .squeeze_i,
      .s_valid_o          (s_write_o),
      .s_address_o,
      .ordering_valid_o   (ordering_valid),
      .coefficient_valid_o(coefficient_valid),
      .word_o             (expanded)
  );

  logic support_valid, ordering_done, duplicate;
  logic [M-1:0] rank, support;

  goppa_field_ordering #(
      .M(M)
  ) u_ordering (
      .clk_i,
      .rst_ni,
      .idle_o         (ordering_idle),
      .word_valid_i   (ordering_valid),
      .word_i         (expanded),
      .element_valid_o(support_valid),
      .rank_o         (rank),
      .element_o      (support),
      .done_o         (ordering_done),
      .duplicate_o    (duplicate)
  );

  logic goppa_valid, polynomial_done, too_short;
  logic [goppa_pkg::index_bits(T)-1:0] degree;
  logic [M-1:0] goppa;

  // g waits for the support, since they share the memory's write port.
  goppa_minimal_polynomial #(
      .M    (M),
      .T    (T),
      .Lanes(PolynomialLanes)
  ) u_polynomial (
      .clk_i,
      .rst_ni,
      .idle_o         (polynomial_idle),
      .element_valid_i(coefficient_valid),
      .element_i      (expanded[M-1:0]),
      .emit_i         (phase_q == FinishPolynomial),
      .result_valid_o (goppa_valid),
      .degree_o       (degree),
      .result_o       (goppa),
      .done_o         (polynomial_done),
      .too_short_o    (too_short)
  );

  logic [goppa_pkg::index_bits(N + T)-1:0] read_address, moved_address;
  logic [Window-1:0] pivots;
  logic [M-1:0] moved;
  logic moved_valid, in_support;

  assign in_support = int'(rank) < N;
  assign key_read_address_o = KeyAddressBits'(read_address);

  always_ff @(posedge clk_i) begin
    key_write_o <= rst_ni &&
        (goppa_valid || moved_valid || support_valid && (in_support || WholeOrdering));
    if (goppa_valid) key_write_address_o <= KeyAddressBits'(N + int'(degree));
    else if (moved_valid) key_write_address_o <= KeyAddressBits'(moved_address);
    else if (in_support || !WholeOrdering) key_write_address_o <= KeyAddressBits'(rank);
    else key_write_address_o <= KeyAddressBits'(T + int'(rank));
    // Each is 0 unless it is valid.
    key_write_data_o <= goppa | support | moved;
  end

  logic public_start, public_done, singular;

  assign public_start = phase_q == Judge && !failed_q && expansion_idle && public_idle;

  goppa_public_key #(
      .M         (M),
      .N         (N),
      .T         (T),
      .Systemizer(Systemizer),
      .BlockBits (BlockBits),
      .Movable   (Movable)
  ) u_public_key (
      .clk_i,
      .rst_ni,
      .idle_o             (public_idle),
      .start_i            (public_start),
      .moves_pivots_i,
      .done_o             (public_done),
      .singular_o         (singular),
      .pivots_o           (pivots),
      .key_address_o      (read_address),
      .key_data_i         (key_read_data_i),
      .key_write_o        (moved_valid),
      .key_write_address_o(moved_address),
      .key_write_data_o   (moved),
      .key_valid_o        (public_valid_o),
      .key_ready_i        (public_ready_i),
      .key_o              (public_o),
      .key_last_o         (public_last_o)
  );

  always_ff @(posedge clk_i) begin
    unique case (phase_q)
      Scrub: if (code_idle && public_idle) phase_q <= Idle;
      Idle: if (starting) phase_q <= Order;
      Order: if (ordering_done) phase_q <= FinishPolynomial;
      FinishPolynomial: if (polynomial_done) phase_q <= Judge;
      Judge: phase_q <= failed_q ? Retry : public_start ? Systemize : Judge;
      Systemize: if (public_done) phase_q <= singular ? Retry : Finish;
      Retry: if (retry_o) phase_q <= Order;
      Finish: if (done_o) phase_q <= Idle;
    endcase
    if (!rst_ni) phase_q <= Scrub;

    failed_q   <= rst_ni && !retry_o && (failed_q || duplicate || too_short);
    has_seed_o <= rst_ni && !starting && !forgets && (has_seed_o || done_o);
    if (!rst_ni || starting || forgets) pivots_o <= '0;
    else if (public_done && !singular) pivots_o <= moves_pivots_i ? pivots : Unmoved;
  end

  always_ff @(posedge clk_i) begin
    if (rst_ni) assert (!(goppa_valid && support_valid));
  end
endmodule
