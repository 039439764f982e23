// The logic of a round of Keccak-f[1600], from FIPS 202, for a state whose lanes are `Folds` chunks.
// Combinational. Lane (x, y) is entry x + 5y.
//
// A round first replaces the state by `mixed_o`: theta, and the part of rho that moves a bit to the
// same place in another chunk. The rest of rho, then pi, chi and iota, turn the lowest chunk of
// every lane into `chunks_o`. Only that second step has long wires, so folding it is what lets an
// FPGA route the round.
module goppa_keccak_round #(
    parameter  int Folds     = 2,
    localparam int ChunkBits = 64 / Folds
) (
    input  logic [24:0][63:0] lanes_i,
    output logic [24:0][63:0] mixed_o,

    // Which chunk of the round's result is wanted.
    input  logic [$clog2(Folds)-1:0]                chunk_i,
    output logic [             24:0][ChunkBits-1:0] chunks_o,

    // The standard's shift register for the round constants, which holds 1 before the first round.
    input  logic [7:0] lfsr_i,
    output logic [7:0] lfsr_o
);
  typedef logic [ChunkBits-1:0] chunk_t;

  // How far rho rotates a lane: the triangular numbers, along the walk (x, y) -> (y, 2x + 3y).
  function automatic int rho_offset(int lane);
    int at = 1;
    for (int step = 1; step <= 24; step++) begin
      if (at == lane) return step * (step + 1) / 2 % 64;
      at = pi_target(at);
    end
    return 0;
  endfunction

  function automatic int pi_target(int lane);
    return lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5);
  endfunction

  function automatic logic [63:0] rotated(logic [63:0] lane, int by);
    return lane << by | lane >> (64 - by);
  endfunction

  logic [63:0] parity[5], theta[5], iota;
  chunk_t moved[25];

  for (genvar x = 0; x < 5; x++) begin : g_column
    assign parity[x] = lanes_i[x] ^ lanes_i[x+5] ^ lanes_i[x+10] ^ lanes_i[x+15] ^ lanes_i[x+20];
    assign theta[x]  = parity[(x+4)%5] ^ rotated(parity[(x+1)%5], 1);
  end

  for (genvar lane = 0; lane < 25; lane++) begin : g_lane
    localparam int X = lane % 5;
    localparam int Row = lane - X;
    localparam int Target = pi_target(lane);
    localparam int Near = rho_offset(lane) % ChunkBits;
    localparam int Far = rho_offset(lane) - Near;
    // The bits that do not cross into the next chunk when they move up by `Near`.
    localparam logic [63:0] Stays = {Folds{{ChunkBits{1'b1}} >> Near}};

    logic [63:0] far;
    chunk_t lowest;

    assign far = rotated(lanes_i[lane] ^ theta[X], Far);
    assign mixed_o[lane] = far & Stays | rotated(far, ChunkBits) & ~Stays;

    assign lowest = lanes_i[lane][ChunkBits-1:0];
    assign moved[Target] = lowest << Near | lowest >> (ChunkBits - Near);
    assign chunks_o[lane] = moved[lane] ^ (~moved[Row+(X+1)%5] & moved[Row+(X+2)%5])
        ^ (lane == 0 ? iota[ChunkBits*chunk_i+:ChunkBits] : '0);
  end

  always_comb begin
    iota   = '0;
    lfsr_o = lfsr_i;
    for (int j = 0; j < 7; j++) begin
      iota[2**j-1] = lfsr_o[0];
      // x^8 + x^6 + x^5 + x^4 + 1
      lfsr_o = (lfsr_o << 1) ^ (8'h71 & {8{lfsr_o[7]}});
    end
  end
endmodule
