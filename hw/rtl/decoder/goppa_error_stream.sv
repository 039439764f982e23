// The error vector's way out, and then the verdict.
//
// The pipeline before it cannot stall. So a beat is started only with a place reserved for it here,
// and `Latency` + 2 places keep the stream at full rate.
module goppa_error_stream #(
    parameter int N       = 6960,
    parameter int T       = 119,
    parameter int Lanes   = 1,
    // From `reserve_i` to `push_i`.
    parameter int Latency = 123
) (
    input logic clk_i,
    input logic rst_ni,
    // Empties the buffer at once, and wipes one place a cycle.
    input logic scrub_i,

    output logic             room_o,
    input  logic             reserve_i,
    input  logic             push_i,
    input  logic [Lanes-1:0] bits_i,
    input  logic             full_length_i,

    output logic             error_valid_o,
    input  logic             error_ready_i,
    output logic [Lanes-1:0] error_o,
    output logic             error_last_o,

    output logic verdict_valid_o,
    input  logic verdict_ready_i,
    output logic decoded_o
);
  import goppa_pkg::*;

  localparam int Depth = Latency + 2;
  localparam int PlaceBits = index_bits(Depth);
  localparam int BeatBits = index_bits(N / Lanes);
  localparam int WeightBits = index_bits(N + 1);
  localparam int OnesBits = index_bits(Lanes + 1);

  logic [Depth-1:0][Lanes-1:0] places_q;
  // The place of the oldest beat, and of the oldest once all reserved ones arrive. -1 if none.
  logic [PlaceBits:0] oldest_q, reserved_q;
  logic [BeatBits-1:0] beat_q;
  logic [OnesBits-1:0] ones_q;
  logic [WeightBits-1:0] weight_q;
  logic pop;

  assign room_o = reserved_q != (PlaceBits + 1)'(Depth - 1);
  assign error_valid_o = !oldest_q[PlaceBits];
  assign error_o = error_valid_o ? places_q[oldest_q[PlaceBits-1:0]] : '0;
  assign error_last_o = beat_q == BeatBits'(N / Lanes - 1);
  assign pop = error_valid_o && error_ready_i;
  assign decoded_o = verdict_valid_o && full_length_i && weight_q == WeightBits'(T);

  always_ff @(posedge clk_i) begin
    if (push_i || scrub_i) places_q <= {places_q[Depth-2:0], scrub_i ? '0 : bits_i};
    if (push_i != pop) oldest_q <= pop ? oldest_q - 1'b1 : oldest_q + 1'b1;
    if (reserve_i != pop) reserved_q <= pop ? reserved_q - 1'b1 : reserved_q + 1'b1;
    if (pop) beat_q <= error_last_o ? '0 : beat_q + 1'b1;

    ones_q   <= push_i ? OnesBits'($countones(bits_i)) : '0;
    weight_q <= weight_q + WeightBits'(ones_q);
    if (verdict_ready_i) verdict_valid_o <= 1'b0;
    if (pop && error_last_o) verdict_valid_o <= 1'b1;

    if (scrub_i || !rst_ni) begin
      {oldest_q, reserved_q} <= '1;
      {beat_q, ones_q, weight_q, verdict_valid_o} <= '0;
    end
  end

  assert property (@(posedge clk_i) disable iff (!rst_ni)
      error_valid_o && !error_ready_i |=> error_valid_o && $stable(
      {error_o, error_last_o}
  ));
  assert property (@(posedge clk_i) disable iff (!rst_ni)
      verdict_valid_o && !verdict_ready_i |=> verdict_valid_o && $stable(
      decoded_o
  ));
endmodule
