// The AXI4-Lite port of `goppa_kem`: one register that is written, and four that are read.
// Latency: a write is answered 2 cycles after its address and data are both offered, a read after 1.
// Any other access, and a write of less than a word, gets SLVERR and does nothing.
module goppa_kem_registers #(
    parameter int Size     = 348864,
    parameter int Features = 0
) (
    input logic clk_i,
    input logic rst_ni,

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

    // `None` stands for every word that is no command.
    output logic                    command_valid_o,
    output goppa_kem_pkg::command_e command_o,
    // Whether it has its one flag: `pc`, or `f` to generate.
    output logic                    flagged_o,

    input logic [31:0] status_i,
    input logic [ 7:0] retries_i
);
  import goppa_kem_pkg::*;
  import goppa_map_pkg::*;

  localparam logic [1:0] Okay = 2'b00;
  localparam logic [1:0] SlaveError = 2'b10;

  logic is_offered, is_command, is_known;

  assign axil_wready_o = axil_awready_o;
  assign is_offered = axil_awvalid_i && axil_wvalid_i;
  assign is_command = 32'(axil_awaddr_i) == AtCommand && &axil_wstrb_i;
  assign is_known = axil_wdata_i <= CommandLock || axil_wdata_i inside {
    FlagF | CommandGenerate, FlagPc | CommandEncapsulate, FlagPc | CommandDecapsulate
  };

  always_ff @(posedge clk_i) begin
    axil_awready_o  <= rst_ni && is_offered && !axil_awready_o && !axil_bvalid_o;
    axil_bvalid_o   <= rst_ni && (axil_awready_o || axil_bvalid_o && !axil_bready_i);
    command_valid_o <= rst_ni && axil_awready_o && is_command;
    if (axil_awready_o) begin
      axil_bresp_o <= is_command ? Okay : SlaveError;
      command_o <= is_known ? command_e'(axil_wdata_i[3:0]) : None;
      flagged_o <= (axil_wdata_i & (FlagF | FlagPc)) != '0;
    end
  end

  assign axil_arready_o = !axil_rvalid_o;

  always_ff @(posedge clk_i) begin
    axil_rvalid_o <= rst_ni && (axil_rvalid_o ? !axil_rready_i : axil_arvalid_i);
    if (axil_arvalid_i && axil_arready_o) begin
      axil_rresp_o <= Okay;
      unique case (32'(axil_araddr_i))
        AtStatus: axil_rdata_o <= status_i;
        AtRetries: axil_rdata_o <= 32'(retries_i);
        AtSize: axil_rdata_o <= Size;
        AtFeatures: axil_rdata_o <= Features;
        default: {axil_rresp_o, axil_rdata_o} <= {SlaveError, 32'b0};
      endcase
    end
  end
endmodule
