// The constant coefficients of b^0 to b^(2T-1), for an element b of GF(2^M)[y] / F(y).
// Latency: a term every T C cycles, where C = ceil(T / Lanes). Scrubbing then takes 2T, as after a
// reset.
//
// A power x becomes x b by Horner's rule: T rounds of sum = y sum + b_j x, from j = T - 1 down. x and
// the sum each circle in a ring of C chunks, lowest first, and a round turns both rings once. Lanes
// beyond degree T - 1 hold values that only move up and out.
module goppa_power_sequence #(
    parameter int M     = 12,
    parameter int T     = 64,
    parameter int Lanes = 16
) (
    input logic clk_i,
    input logic rst_ni,

    // Scrubbed, and waiting for b's T coefficients, lowest first, at any pace.
    output logic         idle_o,
    input  logic         element_valid_i,
    input  logic [M-1:0] element_i,

    output logic         term_valid_o,
    output logic [M-1:0] term_o
);
  import goppa_pkg::*;

  // The degrees below T at which F has a 1, or 0 if no F is known. The short ones serve tests: they
  // are irreducible over GF(2), and stay so where T and M are coprime.
  function automatic int modulus_ones();
    if (M == 12 && T == 64) return 1 << 3 | 1 << 1;
    if (M == 13 && T == 96) return 1 << 10 | 1 << 9 | 1 << 6 | 1;
    if (M == 13 && T == 119) return 1 << 8 | 1;
    if (M == 13 && T == 128) return 1 << 7 | 1 << 2 | 1 << 1 | 1;
    if (T == 4 && M % 2 != 0 || (T == 3 || T == 7) && M % T != 0) return 1 << 1 | 1;
    if (T == 5 && M % T != 0) return 1 << 2 | 1;
    return 0;
  endfunction

  localparam int Ones = modulus_ones();
  // Where F's constant coefficient is not 1, it is z.
  localparam element_t Constant = Ones % 2 == 1 ? 16'd1 : 16'd2;
  localparam int Chunks = ceil_div(T, Lanes);
  localparam int ChunkBits = index_bits(Chunks);
  localparam int RoundBits = index_bits(T);
  localparam int PowerBits = index_bits(2 * T);

  if (Ones == 0) begin : g_bad_degree
    $fatal(1, "no F(y) is known for this M and T");
  end
  if (Lanes < 1 || Lanes > T) begin : g_bad_lanes
    $fatal(1, "Lanes must be from 1 to T");
  end

  typedef enum logic [1:0] {
    Scrub,
    Load,
    Multiply
  } phase_e;

  phase_e phase_q;
  logic [ChunkBits-1:0] chunk_q;
  logic [RoundBits-1:0] round_q;
  logic [PowerBits-1:0] power_q;
  logic is_last_chunk, is_last_round, round_ends, phase_ends;

  assign is_last_chunk = chunk_q == ChunkBits'(Chunks - 1);
  assign is_last_round = round_q == RoundBits'(T - 1);
  assign round_ends = phase_q == Multiply ? is_last_chunk : phase_q != Load || element_valid_i;
  assign phase_ends = round_ends && is_last_round
      && power_q == PowerBits'(phase_q == Multiply ? 2 * T - 1 : phase_q == Load ? 0 : 1);
  assign idle_o = phase_q == Load && round_q == '0;

  always_ff @(posedge clk_i) begin
    chunk_q <= rst_ni && phase_q == Multiply && !is_last_chunk ? chunk_q + 1'b1 : '0;

    // Loading ends in the last round, which is all that b^0 needs.
    if (!rst_ni) round_q <= '0;
    else if (round_ends && !is_last_round) round_q <= round_q + 1'b1;
    else if (round_ends && phase_q != Load) round_q <= '0;

    if (!rst_ni || phase_ends) power_q <= '0;
    else if (round_ends && is_last_round) power_q <= power_q + 1'b1;

    if (!rst_ni) phase_q <= Scrub;
    else if (phase_ends) phase_q <= phase_q == Scrub ? Load : phase_q == Load ? Multiply : Scrub;
  end

  // The lanes run two cycles behind the counters, which is how long b_j takes to reach them.
  typedef struct packed {
    logic accumulates;
    logic completes;
    logic adds_one;
    logic is_last_chunk;
    logic [ChunkBits-1:0] chunk;
  } control_t;

  control_t early_q, control_q;
  logic [M-1:0] stored, factor_q;

  goppa_ram #(
      .Width(M),
      .Depth(T)
  ) u_element (
      .clk_i,
      .write_i        (phase_q != Multiply && round_ends),
      .write_address_i(round_q),
      .write_data_i   (phase_q == Load ? element_i : '0),
      .read_address_i (RoundBits'(T - 1) - round_q),
      .read_data_o    (stored)
  );

  always_ff @(posedge clk_i) begin
    early_q <= '{
        accumulates: phase_q == Multiply && !is_last_round,
        completes: phase_q == Multiply && is_last_round,
        adds_one: phase_q == Multiply && power_q == '0 && chunk_q == '0,
        is_last_chunk: is_last_chunk,
        chunk: chunk_q
    };
    control_q <= early_q;
    if (!rst_ni) {early_q, control_q} <= '0;
    factor_q <= stored;
  end

  logic [Lanes-1:0][M-1:0] power, old_sum, sum;
  // What y moves out of the chunk before, and out of the whole sum.
  logic [M-1:0] carry_q, overflow_q, scaled_overflow;

  goppa_gf_linear #(
      .M  (M),
      .Map(scaling_map(M, Constant))
  ) u_constant (
      .x_i    (overflow_q),
      .image_o(scaled_overflow)
  );

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic [M-1:0] multiplied, shifted, reduction;

    goppa_gf_mul #(
        .M(M)
    ) u_multiply (
        .a_i      (factor_q),
        .b_i      (power[lane]),
        .product_o(multiplied)
    );

    always_comb begin
      reduction = '0;
      for (int degree = lane; degree < $clog2(Ones + 1); degree += Lanes) begin
        if (control_q.chunk == ChunkBits'(degree / Lanes)) begin
          if (degree == 0) reduction = scaled_overflow | M'(control_q.adds_one);
          else if (Ones[degree]) reduction = overflow_q;
        end
      end
    end

    assign shifted   = lane == 0 ? carry_q : old_sum[larger(lane-1, 0)];
    assign sum[lane] = multiplied ^ shifted ^ reduction;
  end

  goppa_delay #(
      .Width (Lanes * M),
      .Cycles(Chunks)
  ) u_sum (
      .clk_i,
      .data_i(control_q.accumulates ? sum : '0),
      .data_o(old_sum)
  );

  goppa_delay #(
      .Width (Lanes * M),
      .Cycles(Chunks)
  ) u_power (
      .clk_i,
      .data_i(control_q.completes ? sum : control_q.accumulates ? power : '0),
      .data_o(power)
  );

  always_ff @(posedge clk_i) begin
    carry_q <= control_q.is_last_chunk ? '0 : old_sum[Lanes-1];
    if (control_q.is_last_chunk) overflow_q <= control_q.accumulates ? sum[(T-1)%Lanes] : '0;
    if (!rst_ni) overflow_q <= '0;

    term_valid_o <= rst_ni && control_q.completes && control_q.chunk == '0;
    term_o <= control_q.completes ? sum[0] : '0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_ni && element_valid_i) assert (phase_q == Load);
  end
endmodule
