// Keeps an attempt's seed d, and cuts SHAKE256(0x40 || d) into s, the 2^M ordering words, the T
// coefficients of b and the next seed.
// Latency: the hash's, at up to a word a cycle. A coefficient takes a cycle of its own.
//
// The parts are whole numbers of half words, so the hash is read 16 or 32 bits at a time.
module goppa_seed_expansion #(
    parameter  int M            = 12,
    parameter  int N            = 3488,
    parameter  int T            = 64,
    localparam int SWords       = goppa_pkg::ceil_div(N, 32),
    localparam int SAddressBits = goppa_pkg::index_bits(SWords)
) (
    input logic clk_i,
    input logic rst_ni,

    // Pulses while idle: expand a new seed, expand the next seed, or send the last one expanded.
    output logic idle_o,
    input  logic start_i,
    input  logic retry_i,
    input  logic export_i,
    // Zero the seed, and the next one.
    input  logic drop_seed_i,
    input  logic drop_next_i,

    input  logic        seed_valid_i,
    output logic        seed_ready_o,
    input  logic [31:0] seed_i,

    output logic        export_valid_o,
    input  logic        export_ready_i,
    output logic [31:0] export_o,
    output logic        export_last_o,

    output logic        hash_clear_o,
    output logic        absorb_valid_o,
    input  logic        absorb_ready_i,
    output logic [ 7:0] absorb_o,
    output logic        absorb_last_o,
    input  logic        squeeze_valid_i,
    output logic        squeeze_ready_o,
    input  logic [31:0] squeeze_i,

    // Which part `word_o` belongs to. These cannot be stalled.
    output logic                    s_valid_o,
    output logic [SAddressBits-1:0] s_address_o,
    output logic                    ordering_valid_o,
    output logic                    coefficient_valid_o,
    output logic [            31:0] word_o
);
  localparam int SeedWords = 8;
  localparam int CountBits = goppa_pkg::larger(M, 5);
  localparam logic [7:0] Domain = 8'h40;

  if (N % 16 != 0 || N > 2 ** M) begin : g_bad_length
    $fatal(1, "N must be a multiple of 16, and at most 2^M");
  end

  // From `AbsorbDomain` to `ClearHash`, each is followed by the next.
  typedef enum logic [3:0] {
    Idle,
    TakeSeed,
    TakeNext,
    AbsorbDomain,
    AbsorbSeed,
    SqueezeS,
    SqueezeOrdering,
    SqueezeCoefficients,
    SqueezeNext,
    ClearHash,
    Export
  } phase_e;

  phase_e phase_q, following;
  logic [CountBits-1:0] count_q, last_count;
  // Reading the seed turns it once, a word at a time.
  logic [SeedWords-1:0][31:0] seed_q, next_q;
  // The upper half of the hash's last word, and whether it is still to be used.
  logic [15:0] half_q;
  logic has_half_q;

  logic is_last, squeezing, wants_half, step;
  logic [31:0] word;

  assign is_last = count_q == last_count;
  assign squeezing = phase_q inside {SqueezeS, SqueezeOrdering, SqueezeCoefficients, SqueezeNext};
  assign wants_half = phase_q == SqueezeCoefficients
      || N % 32 != 0 && phase_q == SqueezeS && count_q == CountBits'(SWords - 1);
  assign word = has_half_q ? {squeeze_i[15:0], half_q} : squeeze_i;

  assign idle_o = phase_q == Idle;
  assign seed_ready_o = phase_q == TakeSeed;
  assign export_valid_o = phase_q == Export;
  assign export_o = export_valid_o ? seed_q[0] : '0;
  assign export_last_o = export_valid_o && is_last;
  assign hash_clear_o = phase_q inside {TakeSeed, TakeNext, ClearHash};
  assign absorb_valid_o = phase_q inside {AbsorbDomain, AbsorbSeed};
  assign absorb_o = phase_q == AbsorbSeed ? seed_q[0][8*count_q[1:0]+:8]
      : phase_q == AbsorbDomain ? Domain : '0;
  assign absorb_last_o = phase_q == AbsorbSeed && &count_q[4:0];
  assign squeeze_ready_o = squeezing && !(wants_half && has_half_q);

  always_comb begin
    unique case (phase_q)
      Idle, AbsorbDomain, ClearHash: last_count = '0;
      AbsorbSeed: last_count = CountBits'(4 * SeedWords - 1);
      SqueezeS: last_count = CountBits'(SWords - 1);
      SqueezeOrdering: last_count = CountBits'(2 ** M - 1);
      SqueezeCoefficients: last_count = CountBits'(T - 1);
      default: last_count = CountBits'(SeedWords - 1);
    endcase
    unique case (phase_q)
      Idle, TakeNext, ClearHash: step = 1'b1;
      TakeSeed: step = seed_valid_i;
      AbsorbDomain, AbsorbSeed: step = absorb_ready_i;
      Export: step = export_ready_i;
      default: step = squeeze_valid_i || !squeeze_ready_o;
    endcase
    unique case (phase_q)
      Idle: following = start_i ? TakeSeed : retry_i ? TakeNext : export_i ? Export : Idle;
      TakeSeed, TakeNext: following = AbsorbDomain;
      ClearHash, Export: following = Idle;
      default: following = phase_e'(phase_q + 1'b1);
    endcase
  end

  logic turns_seed;
  assign turns_seed = phase_q inside {TakeSeed, TakeNext, Export}
      || phase_q == AbsorbSeed && count_q[1:0] == 2'd3;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) phase_q <= Idle;
    else if (step && is_last) phase_q <= following;

    if (!rst_ni || step && is_last) count_q <= '0;
    else if (step) count_q <= count_q + 1'b1;

    if (!rst_ni || drop_seed_i) seed_q <= '0;
    else if (step && turns_seed) begin
      seed_q <= {
        phase_q == TakeSeed ? seed_i : phase_q == TakeNext ? next_q[0] : seed_q[0],
        seed_q[SeedWords-1:1]
      };
    end

    if (!rst_ni || drop_next_i) next_q <= '0;
    else if (step && phase_q inside {TakeNext, SqueezeNext}) begin
      next_q <= {word, next_q[SeedWords-1:1]};
    end

    if (!squeezing) {has_half_q, half_q} <= '0;
    else if (step) {has_half_q, half_q} <= {has_half_q ^ wants_half, squeeze_i[31:16]};

    word_o[15:0] <= squeezing ? word[15:0] : '0;
    word_o[31:16] <= squeezing && !wants_half ? word[31:16] : '0;
    s_address_o <= SAddressBits'(count_q);
    s_valid_o <= rst_ni && step && phase_q == SqueezeS;
    ordering_valid_o <= rst_ni && step && phase_q == SqueezeOrdering;
    coefficient_valid_o <= rst_ni && step && phase_q == SqueezeCoefficients;
  end

  always_ff @(posedge clk_i) begin
    if (rst_ni && $past(rst_ni && export_valid_o && !export_ready_i)) begin
      assert (export_valid_o && $stable({export_o, export_last_o}));
    end
    if (rst_ni && $past(rst_ni && absorb_valid_o && !absorb_ready_i)) begin
      assert (absorb_valid_o && $stable({absorb_o, absorb_last_o}));
    end
  end
endmodule
