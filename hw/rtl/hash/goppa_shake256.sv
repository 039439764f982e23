// SHAKE256. It absorbs a byte a cycle, pads, and then gives little-endian words without end.
// Latency: 24 (Folds + 1) cycles for each block of 136 bytes, on top of the cycles that move it.
// Squeezing and padding move a chunk of 64 / Folds bits a cycle. A block's first word takes 1 more.
//
// Each lane shifts down a chunk at a time. In a round its new chunks enter at the top. Between
// permutations the rate's lanes form one ring, where data enters and leaves at lane 0, and a block
// turns that ring once. So the state needs no wide multiplexer. It follows the control a cycle
// later, so that its 1600 bits take their orders from registers.
module goppa_shake256 #(
    // 2 or 4. With 4 the core is smaller and slower.
    parameter int Folds = 2
) (
    input logic clk_i,
    // Starts a new hash, and zeroes the state a cycle later. It is the reset too, and overrides all.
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

  // What the state does in this cycle.
  typedef struct packed {
    logic clears;
    logic permutes;
    logic mixes;
    logic moves_rate;
    logic [$clog2(Folds)-1:0] chunk;
    logic [ChunkBits-1:0] data;
  } order_t;

  order_t order_q;

  goppa_keccak_round #(
      .Folds(Folds)
  ) u_round (
      .lanes_i (lanes_q),
      .mixed_o (mixed),
      .chunk_i (order_q.chunk),
      .chunks_o(chunks),
      .lfsr_i  (lfsr_q),
      .lfsr_o  (next_lfsr)
  );

  logic absorbing, padding, squeezing, is_mid_word_q, turning, is_last_turn;
  logic round_ends, block_ends, permutation_ends;
  logic [7:0] next_byte;
  logic [ChunkBits-1:0] data;

  assign absorb_ready_o = !permuting_q && phase_q == Absorb;
  assign absorbing = absorb_valid_i && absorb_ready_o;
  assign padding = !permuting_q && phase_q inside {StartPadding, Pad};
  assign squeezing = squeeze_valid_o && squeeze_ready_i;
  assign squeeze_o = order_q.moves_rate ? lanes_q[0][ChunkBits+:32] : lanes_q[0][31:0];

  assign turning = absorbing && &place_q || padding || squeezing || is_mid_word_q;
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

    assign passed   = lanes_q[Next][ChunkBits-1:0] ^ (lane == RateLanes - 1 ? order_q.data : '0);
    assign entering = IsRate && !order_q.permutes ? passed : chunks[lane];

    always_ff @(posedge clk_i) begin
      if (order_q.clears) lanes_q[lane] <= '0;
      else if (IsRate ? order_q.moves_rate : order_q.permutes) begin
        lanes_q[lane] <= order_q.mixes ? mixed[lane] : {entering, lanes_q[lane][63:ChunkBits]};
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

    order_q <= {1'b0, permuting_q, mixing_q, permuting_q || turning, chunk_q, data};
    if (clear_i) order_q <= '{clears: 1'b1, default: '0};
    if (!order_q.permutes) lfsr_q <= 8'd1;
    else if (&order_q.chunk) lfsr_q <= next_lfsr;

    is_mid_word_q <= !clear_i && ChunkBits < 32 && squeezing;
    squeeze_valid_o <= !clear_i && phase_q == Squeeze && !permuting_q && !block_ends &&
        !(ChunkBits < 32 && squeezing);

    if (clear_i || block_ends || permutation_ends) count_q <= '0;
    else if (turning || round_ends) count_q <= count_q + 1'b1;

    if (clear_i) phase_q <= Absorb;
    else if (absorbing && absorb_last_i) phase_q <= StartPadding;
    else if (padding) phase_q <= is_last_turn ? Squeeze : Pad;
  end
endmodule
