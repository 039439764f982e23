// One block of the parity-check matrix after another: `Columns` columns, a row a cycle.
// Row i M + u holds bit u of a^i / g(a) for each column's support element a.
//
// The columns lie in lanes of M. A lane is a ring with one multiplier, so in the M cycles that one
// power takes to leave bit by bit, the next is made. The same rings evaluate g by Horner's rule.
// Joined end to end, they are loaded and are passed through one inverter.
//
// Latency: `ready_o` rises about M T + 2 `Columns` cycles after reset, and after a block's last
// row. The first row is at `row_o` 2 cycles after `take_i`.
module goppa_matrix_rows #(
    parameter  int M           = 12,
    parameter  int N           = 3488,
    parameter  int T           = 64,
    parameter  int Columns     = 32,
    localparam int AddressBits = goppa_pkg::index_bits(N + T)
) (
    input logic clk_i,
    input logic rst_ni,
    // During reset, shifts constants through every register.
    input logic scrub_i,

    // The support, then g. A read takes one cycle.
    output logic [AddressBits-1:0] key_address_o,
    input  logic [          M-1:0] key_data_i,

    // Where the next block starts. Columns beyond the last repeat it.
    input  logic [AddressBits-1:0] column_i,
    output logic                   ready_o,
    input  logic                   take_i,
    output logic [    Columns-1:0] row_o
);
  import goppa_pkg::*;

  localparam int Lanes = ceil_div(Columns, M);
  localparam int Places = Lanes * M;
  // From `key_address_o` to `word_q`.
  localparam int ReadCycles = 2;
  localparam int CountBits = index_bits(larger(M * T, Places + inverse_latency(M)));
  localparam int StepBits = index_bits(M);

  typedef enum logic [2:0] {
    Begin,
    Load,
    Evaluate,
    Invert,
    Ready,
    Emit
  } state_e;

  state_e state_q, state_d;
  // Cycles left in this state, and cycles into this turn of the rings.
  logic [CountBits-1:0] count_q;
  logic [ StepBits-1:0] step_q;
  // These reach every bit of the rings, so they are registers.
  logic turns_q, loads_q, moves_points_q, moves_values_q;

  assign ready_o = state_q == Ready;

  always_comb begin
    unique case (state_q)
      Begin: state_d = Load;
      Ready: state_d = take_i ? Emit : Ready;
      Emit: state_d = count_q == 0 ? Begin : Emit;
      default: state_d = count_q == 0 ? state_e'(state_q + 1'b1) : state_q;
    endcase
    if (!rst_ni) state_d = Begin;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    turns_q <= state_d inside {Evaluate, Emit};
    loads_q <= scrub_i || state_d == Load;
    moves_points_q <= scrub_i || state_d inside {Load, Evaluate, Emit};
    moves_values_q <= scrub_i || state_d inside {Load, Evaluate, Invert, Emit};
    count_q <= count_q - 1'b1;
    step_q <= turns_q && step_q != StepBits'(M - 1) ? step_q + 1'b1 : '0;

    unique case (state_q)
      Begin: begin
        count_q <= CountBits'(Places + ReadCycles - 1);
        key_address_o <= column_i;
      end
      Load: begin
        if (count_q == CountBits'(ReadCycles)) key_address_o <= AddressBits'(N + T - 1);
        else if (key_address_o < AddressBits'(N - 1)) key_address_o <= key_address_o + 1'b1;
        if (count_q == 0) count_q <= CountBits'(M * T - 1);
      end
      Evaluate: begin
        if (step_q == StepBits'(M - 1 - ReadCycles)) key_address_o <= key_address_o - 1'b1;
        if (count_q == 0) count_q <= CountBits'(Places + inverse_latency(M) - 1);
      end
      Ready:   count_q <= CountBits'(M * T - 1);
      default: ;
    endcase

    if (!rst_ni) begin
      count_q <= '0;
      key_address_o <= '0;
    end
  end

  logic [Places-1:0][M-1:0] points_q, values_q, points_d, values_d;
  logic [Lanes-1:0][M-1:0] products;
  logic [M-1:0] word_q, inverse;
  logic unused_tag;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    goppa_gf_mul #(
        .M(M)
    ) u_multiply (
        .a_i      (points_q[lane*M]),
        .b_i      (values_q[lane*M]),
        .product_o(products[lane])
    );
  end

  goppa_gf_inverse #(
      .M      (M),
      .Squared(0)
  ) u_invert (
      .clk_i,
      .x_i      (values_q[0]),
      .tag_i    (1'b0),
      .inverse_o(inverse),
      .tag_o    (unused_tag)
  );

  always_comb begin
    points_d = {word_q, points_q[Places-1:1]};
    // Horner's rule starts from g's leading 1.
    values_d = {loads_q ? M'(1) : inverse, values_q[Places-1:1]};
    if (turns_q) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        points_d[lane*M+M-1] = points_q[lane*M];
        values_d[lane*M+M-1] = products[lane] ^ word_q;
      end
    end
  end

  logic [Columns-1:0][M-1:0] powers_q;
  logic [StepBits-1:0] bit_q;

  always_ff @(posedge clk_i) begin
    word_q <= state_q inside {Load, Evaluate} ? key_data_i : '0;
    if (moves_points_q) points_q <= points_d;
    if (moves_values_q) values_q <= values_d;
    if (step_q == 0) powers_q <= values_q[Columns-1:0];
    bit_q <= step_q;
  end

  always_comb for (int j = 0; j < Columns; j++) row_o[j] = powers_q[j][bit_q];
endmodule
