// The monic characteristic polynomial of the shortest recurrence of 2T terms, whose length L must be
// at most T. Berlekamp-Massey without inversions, one coefficient a cycle.
// Latency: 2T + M passes of T + 6 cycles, of which pass k waits for term k. Scrubbing then takes
// four more, as after a reset.
//
// Pass k replaces the connection polynomial c by gamma c + delta p, where p is an earlier c times a
// power of x, and sums the new c's discrepancy at term k. The last M - 1 passes multiply c by
// c_0^2, c_0^4 and so on, which together divide it by c_0. The result is c reversed.
module goppa_shortest_recurrence #(
    parameter  int M          = 12,
    parameter  int T          = 64,
    localparam int DegreeBits = goppa_pkg::index_bits(T)
) (
    input logic clk_i,
    input logic rst_ni,

    // Scrubbed, and waiting for the terms at any pace.
    output logic         idle_o,
    input  logic         term_valid_i,
    input  logic [M-1:0] term_i,

    // The last pass waits for `emit_i`. It gives the coefficients from degree T - 1 down, one a
    // cycle. `result_o` is 0 at other times.
    input  logic                  emit_i,
    output logic                  result_valid_o,
    output logic [DegreeBits-1:0] degree_o,
    output logic [         M-1:0] result_o,

    // Pulses, after the last coefficient. If L < T the result means nothing.
    output logic done_o,
    output logic too_short_o
);
  import goppa_pkg::*;

  localparam int LastStep = T + 4;
  localparam int LastPass = 2 * T + M - 1;
  // Enough to sweep the terms' memory, which has fewer than 4T words.
  localparam int ScrubPasses = 4;
  localparam int StepBits = index_bits(LastStep + 1);
  localparam int PassBits = index_bits(LastPass + 1);
  localparam int PlaceBits = index_bits(T + 1);
  localparam int TermBits = index_bits(2 * T);

  logic scrubbing_q, running_q, pass_ends_q;
  logic [StepBits-1:0] step_q;
  logic [PassBits-1:0] pass_q, received_q;
  logic has_all_terms, is_last_pass, may_run, restarts;

  assign has_all_terms = pass_q >= PassBits'(2 * T);
  assign is_last_pass = pass_q == PassBits'(LastPass);
  assign may_run = scrubbing_q || (is_last_pass ? emit_i : has_all_terms || received_q != pass_q);
  assign done_o = pass_ends_q && is_last_pass;
  assign restarts = !rst_ni || done_o
      || pass_ends_q && scrubbing_q && pass_q == PassBits'(ScrubPasses - 1);
  assign idle_o = !scrubbing_q && received_q == '0;

  always_ff @(posedge clk_i) begin
    running_q <= rst_ni && !pass_ends_q && (running_q || may_run);
    step_q <= rst_ni && running_q && !pass_ends_q ? step_q + 1'b1 : '0;
    pass_ends_q <= rst_ni && step_q == StepBits'(LastStep - 1);

    if (restarts) begin
      scrubbing_q <= !rst_ni || !scrubbing_q;
      pass_q <= '0;
      received_q <= '0;
    end else begin
      if (pass_ends_q) pass_q <= pass_q + 1'b1;
      if (term_valid_i || scrubbing_q) received_q <= received_q + 1'b1;
    end
  end

  // A number is a stage. Coefficient j is fetched by stage 2, and its update is stored from stage 3.
  // Stages that hold no coefficient hold 0.
  logic [3:1] valid_q;
  logic [3:1][PlaceBits-1:0] place_q;
  logic [M-1:0] stored_current, stored_previous, stored_term;
  logic [M-1:0] current_q, previous_q, updated_q, term_q;
  // The next p, which is a stage late and so multiplied by x.
  logic [4:3][M-1:0] kept_q;
  logic [M-1:0] gamma_q, delta_q, discrepancy_q, scale_q;
  logic [M-1:0] scaled, correction, summand, next_scale;
  // Whether this pass makes the recurrence longer, and k - 2L in two's complement.
  logic grows_q, grows;
  logic [TermBits:0] slack_q;
  logic fetching;

  assign fetching = running_q && step_q <= StepBits'(T);

  goppa_ram #(
      .Width(2 * M),
      .Depth(T + 1)
  ) u_polynomials (
      .clk_i,
      .write_i        (valid_q[3]),
      .write_address_i(place_q[3]),
      .write_data_i   ({updated_q, kept_q[4]}),
      .read_address_i (fetching ? PlaceBits'(step_q) : '0),
      .read_data_o    ({stored_current, stored_previous})
  );

  // Where k - j wraps, c_j is 0.
  goppa_ram #(
      .Width(M),
      .Depth(2 ** TermBits)
  ) u_terms (
      .clk_i,
      .write_i        (term_valid_i || scrubbing_q),
      .write_address_i(TermBits'(received_q)),
      .write_data_i   (scrubbing_q ? '0 : term_i),
      .read_address_i (TermBits'(pass_q) - TermBits'(place_q[1])),
      .read_data_o    (stored_term)
  );

  goppa_gf_mul #(
      .M(M)
  ) u_scale (
      .a_i      (gamma_q),
      .b_i      (current_q),
      .product_o(scaled)
  );

  goppa_gf_mul #(
      .M(M)
  ) u_correct (
      .a_i      (delta_q),
      .b_i      (previous_q),
      .product_o(correction)
  );

  goppa_gf_mul #(
      .M(M)
  ) u_discrepancy (
      .a_i      (term_q),
      .b_i      (updated_q),
      .product_o(summand)
  );

  goppa_gf_linear #(
      .M(M)
  ) u_square (
      .x_i    (scale_q),
      .image_o(next_scale)
  );

  assign grows = discrepancy_q != '0 && !slack_q[TermBits];

  always_ff @(posedge clk_i) begin
    valid_q <= rst_ni ? {valid_q[2:1], fetching} : '0;
    place_q <= {place_q[2:1], fetching ? PlaceBits'(step_q) : PlaceBits'(0)};

    // The memory is scrubbed, so c = 1 needs one bit.
    current_q <= stored_current | M'(pass_q == '0 && place_q[1] == '0);
    previous_q <= stored_previous;
    if (scrubbing_q || !valid_q[1]) {current_q, previous_q} <= '0;

    updated_q <= scaled ^ correction;
    kept_q <= {kept_q[3], grows_q ? current_q : previous_q};
    term_q <= stored_term;
    discrepancy_q <= valid_q[3] ? discrepancy_q ^ summand : '0;

    if (scrubbing_q) scale_q <= '0;
    else if (pass_ends_q) scale_q <= next_scale;
    else if (valid_q[3] && place_q[3] == '0 && pass_q == PassBits'(2 * T)) scale_q <= updated_q;

    // These make pass 0 leave c = 1, p = x and gamma = 1.
    if (scrubbing_q) begin
      gamma_q <= M'(1);
      delta_q <= M'(1);
      grows_q <= 1'b1;
      slack_q <= '0;
    end else if (pass_ends_q && has_all_terms) begin
      gamma_q <= next_scale;
      delta_q <= '0;
    end else if (pass_ends_q) begin
      if (grows_q) gamma_q <= delta_q;
      delta_q <= discrepancy_q;
      grows_q <= grows;
      slack_q <= grows ? ~slack_q : slack_q + 1'b1;
    end
  end

  assign result_valid_o = is_last_pass && valid_q[3] && place_q[3] != '0;
  assign degree_o = DegreeBits'(PlaceBits'(T) - place_q[3]);
  assign result_o = result_valid_o ? updated_q : '0;
  assign too_short_o = done_o && slack_q != '0;

  always_ff @(posedge clk_i) begin
    if (rst_ni && term_valid_i) assert (!scrubbing_q && received_q < PassBits'(2 * T));
  end
endmodule
