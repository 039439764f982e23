// SHAKE256. It absorbs a byte a cycle, pads, and then gives little-endian words without end.
// Latency: 24 (Folds + 1) cycles for each block of 136 bytes, on top of the cycles that move it.
// Squeezing and padding move a chunk of 64 / Folds bits a cycle.
//
// Each lane shifts down a chunk at a time. In a round its new chunks enter at the top. Between
// permutations the rate's lanes form one ring, where data enters and leaves at lane 0, and a block
// turns that ring once. So the state needs no wide multiplexer.
module goppa_shake256 #(
    // 2 or 4. With 4 the core is smaller and slower.
    parameter int Folds = 2
) (
    input logic clk_i,
    // Zeroes the state and starts a new hash. It is also the reset, and overrides both ports.
    input logic clear_i,

    // A message has at least one byte.
    input  logic       absorb_valid_i,
    output logic       absorb_ready_o,
    input  logic [7:0] absorb_i,
    input  logic       absorb_last_i,

    output logic        squeeze_valid_o,
    input  logic        squeeze_ready_i,
    output logic [31:0] squeeze_o
);
  localparam int RateLanes = 17;
  localparam int Rounds = 24;
  localparam int ChunkBits = 64 / Folds;
  localparam int CountBits = $clog2(RateLanes * Folds);
  // SHAKE's domain bits, and the first bit of the padding.
  localparam logic [7:0] Suffix = 8'h1f;

  if (Folds != 2 && Folds != 4) begin : g_bad_folds
    $fatal(1, "Folds must be 2 or 4");
  end

  typedef enum logic [1:0] {
    Absorb,
    StartPadding,
    Pad,
    Squeeze
  } phase_e;

  phase_e phase_q;
  // A round mixes for one cycle, and then makes a chunk of every lane in each.
  logic permuting_q, mixing_q;
  logic [$clog2(Folds)-1:0] chunk_q;
  // The round while permuting, or else how far the ring has turned.
  logic [CountBits-1:0] count_q;
  logic [7:0] lfsr_q, next_lfsr;
  logic [24:0][63:0] lanes_q, mixed;
  logic [24:0][ChunkBits-1:0] chunks;
  // The bytes of a chunk that is not yet whole, and their number.
  logic [ChunkBits-9:0] gathered_q;
  logic [$clog2(ChunkBits/8)-1:0] place_q;

  goppa_keccak_round #(
      .Folds(Folds)
  ) u_round (
      .lanes_i (lanes_q),
      .mixed_o (mixed),
      .chunk_i (chunk_q),
      .chunks_o(chunks),
      .lfsr_i  (lfsr_q),
      .lfsr_o  (next_lfsr)
  );

  logic absorbing, padding, squeezing, is_mid_word, turning, is_last_turn;
  logic round_ends, block_ends, permutation_ends;
  logic [7:0] next_byte;
  logic [ChunkBits-1:0] data;

  assign absorb_ready_o = !permuting_q && phase_q == Absorb;
  assign absorbing = absorb_valid_i && absorb_ready_o;
  assign padding = !permuting_q && phase_q inside {StartPadding, Pad};
  assign squeezing = !permuting_q && phase_q == Squeeze;
  assign is_mid_word = ChunkBits < 32 && count_q[0];
  assign squeeze_valid_o = squeezing && !is_mid_word;
  assign squeeze_o = lanes_q[0][31:0];

  assign turning = absorbing && &place_q || padding
      || squeezing && (is_mid_word || squeeze_ready_i);
  assign is_last_turn = count_q == CountBits'(RateLanes * Folds - 1);
  assign block_ends = turning && is_last_turn;
  assign round_ends = &chunk_q;
  assign permutation_ends = round_ends && count_q == CountBits'(Rounds - 1);

  assign next_byte = phase_q == Absorb ? absorb_i : phase_q == StartPadding ? Suffix : '0;
  assign data = {padding && is_last_turn, 7'b0, gathered_q} | ChunkBits'(next_byte) << 8 * place_q;

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    localparam bit IsRate = lane < RateLanes;
    localparam int Next = (lane + 1) % RateLanes;
    logic [ChunkBits-1:0] passed, entering;

    assign passed   = lanes_q[Next][ChunkBits-1:0] ^ (lane == RateLanes - 1 ? data : '0);
    assign entering = IsRate && !permuting_q ? passed : chunks[lane];

    always_ff @(posedge clk_i) begin
      if (clear_i) lanes_q[lane] <= '0;
      else if (permuting_q || IsRate && turning) begin
        lanes_q[lane] <= mixing_q ? mixed[lane] : {entering, lanes_q[lane][63:ChunkBits]};
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || turning) begin
      gathered_q <= '0;
      place_q <= '0;
    end else if (absorbing) begin
      gathered_q <= data[ChunkBits-9:0];
      place_q <= place_q + 1'b1;
    end

    permuting_q <= !clear_i && (block_ends || permuting_q && !permutation_ends);
    mixing_q <= !clear_i && (block_ends || round_ends && !permutation_ends);
    chunk_q <= !clear_i && permuting_q && !mixing_q ? chunk_q + 1'b1 : '0;

    if (clear_i || !permuting_q) lfsr_q <= 8'd1;
    else if (round_ends) lfsr_q <= next_lfsr;

    if (clear_i || block_ends || permutation_ends) count_q <= '0;
    else if (turning || round_ends) count_q <= count_q + 1'b1;

    if (clear_i) phase_q <= Absorb;
    else if (absorbing && absorb_last_i) phase_q <= StartPadding;
    else if (padding) phase_q <= is_last_turn ? Squeeze : Pad;
  end
endmodule
