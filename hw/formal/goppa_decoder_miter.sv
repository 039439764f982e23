// Two decoders with the same handshakes, and any two keys and syndromes.
// `differs_o` tells whether their control has parted. It is proved never to rise.
module goppa_decoder_miter #(
    parameter  int M         = 4,
    parameter  int N         = 12,
    parameter  int T         = 2,
    parameter  bit Fast      = 0,
    // Plants a leak, a pause after each error bit that is 1, which the proof must find.
    parameter  bit Leak      = 0,
    localparam int Lanes     = Fast ? 2 : 1,
    localparam int CosetBits = Fast ? 1 : 0
) (
    input logic clk_i,
    // All ones resets. That is rare at random, so a random search gets to the end of a decoding.
    input logic [7:0] reset_i,
    input logic prepare_i,
    input logic syndrome_valid_i,
    input logic error_ready_i,
    input logic verdict_ready_i,

    // New in every cycle, which covers every content of the key memory.
    input logic [1:0][Lanes*M-1:0] key_data_i,
    input logic [1:0][  Lanes-1:0] syndrome_i,

    output logic differs_o
);
  localparam int AddressBits = goppa_pkg::index_bits(goppa_pkg::ceil_div(N + T, Lanes));

  typedef struct packed {
    logic idle;
    logic [AddressBits-1:0] key_address;
    logic syndrome_ready;
    logic error_valid;
    logic error_last;
    logic verdict_valid;
    logic [$bits(goppa_decoder_pkg::phase_e)-1:0] phase;
  } control_t;

  control_t [1:0] control;

  for (genvar copy = 0; copy < 2; copy++) begin : g_copy
    logic [Lanes-1:0] error;
    logic pause_q, unused_decoded;

    goppa_decoder #(
        .M           (M),
        .N           (N),
        .T           (T),
        .Fast        (Fast),
        .BlockLen    (2),
        .CosetBits   (CosetBits),
        .Lanes       (Lanes),
        .SyndromeBits(Lanes)
    ) u_decoder (
        .clk_i,
        .rst_ni          (reset_i != '1),
        .idle_o          (control[copy].idle),
        .prepare_i,
        .key_address_o   (control[copy].key_address),
        .key_data_i      (key_data_i[copy]),
        .syndrome_valid_i,
        .syndrome_ready_o(control[copy].syndrome_ready),
        .syndrome_i      (syndrome_i[copy]),
        .error_valid_o   (control[copy].error_valid),
        .error_ready_i   (error_ready_i && !pause_q),
        .error_o         (error),
        .error_last_o    (control[copy].error_last),
        .verdict_valid_o (control[copy].verdict_valid),
        .verdict_ready_i,
        .decoded_o       (unused_decoded)
    );

    assign control[copy].phase = u_decoder.phase;
    always_ff @(posedge clk_i) pause_q <= Leak && !pause_q && error != 0;
  end

  assign differs_o = control[0] != control[1];
endmodule
