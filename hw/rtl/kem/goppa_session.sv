// The hashing that encapsulation and decapsulation have in common: the confirmation H(2, e) of the
// `pc` sets, and the shared secret H(1, e, C), or H(0, s, C) for a ciphertext that is rejected.
// Latency: a cycle for each byte of e as it arrives, and then `goppa_shake256`'s for the secret.
//
// e and C are kept in RAM. e and s are both read whatever the verdict, which only chooses between
// their bytes. An encapsulation hashes e while its syndrome is still being computed, and gives out C
// as it hashes that. Each byte is erased as it is hashed.
module goppa_session #(
    parameter  int N            = 3488,
    parameter  int R            = 768,
    localparam int SAddressBits = goppa_pkg::index_bits(goppa_pkg::ceil_div(N, 32))
) (
    input  logic clk_i,
    // Starts a scrub of N / 8 cycles.
    input  logic rst_ni,
    output logic idle_o,
    input  logic start_i,
    // These two hold from the start until the end.
    input  logic decapsulate_i,
    input  logic confirm_i,

    input  logic       error_valid_i,
    output logic       error_ready_o,
    input  logic [7:0] error_i,

    // All of C for a decapsulation, and the syndrome for an encapsulation. Taken at any time.
    input logic       ciphertext_valid_i,
    input logic [7:0] ciphertext_i,

    // For a decapsulation only.
    input  logic verdict_valid_i,
    output logic verdict_ready_o,
    input  logic decoded_i,

    output logic [SAddressBits-1:0] s_address_o,
    input  logic [            31:0] s_data_i,

    output logic        hash_clear_o,
    output logic        absorb_valid_o,
    input  logic        absorb_ready_i,
    output logic [ 7:0] absorb_o,
    output logic        absorb_last_o,
    input  logic        squeeze_valid_i,
    output logic        squeeze_ready_o,
    input  logic [31:0] squeeze_i,

    // C, for an encapsulation, and then the shared secret.
    output logic       result_valid_o,
    input  logic       result_ready_i,
    output logic [7:0] result_o,
    output logic       result_last_o
);
  localparam int HashBytes = 32;
  localparam int ErrorBytes = N / 8;
  localparam int SyndromeBytes = goppa_pkg::ceil_div(R, 8);
  localparam int IndexBits = $clog2(ErrorBytes);
  localparam int CiphertextBits = $clog2(SyndromeBytes + HashBytes);

  if (N % 8 != 0 || 2 ** CiphertextBits > ErrorBytes) begin : g_bad_size
    $fatal(1, "e must be whole bytes, and long enough for its scrub to cover C");
  end

  typedef enum logic [3:0] {
    Scrub,
    Idle,
    ConfirmationPrefix,
    TakeError,
    Confirmation,
    Verdict,
    SecretPrefix,
    HashError,
    HashCiphertext,
    Secret
  } state_e;

  state_e state_q, successor;
  // The byte that the RAMs show, and whether it is this state's last.
  logic [IndexBits-1:0] index_q, ahead, last_but_one;
  logic is_last_q, step;
  // Whether all of `ciphertext_i` has come.
  logic complete_q;
  logic accepted_q, message_valid, message_ready, is_output_free, has_squeezed;
  logic [7:0] message, stored_error, stored_ciphertext, squeezed;

  assign ahead = is_last_q ? '0 : index_q + 1'b1;
  assign is_output_free = decapsulate_i || result_ready_i;
  // The hash's ready moves its whole state, so it comes from a register, after the word is used.
  assign has_squeezed = squeeze_valid_i && !squeeze_ready_o;

  always_comb begin
    message_valid = 1'b0;
    message = stored_ciphertext;
    last_but_one = IndexBits'(ErrorBytes - 2);
    unique case (state_q)
      Idle: begin
        step = start_i;
        successor = confirm_i ? ConfirmationPrefix : TakeError;
      end
      ConfirmationPrefix: begin
        {message_valid, message} = {1'b1, 8'd2};
        step = message_ready;
        successor = TakeError;
      end
      TakeError: begin
        {message_valid, message} = {error_valid_i && confirm_i, error_i};
        step = error_valid_i && message_ready;
        successor = confirm_i ? Confirmation : Verdict;
      end
      Confirmation: begin
        // An encapsulation shares the RAM's write port with the syndrome.
        step = has_squeezed && (decapsulate_i ? complete_q : !ciphertext_valid_i);
        last_but_one = IndexBits'(SyndromeBytes + HashBytes - 2);
        successor = Verdict;
      end
      Verdict: begin
        step = verdict_valid_i || !decapsulate_i;
        successor = SecretPrefix;
      end
      SecretPrefix: begin
        {message_valid, message} = {1'b1, 8'(accepted_q)};
        step = message_ready;
        successor = HashError;
      end
      HashError: begin
        {message_valid, message} = {1'b1, accepted_q ? stored_error : s_data_i[8*index_q[1:0]+:8]};
        step = message_ready;
        successor = HashCiphertext;
      end
      HashCiphertext: begin
        message_valid = complete_q && is_output_free;
        step = message_valid && message_ready;
        last_but_one = IndexBits'(confirm_i ? SyndromeBytes + HashBytes - 2 : SyndromeBytes - 2);
        successor = Secret;
      end
      Secret: begin
        step = has_squeezed && result_ready_i;
        last_but_one = IndexBits'(HashBytes - 2);
        successor = Idle;
      end
      default: begin
        step = 1'b1;
        successor = Idle;
      end
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q <= Scrub;
      index_q <= '0;
      is_last_q <= 1'b0;
      hash_clear_o <= 1'b1;
    end else if (step) begin
      if (is_last_q) state_q <= successor;
      index_q <= is_last_q && state_q == TakeError && confirm_i ? IndexBits'(SyndromeBytes) : ahead;
      is_last_q <= is_last_q ? successor inside {Idle, ConfirmationPrefix, Verdict, SecretPrefix} :
          index_q == last_but_one;
      if (is_last_q) hash_clear_o <= successor inside {Idle, Verdict};
    end
  end

  assign idle_o = state_q == Idle;
  assign error_ready_o = state_q == TakeError && message_ready;
  assign verdict_ready_o = state_q == Verdict;

  goppa_stream_buffer #(
      .Width(9)
  ) u_message (
      .clk_i,
      .rst_ni,
      .valid_i(message_valid),
      .ready_o(message_ready),
      .data_i ({is_last_q && state_q inside {TakeError, HashCiphertext}, message}),
      .valid_o(absorb_valid_o),
      .ready_i(absorb_ready_i),
      .data_o ({absorb_last_o, absorb_o})
  );

  // The hash's output, by bytes. `difference_q` gathers where the two confirmations differ.
  logic confirming, squeezing;
  logic [1:0] lane_q;
  logic [7:0] difference_q;

  assign confirming = state_q == Confirmation && step;
  assign squeezing  = confirming || state_q == Secret && step;
  assign squeezed   = squeeze_i[8*lane_q+:8];

  always_ff @(posedge clk_i) begin
    squeeze_ready_o <= rst_ni && squeezing && &lane_q;
    if (!rst_ni || idle_o) begin
      {lane_q, difference_q, accepted_q} <= '0;
    end else begin
      if (squeezing) lane_q <= lane_q + 1'b1;
      if (confirming) difference_q <= difference_q | squeezed ^ stored_ciphertext;
      if (verdict_ready_o) accepted_q <= !decapsulate_i || decoded_i && difference_q == '0;
    end
  end

  assign result_valid_o = state_q == Secret ? has_squeezed :
      state_q == HashCiphertext && !decapsulate_i && complete_q && message_ready;
  assign result_o = state_q == Secret ? squeezed : stored_ciphertext;
  assign result_last_o = is_last_q;

  logic [CiphertextBits-1:0] received_q, last_received;

  assign last_received = CiphertextBits'(
      decapsulate_i && confirm_i ? SyndromeBytes + HashBytes - 1 : SyndromeBytes - 1);

  always_ff @(posedge clk_i) begin
    if (!rst_ni || idle_o) begin
      {received_q, complete_q} <= '0;
    end else if (ciphertext_valid_i) begin
      received_q <= received_q + 1'b1;
      complete_q <= received_q == last_received;
    end
  end

  // The RAMs are read a step ahead. Each address knows only the steps of its own states.
  logic [IndexBits-1:0] error_address;
  logic [CiphertextBits-1:0] ciphertext_address;
  logic reads_on;

  assign error_address = state_q != HashError ? '0 : message_ready ? ahead : index_q;
  assign s_address_o = error_address[IndexBits-1:2];
  assign reads_on = state_q == Confirmation ? has_squeezed : is_output_free && message_ready;
  assign ciphertext_address = !(state_q inside {Confirmation, HashCiphertext}) ? '0 :
      CiphertextBits'(complete_q && reads_on ? ahead : index_q);

  goppa_ram #(
      .Width(8),
      .Depth(ErrorBytes)
  ) u_error (
      .clk_i,
      .write_i        (step && state_q inside {Scrub, TakeError, HashError}),
      .write_address_i(index_q),
      .write_data_i   (state_q == TakeError ? error_i : '0),
      .read_address_i (error_address),
      .read_data_o    (stored_error)
  );

  logic appending, erasing;

  assign appending = confirming && !decapsulate_i;
  assign erasing   = step && state_q inside {Scrub, HashCiphertext};

  goppa_ram #(
      .Width(8),
      .Depth(2 ** CiphertextBits)
  ) u_ciphertext (
      .clk_i,
      .write_i        (ciphertext_valid_i || appending || erasing),
      .write_address_i(ciphertext_valid_i ? received_q : index_q[CiphertextBits-1:0]),
      .write_data_i   (ciphertext_valid_i ? ciphertext_i : state_q == Confirmation ? squeezed : '0),
      .read_address_i (ciphertext_address),
      .read_data_o    (stored_ciphertext)
  );
endmodule
