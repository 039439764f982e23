// The reference system: a VexRiscv, 2 MiB of RAM, a DMA engine and the core for 348864.
// `firmware/system.h` has the memory map.
//
// A host loads the RAM during reset, and may use it again while the firmware is calling.
module goppa_system #(
    // 0 leaves the core out, which makes software much faster to simulate.
    parameter  int HasCore     = 1,
    localparam int AddressBits = 21
) (
    input logic clk_i,
    input logic rst_ni,

    // Secret, uniform bits, for the core and for the CPU.
    input  logic        entropy_tvalid_i,
    output logic        entropy_tready_o,
    input  logic [15:0] entropy_tdata_i,

    // The CPU has written `message_o` to the host's register, and waits for a pulse of `resume_i`.
    output logic        calling_o,
    output logic [31:0] message_o,
    input  logic        resume_i,

    input  logic [AddressBits-1:0] host_address_i,
    input  logic [            3:0] host_write_i,
    input  logic [           31:0] host_data_i,
    output logic [           31:0] host_data_o
);
  localparam int BlockBits = 96;

  // The CPU's two Wishbone buses. Addresses count words.

  logic fetching, fetch_strobe, fetched_q, accessing, access_strobe, is_write, answered;
  logic [29:0] fetch_address, address;
  logic [3:0] strobes;
  logic [31:0] written, answer, loaded, alarm_q;
  logic core_idle, received_q;

  /* verilator lint_off PINMISSING */
  VexRiscv u_cpu (
      .clk                   (clk_i),
      .reset                 (!rst_ni),
      .externalResetVector   (32'b0),
      .timerInterrupt        (alarm_q == '0),
      .softwareInterrupt     (1'b0),
      .externalInterruptArray(32'({received_q, core_idle})),
      .iBusWishbone_CYC      (fetching),
      .iBusWishbone_STB      (fetch_strobe),
      .iBusWishbone_ACK      (fetched_q),
      .iBusWishbone_ADR      (fetch_address),
      .iBusWishbone_DAT_MISO (loaded),
      .iBusWishbone_ERR      (1'b0),
      .dBusWishbone_CYC      (accessing),
      .dBusWishbone_STB      (access_strobe),
      .dBusWishbone_ACK      (answered),
      .dBusWishbone_WE       (is_write),
      .dBusWishbone_ADR      (address),
      .dBusWishbone_DAT_MISO (answer),
      .dBusWishbone_DAT_MOSI (written),
      .dBusWishbone_SEL      (strobes),
      .dBusWishbone_ERR      (1'b0)
  );
  /* verilator lint_on PINMISSING */

  typedef enum logic [1:0] {
    Core,
    Dma,
    Miscellany,
    Memory
  } target_e;

  typedef enum logic [2:0] {
    Ticks,
    Alarm,
    Acknowledge,
    Entropy,
    Host
  } miscellany_e;

  target_e target;
  miscellany_e register;
  logic asks, uses_memory, uses_miscellany, draws, done_q, core_answers, unused_address_bits;
  logic [31:0] ticks_q, register_q, core_answer;

  assign target = address[29] ? target_e'(address[4:3]) : Memory;
  assign register = miscellany_e'(address[2:0]);
  assign unused_address_bits = ^{address[28:AddressBits-2], fetch_address[29:AddressBits-2]};
  assign asks = rst_ni && accessing && access_strobe && !done_q;
  assign uses_memory = asks && target == Memory;
  assign uses_miscellany = asks && target == Miscellany;
  assign draws = uses_miscellany && register == Entropy;
  assign calling_o = uses_miscellany && register == Host;
  assign message_o = written;
  assign answered = done_q || core_answers;
  assign answer = target == Memory ? loaded : target == Core ? core_answer : register_q;

  logic receiving, received, failed, core_draws;

  assign entropy_tready_o = core_draws || draws;

  always_ff @(posedge clk_i) begin
    fetched_q <= rst_ni && fetching && fetch_strobe && !fetched_q && !uses_memory;
    // No sample goes to both the CPU and the core.
    if (draws) done_q <= entropy_tvalid_i && !core_draws;
    else done_q <= calling_o ? resume_i : asks && target != Core;

    if (target == Dma) register_q <= 32'({failed, receiving});
    else register_q <= draws ? 32'(entropy_tdata_i) : ticks_q;

    ticks_q <= ticks_q + 1'b1;
    alarm_q <= uses_miscellany && register == Alarm ? written : alarm_q - 32'(alarm_q != '0);
    received_q <= received || received_q && !(uses_miscellany && register == Acknowledge);
    if (!rst_ni) {ticks_q, alarm_q, received_q} <= '0;
  end

  logic [AddressBits-1:0] cpu_address, dma_address;
  logic [3:0] dma_write;
  logic [31:0] dma_data;
  logic is_hosts;

  assign is_hosts = !rst_ni || calling_o;
  assign cpu_address = AddressBits'({uses_memory ? address : fetch_address, 2'b00});

  goppa_system_memory #(
      .AddressBits(AddressBits)
  ) u_memory (
      .clk_i,
      .address_i({is_hosts ? host_address_i : dma_address, cpu_address}),
      .write_i  ({is_hosts ? host_write_i : dma_write, uses_memory && is_write ? strobes : 4'b0}),
      .data_i   ({is_hosts ? host_data_i : dma_data, written}),
      .data_o   ({host_data_o, loaded})
  );

  if (HasCore != 0) begin : g_core
    logic in_valid, in_ready, in_last, out_valid, out_ready, out_last;
    logic [31:0] in_data;
    logic [3:0] in_keep;
    logic [BlockBits-1:0] out_data;
    logic [BlockBits/8-1:0] out_keep;

    goppa_system_dma #(
        .AddressBits(AddressBits),
        .BeatBits   (BlockBits)
    ) u_dma (
        .clk_i,
        .rst_ni,
        .write_i         (asks && target == Dma && is_write),
        .register_i      (address[2:0]),
        .value_i         (AddressBits'(written)),
        .receiving_o     (receiving),
        .received_o      (received),
        .failed_o        (failed),
        .memory_address_o(dma_address),
        .memory_write_o  (dma_write),
        .memory_data_o   (dma_data),
        .memory_data_i   (host_data_o),
        .send_tvalid_o   (in_valid),
        .send_tready_i   (in_ready),
        .send_tdata_o    (in_data),
        .send_tkeep_o    (in_keep),
        .send_tlast_o    (in_last),
        .receive_tvalid_i(out_valid),
        .receive_tready_o(out_ready),
        .receive_tdata_i (out_data),
        .receive_tkeep_i (out_keep),
        .receive_tlast_i (out_last)
    );

    // From Wishbone to AXI4-Lite. The core takes a write's address and data together.
    logic offers, write_answered, read_answered;
    logic unused_awready, unused_wready, unused_arready;
    logic [1:0] unused_bresp, unused_rresp;

    assign core_answers = write_answered || read_answered;
    assign offers = asks && target == Core && !core_answers;

    goppa_kem #(
        .Size     (348864),
        .InputBits(32),
        .BlockBits(BlockBits),
        .Export   (1)
    ) u_core (
        .clk_i,
        .rst_ni,
        .idle_o          (core_idle),
        .axil_awvalid_i  (offers && is_write),
        .axil_awready_o  (unused_awready),
        .axil_awaddr_i   ({address[2:0], 2'b00}),
        .axil_wvalid_i   (offers && is_write),
        .axil_wready_o   (unused_wready),
        .axil_wdata_i    (written),
        .axil_wstrb_i    (strobes),
        .axil_bvalid_o   (write_answered),
        .axil_bready_i   (1'b1),
        .axil_bresp_o    (unused_bresp),
        .axil_arvalid_i  (offers && !is_write),
        .axil_arready_o  (unused_arready),
        .axil_araddr_i   ({address[2:0], 2'b00}),
        .axil_rvalid_o   (read_answered),
        .axil_rready_i   (1'b1),
        .axil_rdata_o    (core_answer),
        .axil_rresp_o    (unused_rresp),
        .in_tvalid_i     (in_valid),
        .in_tready_o     (in_ready),
        .in_tdata_i      (in_data),
        .in_tkeep_i      (in_keep),
        .in_tlast_i      (in_last),
        .out_tvalid_o    (out_valid),
        .out_tready_i    (out_ready),
        .out_tdata_o     (out_data),
        .out_tkeep_o     (out_keep),
        .out_tlast_o     (out_last),
        .entropy_tvalid_i,
        .entropy_tready_o(core_draws),
        .entropy_tdata_i
    );
  end else begin : g_no_core
    assign {core_idle, core_answers, core_answer, core_draws} = '0;
    assign {receiving, received, failed, dma_address, dma_write, dma_data} = '0;
  end
endmodule
