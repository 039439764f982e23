// Decapsulation without its hashing: the fast `goppa_decoder` between streams of bytes.
// Latency: the decoder's, and 1 cycle.
module goppa_decap #(
    parameter  int M           = 12,
    parameter  int N           = 3488,
    parameter  int T           = 64,
    parameter  int BlockLen    = 8,
    parameter  int CosetBits   = 3,
    localparam int AddressBits = goppa_pkg::index_bits(goppa_pkg::ceil_div(N + T, 8))
) (
    input  logic clk_i,
    // Starts a scrub.
    input  logic rst_ni,
    output logic idle_o,
    input  logic start_i,
    // A pulse while idle, after each change of key and after a reset.
    input  logic prepare_i,
    // The ciphertext has padding bits set. Only a reset goes on.
    output logic padding_o,

    output logic [AddressBits-1:0] key_address_o,
    input logic [7:0][M-1:0] key_data_i,

    // Bytes after the syndrome's are taken and ignored.
    input  logic       ciphertext_valid_i,
    output logic       ciphertext_ready_o,
    input  logic [7:0] ciphertext_i,

    // Garbage, unless the verdict says that the ciphertext decoded.
    output logic       error_valid_o,
    input  logic       error_ready_i,
    output logic [7:0] error_o,

    output logic verdict_valid_o,
    input  logic verdict_ready_i,
    output logic decoded_o
);
  localparam int SyndromeBytes = goppa_pkg::ceil_div(M * T, 8);
  localparam int LastBits = M * T - 8 * (SyndromeBytes - 1);
  localparam int CountBits = $clog2(SyndromeBytes + 1);

  if (N % 8 != 0) begin : g_bad_length
    $fatal(1, "N must be a multiple of 8");
  end

  // A byte of the syndrome, and a mask of its bits that are still to go.
  logic [7:0] syndrome_q, pending_q;
  logic [CountBits-1:0] bytes_left_q;
  logic syndrome_ready, is_wanted_q, is_last;

  assign is_last = bytes_left_q == CountBits'(1);
  assign ciphertext_ready_o = !pending_q[0] || !pending_q[1] && syndrome_ready;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {syndrome_q, pending_q, bytes_left_q, is_wanted_q, padding_o} <= '0;
    end else if (start_i) begin
      bytes_left_q <= CountBits'(SyndromeBytes);
      is_wanted_q  <= 1'b1;
    end else if (ciphertext_valid_i && ciphertext_ready_o && is_wanted_q) begin
      syndrome_q <= ciphertext_i;
      pending_q <= is_last ? 8'hff >> 8 - LastBits : 8'hff;
      bytes_left_q <= bytes_left_q - 1'b1;
      is_wanted_q <= !is_last;
      padding_o <= is_last && ciphertext_i >> LastBits != '0;
    end else if (syndrome_ready) begin
      syndrome_q <= syndrome_q >> 1;
      pending_q  <= pending_q >> 1;
    end
  end

  logic unused_last;

  goppa_decoder #(
      .M        (M),
      .N        (N),
      .T        (T),
      .Fast     (1),
      .BlockLen (BlockLen),
      .CosetBits(CosetBits),
      .Lanes    (8)
  ) u_decoder (
      .clk_i,
      .rst_ni,
      .idle_o,
      .prepare_i,
      .key_address_o,
      .key_data_i,
      .syndrome_valid_i(pending_q[0]),
      .syndrome_ready_o(syndrome_ready),
      .syndrome_i      (syndrome_q[0]),
      .error_valid_o,
      .error_ready_i,
      .error_o,
      .error_last_o    (unused_last),
      .verdict_valid_o,
      .verdict_ready_i,
      .decoded_o
  );
endmodule
