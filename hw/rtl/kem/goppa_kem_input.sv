// The AXI4-Stream input of `goppa_kem`. It takes one packet for a command, checks its length, and
// hands it on by words or by bytes. Latency: 1 cycle. Words pass at one a cycle; bytes do too, with a
// pause of 1 cycle after each word.
//
// A beat is checked before any of it is handed on, so no unit gets the last byte of a bad packet.
// The rest of such a packet is discarded, which keeps the next command in step with the stream.
// So is the rest of one that a wipe cuts, but nothing waits for that, and the next start ends it.
module goppa_kem_input #(
    parameter int WordBits   = 256,
    parameter int LengthBits = 21
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic idle_o,
    input  logic wipe_i,
    // A packet that a wipe cut has yet to end.
    output logic cut_o,

    input  logic                  start_i,
    // The packet's length in bytes, less one.
    input  logic [LengthBits-1:0] last_byte_i,
    // Drops the rest of the packet.
    input  logic                  discard_i,
    output logic                  short_o,
    output logic                  long_o,

    input  logic                  tvalid_i,
    output logic                  tready_o,
    input  logic [  WordBits-1:0] tdata_i,
    input  logic [WordBits/8-1:0] tkeep_i,
    input  logic                  tlast_i,

    // A command uses one of the two views, and holds the other's ready low.
    output logic                valid_o,
    input  logic                word_ready_i,
    output logic [WordBits-1:0] word_o,
    input  logic                byte_ready_i,
    output logic [         7:0] byte_o
);
  localparam int Lanes = WordBits / 8;
  localparam int LaneBits = $clog2(Lanes);

  // Open from the start until TLAST.
  logic open_q, discarding_q, wiped_q, expects_last_q, holds_last_q;
  logic [LengthBits-LaneBits-1:0] beats_left_q;
  logic [LaneBits-1:0] lane_q, last_lane_q;
  logic [Lanes-1:0] expected;
  logic taking, is_short, is_long, is_used_up;

  assign cut_o = open_q && wiped_q;
  assign idle_o = (!open_q || wiped_q) && !valid_o && !short_o && !long_o;
  assign tready_o = open_q && (!valid_o || word_ready_i);
  assign taking = tvalid_i && tready_o;

  assign expected = expects_last_q ? ~(~Lanes'(1) << last_lane_q) : '1;
  assign is_short = (expected & ~tkeep_i) != '0 || tlast_i && !expects_last_q;
  assign is_long = (~expected & tkeep_i) != '0 || !tlast_i && expects_last_q;
  assign is_used_up = word_ready_i || byte_ready_i && lane_q == (holds_last_q ? last_lane_q : '1);
  assign byte_o = word_o[8*lane_q+:8];

  always_ff @(posedge clk_i) begin
    {short_o, long_o} <= '0;
    if (valid_o) begin
      valid_o <= !is_used_up;
      lane_q  <= is_used_up ? '0 : lane_q + LaneBits'(byte_ready_i);
    end

    if (taking) begin
      open_q <= !tlast_i;
      beats_left_q <= beats_left_q - 1'b1;
      expects_last_q <= beats_left_q == 1;
      holds_last_q <= expects_last_q;
      if (!discarding_q) begin
        {short_o, long_o} <= {is_short, is_long && !is_short};
        discarding_q <= is_short || is_long;
        valid_o <= !is_short && !is_long;
      end
    end

    if (discard_i) {discarding_q, valid_o, lane_q} <= {1'b1, 1'b0, LaneBits'(0)};
    if (start_i) begin
      {open_q, discarding_q, wiped_q} <= 3'b100;
      {beats_left_q, last_lane_q} <= last_byte_i;
      expects_last_q <= last_byte_i < LengthBits'(Lanes);
    end
    if (!rst_ni || wipe_i) begin
      {discarding_q, wiped_q} <= '1;
      {expects_last_q, holds_last_q, valid_o, short_o, long_o} <= '0;
      {beats_left_q, lane_q, last_lane_q} <= '0;
    end
    if (!rst_ni) open_q <= 1'b0;

    // A seed or a key must not stay here.
    if ((!open_q || discarding_q) && !valid_o) word_o <= '0;
    else if (tready_o) word_o <= tdata_i;
  end
endmodule
