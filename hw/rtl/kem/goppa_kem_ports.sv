// All of `goppa_kem` that faces the bus: the registers, the commands and both streams.
// `hw/formal/goppa_ports_rules.sv` proves its handshakes, its wipe and its lock.
module goppa_kem_ports
  import goppa_pkg::*;
  import goppa_kem_pkg::*;
  import goppa_map_pkg::*;
#(
    parameter int Size       = 348864,
    parameter int Systemizer = 3,
    parameter int Encap      = 1,
    parameter int Decap      = 1,
    parameter int Export     = 0,
    parameter int InputBits  = 256,
    parameter int BlockBits  = 96
) (
    input  logic clk_i,
    input  logic rst_ni,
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

    // As in `goppa_kem_control`.
    output operation_t operation_o,
    output logic       flagged_o,
    output logic       start_o,
    output logic       prepare_o,
    output logic       forget_o,
    output resets_t    resets_o,
    input  logic       units_idle_i,
    input  faults_t    faults_i,
    input  logic       retry_i,

    // As in `goppa_kem_input`.
    output logic                 valid_o,
    input  logic                 word_ready_i,
    output logic [InputBits-1:0] word_o,
    input  logic                 byte_ready_i,
    output logic [          7:0] byte_o,

    input  logic                 public_valid_i,
    output logic                 public_ready_o,
    input  logic [BlockBits-1:0] public_i,
    input  logic                 public_last_i,

    // The first is heard only during an export, and the second at all other times.
    input  byte_t exported_i,
    input  byte_t result_i,
    output logic  byte_ready_o
);
  localparam int N = size_n(Size);
  localparam int T = size_t(Size);
  localparam int R = size_m(Size) * T;
  localparam int SeedBytes = 32;
  localparam int ConfirmationBytes = 32;
  localparam int SyndromeBytes = ceil_div(R, 8);
  localparam int PublicKeyBytes = R * ceil_div(N - R, 8);
  localparam int ExpandedKeyBytes = 2 * (N + T) + N / 8;
  localparam int LengthBits = index_bits(PublicKeyBytes);

  localparam logic [31:0] Operations = in_field(
      FeatureSystemizer, Systemizer
  ) | in_field(
      FeatureEncap, Encap
  ) | in_field(
      FeatureDecap, Decap
  ) | in_field(
      FeatureExport, Export
  );
  localparam logic [31:0] Widths = in_field(
      FeatureInputBytes, InputBits / 8
  ) | in_field(
      FeatureOutputBytes, BlockBits / 8
  );

  command_e command;
  logic command_valid, command_flagged, wipe;
  logic input_idle, input_cut, is_short, is_long, output_idle, output_cut;
  logic [31:0] status, cuts, packet_faults, unit_faults;
  logic [7:0] retries;

  assign idle_o = (status & StatusBusy) == '0;
  assign cuts = flag_if(input_cut, StatusInputCut) | flag_if(output_cut, StatusOutputCut);
  assign packet_faults = flag_if(is_short, ErrorShortInput) | flag_if(is_long, ErrorLongInput);

  always_comb begin
    unit_faults = flag_if(faults_i.padding, ErrorPadding);
    unit_faults |= flag_if(faults_i.entropy_stuck, ErrorEntropyStuck);
    unit_faults |= flag_if(faults_i.blank_key, ErrorBlankKey);
  end

  goppa_kem_registers #(
      .Size    (Size),
      .Features(Operations | Widths)
  ) u_registers (
      .*,
      .command_valid_o(command_valid),
      .command_o      (command),
      .flagged_o      (command_flagged),
      .status_i       (status | cuts),
      .retries_i      (retries)
  );

  goppa_kem_control #(
      .HasKeygen(Systemizer != 0),
      .HasEncap (Encap != 0),
      .HasDecap (Decap != 0),
      .HasExport(Export != 0)
  ) u_control (
      .*,
      .command_valid_i(command_valid),
      .command_i      (command),
      .flagged_i      (command_flagged),
      .units_idle_i   (units_idle_i && input_idle && output_idle),
      .faults_i       (packet_faults | unit_faults),
      .wipe_o         (wipe),
      .status_o       (status),
      .retries_o      (retries)
  );

  logic [LengthBits-1:0] last_byte;

  always_comb begin
    case (1'b1)
      operation_o.encapsulates: last_byte = LengthBits'(PublicKeyBytes - 1);
      operation_o.loads: last_byte = LengthBits'(ExpandedKeyBytes - 1);
      operation_o.generates: last_byte = LengthBits'(SeedBytes - 1);
      default: last_byte = LengthBits'(SyndromeBytes + (flagged_o ? ConfirmationBytes : 0) - 1);
    endcase
  end

  goppa_kem_input #(
      .WordBits  (InputBits),
      .LengthBits(LengthBits)
  ) u_input (
      .*,
      .idle_o     (input_idle),
      .wipe_i     (wipe),
      .cut_o      (input_cut),
      .start_i    (start_o && !operation_o.exports),
      .last_byte_i(last_byte),
      .discard_i  (resets_o.exchange),
      .short_o    (is_short),
      .long_o     (is_long),
      .tvalid_i   (in_tvalid_i),
      .tready_o   (in_tready_o),
      .tdata_i    (in_tdata_i),
      .tkeep_i    (in_tkeep_i),
      .tlast_i    (in_tlast_i)
  );

  byte_t outgoing;

  assign outgoing = operation_o.exports ? exported_i : result_i;

  goppa_kem_output #(
      .WordBits(BlockBits)
  ) u_output (
      .clk_i,
      .rst_ni,
      .idle_o      (output_idle),
      .wipe_i      (wipe),
      .cut_o       (output_cut),
      .word_valid_i(public_valid_i),
      .word_ready_o(public_ready_o),
      .word_i      (public_i),
      .word_last_i (public_last_i),
      .byte_valid_i(outgoing.valid),
      .byte_ready_o,
      .byte_i      (outgoing.data),
      .byte_last_i (outgoing.last),
      .tvalid_o    (out_tvalid_o),
      .tready_i    (out_tready_i),
      .tdata_o     (out_tdata_o),
      .tkeep_o     (out_tkeep_o),
      .tlast_o     (out_tlast_o)
  );
endmodule
