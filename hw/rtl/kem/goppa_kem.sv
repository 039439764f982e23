// Classic McEliece's key generation, encapsulation and decapsulation for one size, behind AXI4-Lite
// and AXI4-Stream. One command runs at a time, and all share one SHAKE256 core.
// `docs/kem-core.md` has the registers, the packets and the latencies.
//
// No port's timing depends on a secret, apart from the retries that the specification makes public.
// Whether a ciphertext was accepted is known only inside `goppa_session`.
module goppa_kem #(
    // 348864, 460896, 6688128, 6960119 or 8192128.
    parameter int Size            = 348864,
    // 0 leaves key generation out. 1: HEA, 2: SPEA, 3: DPEA.
    parameter int Systemizer      = 3,
    parameter int Encap           = 1,
    parameter int Decap           = 1,
    // The input stream's width, which sets the speed of encapsulation: a power of two from 32 to 256.
    parameter int InputBits       = 256,
    // The systemizer's width and the output stream's: a multiple of 8 from 16 to 256.
    parameter int BlockBits       = 96,
    // Multipliers that find the Goppa polynomial.
    parameter int PolynomialLanes = 22,
    // Coefficients that the decoder's Berlekamp-Massey takes in a cycle.
    parameter int BlockLen        = 8,
    // The decoder searches 2^CosetBits points a cycle: from 1 to 4.
    parameter int CosetBits       = 3,
    // 1 builds in the commands that send out a generated key's seed, or all of it.
    parameter int Export          = 0
) (
    input  logic clk_i,
    // Synchronous. One cycle is enough. It wipes, empties the streams and lifts the lock.
    input  logic rst_ni,
    // The inverse of the status register's busy bit, for an interrupt.
    output logic idle_o,

    input  logic        axil_awvalid_i,
    output logic        axil_awready_o,
    input  logic [ 4:0] axil_awaddr_i,
    input  logic        axil_wvalid_i,
    output logic        axil_wready_o,
    input  logic [31:0] axil_wdata_i,
    input  logic [ 3:0] axil_wstrb_i,
    output logic        axil_bvalid_o,
    input  logic        axil_bready_i,
    output logic [ 1:0] axil_bresp_o,
    input  logic        axil_arvalid_i,
    output logic        axil_arready_o,
    input  logic [ 4:0] axil_araddr_i,
    output logic        axil_rvalid_o,
    input  logic        axil_rready_i,
    output logic [31:0] axil_rdata_o,
    output logic [ 1:0] axil_rresp_o,

    input  logic                   in_tvalid_i,
    output logic                   in_tready_o,
    input  logic [  InputBits-1:0] in_tdata_i,
    input  logic [InputBits/8-1:0] in_tkeep_i,
    input  logic                   in_tlast_i,

    output logic                   out_tvalid_o,
    input  logic                   out_tready_i,
    output logic [  BlockBits-1:0] out_tdata_o,
    output logic [BlockBits/8-1:0] out_tkeep_o,
    output logic                   out_tlast_o,

    // Secret, uniform bits for encapsulation.
    input  logic        entropy_tvalid_i,
    output logic        entropy_tready_o,
    input  logic [15:0] entropy_tdata_i
);
  import goppa_pkg::*;
  import goppa_kem_pkg::*;

  localparam int M = size_m(Size);
  localparam int N = size_n(Size);
  localparam int T = size_t(Size);
  localparam int R = M * T;
  localparam bit HasKeygen = Systemizer != 0;
  localparam bit HasEncap = Encap != 0;
  localparam bit HasDecap = Decap != 0;
  localparam bit HasExport = Export != 0;

  // The decoder reads a byte's worth of the support at a time.
  localparam int KeyLanes = 8;
  localparam int KeyAddressBits = index_bits((HasExport ? 2 ** M : N) + T);
  localparam int SAddressBits = index_bits(ceil_div(N, 32));

  if (M == 0) begin : g_bad_size
    $fatal(1, "Size must be 348864, 460896, 6688128, 6960119 or 8192128");
  end
  if (!(Systemizer inside {[0 : 3]} && Encap inside {0, 1} && Decap inside {0, 1})) begin : g_bad_op
    $fatal(1, "Systemizer must be from 0 to 3, and Encap and Decap 0 or 1");
  end
  if (Export != 0 && (Export != 1 || !HasKeygen)) begin : g_bad_export
    $fatal(1, "Export must be 0, or 1 with key generation");
  end
  if (!HasKeygen && !HasEncap && !HasDecap) begin : g_no_operation
    $fatal(1, "Systemizer, Encap and Decap leave no operation");
  end
  if (!(InputBits inside {32, 64, 128, 256})) begin : g_bad_input
    $fatal(1, "InputBits must be 32, 64, 128 or 256");
  end
  if (BlockBits % 8 != 0 || BlockBits < 16 || BlockBits > 256) begin : g_bad_output
    $fatal(1, "BlockBits must be a multiple of 8 from 16 to 256");
  end
  if (PolynomialLanes < 1 || BlockLen < 1 || !(CosetBits inside {[1 : 4]})) begin : g_bad_lanes
    $fatal(1, "PolynomialLanes and BlockLen must be at least 1, and CosetBits from 1 to 4");
  end

  // The bus.

  operation_t operation;
  faults_t faults;
  resets_t resets;
  logic flagged, start, prepare, forget;
  logic store_idle, keygen_idle, export_idle, encap_idle, decap_idle, session_idle, units_idle;
  logic keygen_retry, encap_retry, key_padding, ciphertext_padding, seed_stuck, samples_stuck;
  logic generating, encapsulating, decapsulating, loading, exporting;

  logic in_valid, key_ready, seed_ready, ciphertext_ready, in_byte_ready;
  logic [InputBits-1:0] in_word;
  logic [7:0] in_byte;

  logic public_valid, public_ready, public_last, out_byte_ready;
  logic [BlockBits-1:0] public_word;
  byte_t exported, result;

  goppa_kem_ports #(
      .Size      (Size),
      .Systemizer(Systemizer),
      .Encap     (Encap),
      .Decap     (Decap),
      .Export    (Export),
      .InputBits (InputBits),
      .BlockBits (BlockBits)
  ) u_ports (
      .*,
      .operation_o   (operation),
      .flagged_o     (flagged),
      .start_o       (start),
      .prepare_o     (prepare),
      .forget_o      (forget),
      .resets_o      (resets),
      .units_idle_i  (units_idle),
      .faults_i      (faults),
      .retry_i       (keygen_retry || encap_retry),
      .valid_o       (in_valid),
      .word_ready_i  (key_ready),
      .word_o        (in_word),
      .byte_ready_i  (in_byte_ready),
      .byte_o        (in_byte),
      .public_valid_i(public_valid),
      .public_ready_o(public_ready),
      .public_i      (public_word),
      .public_last_i (public_last),
      .exported_i    (exported),
      .result_i      (result),
      .byte_ready_o  (out_byte_ready)
  );

  assign units_idle = &{store_idle, keygen_idle, export_idle, encap_idle, decap_idle, session_idle};
  assign faults.padding = key_padding || ciphertext_padding;
  assign faults.entropy_stuck = seed_stuck || samples_stuck;
  assign {generating, encapsulating, decapsulating, loading, exporting} = operation;
  assign in_byte_ready = loading || generating && seed_ready || decapsulating && ciphertext_ready;

  // The hash. Each of its two users drives zeros while it is idle.

  hash_request_t keygen_hash, session_hash, hash;
  logic absorb_ready, squeeze_valid, keygen_clear, session_clear;
  logic [31:0] squeezed;

  assign hash = keygen_hash | session_hash;

  goppa_shake256 u_hash (
      .clk_i,
      .clear_i        (!rst_ni || (generating ? keygen_clear : session_clear)),
      .absorb_valid_i (hash.absorb_valid),
      .absorb_ready_o (absorb_ready),
      .absorb_i       (hash.absorb),
      .absorb_last_i  (hash.absorb_last),
      .squeeze_valid_o(squeeze_valid),
      .squeeze_ready_i(hash.squeeze_ready),
      .squeeze_o      (squeezed)
  );

  // The secret key.

  logic key_write, s_write;
  logic [KeyAddressBits-1:0] key_write_address, keygen_address, export_address, key_read_address;
  logic [index_bits(ceil_div(N + T, KeyLanes))-1:0] decap_address;
  logic [SAddressBits-1:0] s_write_address, session_s_address, export_s_address;
  logic [M-1:0] key_write_data, key_read_data;
  logic [KeyLanes-1:0][M-1:0] key_read_lanes;
  logic [31:0] s_write_data, s_read_data;

  // Each drives zeros while it is idle.
  assign key_read_address = keygen_address | export_address;

  if (HasKeygen || HasDecap) begin : g_store
    goppa_key_store #(
        .M(M),
        .N(N),
        .T(T),
        .WholeOrdering(HasExport),
        .Lanes(KeyLanes)
    ) u_store (
        .clk_i,
        .rst_ni             (rst_ni && !resets.key),
        .idle_o             (store_idle),
        .load_i             (start && loading),
        .byte_valid_i       (in_valid),
        .byte_i             (in_byte),
        .key_write_i        (key_write),
        .key_write_address_i(key_write_address),
        .key_write_data_i   (key_write_data),
        .key_read_address_i (key_read_address),
        .key_read_data_o    (key_read_data),
        .key_read_group_i   (decap_address),
        .key_read_lanes_o   (key_read_lanes),
        .s_write_i          (s_write),
        .s_write_address_i  (s_write_address),
        .s_write_data_i     (s_write_data),
        .s_read_address_i   (session_s_address | export_s_address),
        .s_read_data_o      (s_read_data)
    );
  end else begin : g_no_store
    logic unused;
    assign unused = ^{resets.key, in_byte, key_write, key_write_address, key_write_data, s_write,
        s_write_address, s_write_data, key_read_address, decap_address, session_s_address,
        export_s_address};
    assign store_idle = 1'b1;
    assign {key_read_data, key_read_lanes, s_read_data} = '0;
  end

  // Key generation.

  if (HasKeygen) begin : g_keygen
    logic keygen_rst_n, seed_word_valid, seed_word_ready, unused_done, unused_has_seed;
    logic kept_valid, kept_ready, unused_last;
    logic [31:0] seed_word, kept_word;
    logic [63:0] pivots;

    assign keygen_rst_n = rst_ni && !resets.keygen;

    goppa_seed_input u_seed (
        .clk_i,
        .rst_ni      (keygen_rst_n),
        .stuck_o     (seed_stuck),
        .byte_valid_i(in_valid && generating),
        .byte_ready_o(seed_ready),
        .byte_i      (in_byte),
        .word_valid_o(seed_word_valid),
        .word_ready_i(seed_word_ready),
        .word_o      (seed_word)
    );

    if (HasExport) begin : g_export
      goppa_key_export #(
          .M(M),
          .N(N),
          .T(T)
      ) u_export (
          .clk_i,
          .rst_ni       (keygen_rst_n),
          .idle_o       (export_idle),
          .start_i      (start && exporting),
          .whole_i      (flagged),
          .seed_valid_i (kept_valid),
          .seed_ready_o (kept_ready),
          .seed_i       (kept_word),
          .pivots_i     (pivots),
          .key_address_o(export_address),
          .key_data_i   (key_read_data),
          .s_address_o  (export_s_address),
          .s_data_i     (s_read_data),
          .byte_o       (exported),
          .ready_i      (out_byte_ready)
      );
    end else begin : g_no_export
      logic unused;
      assign unused = ^{kept_valid, kept_word, pivots};
      assign export_idle = 1'b1;
      assign {kept_ready, exported, export_address, export_s_address} = '0;
    end

    goppa_keygen #(
        .M              (M),
        .N              (N),
        .T              (T),
        .Systemizer     (Systemizer),
        .BlockBits      (BlockBits),
        .PolynomialLanes(PolynomialLanes),
        .Movable        (32),
        .WholeOrdering  (HasExport)
    ) u_keygen (
        .clk_i,
        .rst_ni             (keygen_rst_n),
        .idle_o             (keygen_idle),
        .start_i            (start && generating),
        .moves_pivots_i     (flagged),
        .retry_o            (keygen_retry),
        .done_o             (unused_done),
        .seed_valid_i       (seed_word_valid),
        .seed_ready_o       (seed_word_ready),
        .seed_i             (seed_word),
        .has_seed_o         (unused_has_seed),
        .forget_i           (forget),
        .pivots_o           (pivots),
        .export_i           (start && exporting),
        .export_valid_o     (kept_valid),
        .export_ready_i     (kept_ready),
        .export_o           (kept_word),
        .export_last_o      (unused_last),
        .hash_clear_o       (keygen_clear),
        .absorb_valid_o     (keygen_hash.absorb_valid),
        .absorb_ready_i     (absorb_ready),
        .absorb_o           (keygen_hash.absorb),
        .absorb_last_o      (keygen_hash.absorb_last),
        .squeeze_valid_i    (squeeze_valid),
        .squeeze_ready_o    (keygen_hash.squeeze_ready),
        .squeeze_i          (squeezed),
        .key_write_o        (key_write),
        .key_write_address_o(key_write_address),
        .key_write_data_o   (key_write_data),
        .key_read_address_o (keygen_address),
        .key_read_data_i    (key_read_data),
        .s_write_o          (s_write),
        .s_address_o        (s_write_address),
        .s_data_o           (s_write_data),
        .public_valid_o     (public_valid),
        .public_ready_i     (public_ready),
        .public_o           (public_word),
        .public_last_o      (public_last)
    );
  end else begin : g_no_keygen
    logic unused;
    assign unused = ^{resets.keygen, forget, exporting, public_ready, key_read_data};
    assign {keygen_idle, export_idle} = '1;
    assign {keygen_retry, seed_ready, keygen_clear, keygen_hash, keygen_address} = '0;
    assign {exported, export_address, export_s_address} = '0;
    assign {seed_stuck, public_valid, public_word, public_last} = '0;
    assign {key_write, key_write_address, key_write_data} = '0;
    assign {s_write, s_write_address, s_write_data} = '0;
  end

  // Encapsulation and decapsulation.

  logic exchange_rst_n, drawn_valid, decoded_valid, error_ready, syndrome_valid;
  logic verdict_valid, verdict_ready, decoded;
  logic [7:0] drawn_error, decoded_error, syndrome;

  assign exchange_rst_n = rst_ni && !resets.exchange;

  if (HasEncap) begin : g_encap
    logic unused_high_bits;
    assign unused_high_bits = ^entropy_tdata_i[15:M];

    goppa_encap #(
        .M       (M),
        .N       (N),
        .T       (T),
        .WordBits(InputBits)
    ) u_encap (
        .clk_i,
        .rst_ni          (exchange_rst_n),
        .idle_o          (encap_idle),
        .start_i         (start && encapsulating),
        .retry_o         (encap_retry),
        .stuck_o         (samples_stuck),
        .padding_o       (key_padding),
        .blank_o         (faults.blank_key),
        .sample_valid_i  (entropy_tvalid_i),
        .sample_ready_o  (entropy_tready_o),
        .sample_i        (entropy_tdata_i[M-1:0]),
        .key_valid_i     (in_valid),
        .key_ready_o     (key_ready),
        .key_i           (in_word),
        .error_valid_o   (drawn_valid),
        .error_ready_i   (error_ready),
        .error_o         (drawn_error),
        .syndrome_valid_o(syndrome_valid),
        .syndrome_o      (syndrome)
    );
  end else begin : g_no_encap
    logic unused;
    assign unused = ^{entropy_tvalid_i, entropy_tdata_i, in_word, encapsulating};
    assign encap_idle = 1'b1;
    assign {encap_retry, samples_stuck, faults.blank_key, key_padding} = '0;
    assign {entropy_tready_o, key_ready} = '0;
    assign {drawn_valid, drawn_error, syndrome_valid, syndrome} = '0;
  end

  if (HasDecap) begin : g_decap
    goppa_decap #(
        .M        (M),
        .N        (N),
        .T        (T),
        .BlockLen (BlockLen),
        .CosetBits(CosetBits)
    ) u_decap (
        .clk_i,
        .rst_ni            (exchange_rst_n),
        .idle_o            (decap_idle),
        .start_i           (start && decapsulating),
        .prepare_i         (prepare),
        .padding_o         (ciphertext_padding),
        .key_address_o     (decap_address),
        .key_data_i        (key_read_lanes),
        .ciphertext_valid_i(in_valid),
        .ciphertext_ready_o(ciphertext_ready),
        .ciphertext_i      (in_byte),
        .error_valid_o     (decoded_valid),
        .error_ready_i     (error_ready),
        .error_o           (decoded_error),
        .verdict_valid_o   (verdict_valid),
        .verdict_ready_i   (verdict_ready),
        .decoded_o         (decoded)
    );
  end else begin : g_no_decap
    logic unused;
    assign unused = ^{key_read_lanes, prepare, verdict_ready};
    assign decap_idle = 1'b1;
    assign {ciphertext_padding, decap_address, ciphertext_ready} = '0;
    assign {decoded_valid, decoded_error, verdict_valid, decoded} = '0;
  end

  if (HasEncap || HasDecap) begin : g_session
    logic ciphertext_valid, ciphertext_valid_q;
    logic [7:0] ciphertext_q;

    assign ciphertext_valid = syndrome_valid || decapsulating && in_valid && ciphertext_ready;

    always_ff @(posedge clk_i) begin
      ciphertext_valid_q <= exchange_rst_n && ciphertext_valid;
      ciphertext_q <= decapsulating ? in_byte : syndrome;
    end

    goppa_session #(
        .N(N),
        .R(R)
    ) u_session (
        .clk_i,
        .rst_ni            (exchange_rst_n),
        .idle_o            (session_idle),
        .start_i           (start && (encapsulating || decapsulating)),
        .decapsulate_i     (decapsulating),
        .confirm_i         (flagged),
        .error_valid_i     (drawn_valid || decoded_valid),
        .error_ready_o     (error_ready),
        .error_i           (drawn_error | decoded_error),
        .ciphertext_valid_i(ciphertext_valid_q),
        .ciphertext_i      (ciphertext_q),
        .verdict_valid_i   (verdict_valid),
        .verdict_ready_o   (verdict_ready),
        .decoded_i         (decoded),
        .s_address_o       (session_s_address),
        .s_data_i          (s_read_data),
        .hash_clear_o      (session_clear),
        .absorb_valid_o    (session_hash.absorb_valid),
        .absorb_ready_i    (absorb_ready),
        .absorb_o          (session_hash.absorb),
        .absorb_last_o     (session_hash.absorb_last),
        .squeeze_valid_i   (squeeze_valid),
        .squeeze_ready_o   (session_hash.squeeze_ready),
        .squeeze_i         (squeezed),
        .result_valid_o    (result.valid),
        .result_ready_i    (out_byte_ready),
        .result_o          (result.data),
        .result_last_o     (result.last)
    );
  end else begin : g_no_session
    logic unused;
    assign unused = ^{exchange_rst_n, drawn_valid, drawn_error, decoded_valid, decoded_error,
        syndrome_valid, syndrome, verdict_valid, decoded, s_read_data, error_ready, out_byte_ready};
    assign {session_idle, session_clear} = '1;
    assign {error_ready, verdict_ready, session_s_address, session_hash, result} = '0;
  end

  goppa_stream_rule #(
      .Width(BlockBits + BlockBits / 8 + 1)
  ) u_output_rule (
      .clk_i,
      .rst_ni,
      .valid_i(out_tvalid_o),
      .ready_i(out_tready_i),
      .data_i ({out_tlast_o, out_tkeep_o, out_tdata_o})
  );
endmodule
