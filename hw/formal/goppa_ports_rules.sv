// The rules of AXI, of a wipe and of the lock, as assertions on `goppa_kem_ports`.
// The bus may do all that AXI allows. Of the units behind the ports, only this is assumed: they offer
// nothing while idle or after a wipe, and they stay idle until they are told otherwise.
module goppa_ports_rules
  import goppa_kem_pkg::*;
  import goppa_map_pkg::*;
#(
    parameter  int Export    = 1,
    localparam int InputBits = 32,
    localparam int BlockBits = 16
) (
    input logic clk_i,
    input logic rst_ni,

    input logic        axil_awvalid_i,
    input logic [ 4:0] axil_awaddr_i,
    input logic        axil_wvalid_i,
    input logic [31:0] axil_wdata_i,
    input logic [ 3:0] axil_wstrb_i,
    input logic        axil_bready_i,
    input logic        axil_arvalid_i,
    input logic [ 4:0] axil_araddr_i,
    input logic        axil_rready_i,

    input logic                   in_tvalid_i,
    input logic [  InputBits-1:0] in_tdata_i,
    input logic [InputBits/8-1:0] in_tkeep_i,
    input logic                   in_tlast_i,
    input logic                   out_tready_i,

    input logic                    units_idle_i,
    input faults_t                 faults_i,
    input logic                    retry_i,
    input logic                    word_ready_i,
    input logic                    byte_ready_i,
    input logic                    public_valid_i,
    input logic    [BlockBits-1:0] public_i,
    input logic                    public_last_i,
    input byte_t                   exported_i,
    input byte_t                   result_i
);
  logic idle_o, axil_awready_o, axil_wready_o, axil_bvalid_o, axil_arready_o, axil_rvalid_o;
  logic [1:0] axil_bresp_o, axil_rresp_o;
  logic [31:0] axil_rdata_o;
  logic in_tready_o, out_tvalid_o, out_tlast_o;
  logic [BlockBits-1:0] out_tdata_o;
  logic [BlockBits/8-1:0] out_tkeep_o;
  operation_t operation_o;
  resets_t resets_o;
  logic flagged_o, start_o, prepare_o, forget_o, valid_o, public_ready_o, byte_ready_o;
  logic [InputBits-1:0] word_o;
  logic [7:0] byte_o;

  goppa_kem_ports #(
      .Export   (Export),
      .InputBits(InputBits),
      .BlockBits(BlockBits)
  ) u_ports (
      .*
  );

  logic has_begun_q = 1'b0;

  always_ff @(posedge clk_i) has_begun_q <= 1'b1;
  always_comb if (!has_begun_q) assume (!rst_ni);

  // What is offered stays until it is taken: first the manager's two write channels, then ours.

  logic [4:0] valid, ready, waiting_q;
  logic [4:0][35:0] payload, payload_q;

  assign valid = {out_tvalid_o, axil_rvalid_o, axil_bvalid_o, axil_wvalid_i, axil_awvalid_i};
  assign ready = {out_tready_i, axil_rready_i, axil_bready_i, axil_wready_o, axil_awready_o};
  assign payload = {
    36'({out_tlast_o, out_tkeep_o, out_tdata_o}),
    36'({axil_rresp_o, axil_rdata_o}),
    36'(axil_bresp_o),
    36'({axil_wstrb_i, axil_wdata_i}),
    36'(axil_awaddr_i)
  };

  always_ff @(posedge clk_i) {waiting_q, payload_q} <= {rst_ni ? valid & ~ready : 5'b0, payload};

  for (genvar i = 0; i < 5; i++) begin : g_channel
    logic holds;
    assign holds = !rst_ni || !waiting_q[i] || valid[i] && payload[i] == payload_q[i];
    if (i < 2) begin : g_theirs
      always_comb assume (holds);
    end else begin : g_ours
      always_comb stays_on_offer : assert (holds);
    end
  end

  // Each access is taken soon, and gets one answer.

  logic writes, reads, owes_write_q, owes_read_q, was_passed_over_q;

  assign writes = axil_awvalid_i && axil_awready_o;
  assign reads  = axil_arvalid_i && axil_arready_o;

  always_ff @(posedge clk_i) begin
    owes_write_q <= rst_ni && (writes || owes_write_q && !axil_bready_i);
    owes_read_q <= rst_ni && (reads || owes_read_q && !axil_rready_i);
    was_passed_over_q <= rst_ni && &valid[1:0] && !writes && !owes_write_q;
  end

  always_comb begin
    if (rst_ni) begin
      one_answer_each : assert ({axil_bvalid_o, axil_rvalid_o} == {owes_write_q, owes_read_q});
      one_at_a_time : assert (!(writes && owes_write_q) && !(reads && owes_read_q));
      address_with_data : assert (writes == (axil_wvalid_i && axil_wready_o));
      taken_soon : assert ((writes || !was_passed_over_q) && (axil_arready_o || owes_read_q));
    end
  end

  // A wipe, from the third cycle after its write until the next command starts.

  logic is_command, is_told, offers, is_wiped, was_at_rest_q;
  logic [2:0] wipe_q;
  logic [3:0] rested_q;
  logic wiped_q, input_open_q, output_open_q, was_ready_q;

  assign is_command = writes && 32'(axil_awaddr_i) == AtCommand && &axil_wstrb_i;
  assign is_told = start_o || prepare_o || resets_o != '0;
  assign offers = public_valid_i || exported_i.valid || result_i.valid;
  assign is_wiped = wipe_q[2] || wiped_q && !start_o;

  always_ff @(posedge clk_i) begin
    wipe_q <= {wipe_q[1:0], is_command && axil_wdata_i == CommandWipe};
    wiped_q <= is_wiped;
    rested_q <= is_wiped && units_idle_i && wipe_q == '0 ? {rested_q[2:0], 1'b1} : '0;
    was_at_rest_q <= units_idle_i && !is_told;
    was_ready_q <= is_wiped && out_tready_i;
    if (in_tvalid_i && in_tready_o) input_open_q <= !in_tlast_i;
    if (out_tvalid_o && out_tready_i) output_open_q <= !out_tlast_o;
    if (!rst_ni) begin
      {wipe_q, rested_q, was_at_rest_q, was_ready_q, input_open_q, output_open_q} <= '0;
      wiped_q <= 1'b1;
    end
  end

  always_comb begin
    if (rst_ni) begin
      assume (units_idle_i || !was_at_rest_q);
      if (units_idle_i || is_wiped) assume (!offers && faults_i == '0);
    end
    if (rst_ni && wipe_q[1]) every_unit_is_reset : assert (resets_o == '1);
    if (rst_ni && is_wiped) begin
      input_is_erased : assert (word_o == '0 || !rested_q[0]);
      no_new_byte : assert (waiting_q[4] || {out_tkeep_o, out_tdata_o} == '0);
      output_ends : assert (!output_open_q || out_tvalid_o && (out_tlast_o || !was_ready_q));
      input_is_drained : assert (!input_open_q || in_tready_o);
      waits_for_no_stream : assert (idle_o || !rested_q[3] || wipe_q != '0 || !units_idle_i);
    end
  end

  // The lock. Only an export's bytes may have bit 0 set, which marks them.

  localparam logic [BlockBits-1:0] Marks = {(BlockBits / 8) {8'h01}};

  logic locked_q, sealed_q;

  always_ff @(posedge clk_i) begin
    locked_q <= rst_ni && (locked_q || is_command && axil_wdata_i == CommandLock);
    // An export that began before the lock may finish.
    sealed_q <= Export == 0 || rst_ni && (sealed_q || locked_q && idle_o && !out_tvalid_o);
  end

  always_comb begin
    assume ((public_i & Marks) == '0 && !result_i.data[0]);
    if (rst_ni && sealed_q) nothing_is_exported : assert ((out_tdata_o & Marks) == '0);
    if (rst_ni && sealed_q) seed_is_forgotten : assert (forget_o);
  end
endmodule
