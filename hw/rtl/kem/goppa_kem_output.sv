// The AXI4-Stream output of `goppa_kem`. It passes whole words on, or packs bytes into them.
// Latency: 1 cycle. Words pass at one a cycle; bytes do too, with a pause of 1 cycle after each word.
// A byte that TKEEP leaves out is zero, and nothing stays once it has been taken.
//
// A wipe cuts the packet under way. A beat on offer is on the wires already, and AXI forbids taking
// it back, so that one stays until it is taken. No other byte leaves: a beat without any ends the
// packet. Nothing but later output waits for this.
module goppa_kem_output #(
    parameter int WordBits = 64
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic idle_o,
    input  logic wipe_i,
    // Beats of a packet that a wipe cut have yet to be taken.
    output logic cut_o,

    input  logic                word_valid_i,
    output logic                word_ready_o,
    input  logic [WordBits-1:0] word_i,
    input  logic                word_last_i,

    input  logic       byte_valid_i,
    output logic       byte_ready_o,
    input  logic [7:0] byte_i,
    input  logic       byte_last_i,

    output logic                  tvalid_o,
    input  logic                  tready_i,
    output logic [  WordBits-1:0] tdata_o,
    output logic [WordBits/8-1:0] tkeep_o,
    output logic                  tlast_o
);
  localparam int Lanes = WordBits / 8;

  if (WordBits % 8 != 0 || WordBits < 16) begin : g_bad_word
    $fatal(1, "WordBits must be a multiple of 8, and at least 16");
  end

  // Whether a beat without TLAST was the last to be taken.
  logic open_q;
  logic is_free, stays_open;
  logic [Lanes-1:0] filled;

  assign idle_o = cut_o || !tkeep_o[0];
  assign is_free = !tvalid_o || tready_i;
  assign stays_open = tvalid_o && tready_i ? !tlast_o : open_q;
  assign word_ready_o = is_free && !cut_o;
  assign byte_ready_o = !tvalid_o;
  assign filled = {tkeep_o[Lanes-2:0], 1'b1};

  always_ff @(posedge clk_i) begin
    open_q <= rst_ni && stays_open;
    cut_o  <= rst_ni && (wipe_i || cut_o) && (!is_free || stays_open);

    if (!rst_ni || is_free && (wipe_i || cut_o || tvalid_o && !word_valid_i)) begin
      {tvalid_o, tlast_o} <= {2{rst_ni && (wipe_i || cut_o) && stays_open}};
      tkeep_o <= '0;
      tdata_o <= '0;
    end else if (word_valid_i && is_free) begin
      {tvalid_o, tlast_o, tkeep_o} <= {1'b1, word_last_i, {Lanes{1'b1}}};
      tdata_o <= word_i;
    end else if (byte_valid_i && byte_ready_o) begin
      {tvalid_o, tlast_o, tkeep_o} <= {byte_last_i || filled[Lanes-1], byte_last_i, filled};
      for (int i = 0; i < Lanes; i++) if (filled[i] && !tkeep_o[i]) tdata_o[8*i+:8] <= byte_i;
    end
  end
endmodule
