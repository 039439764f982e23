// Turns a step of the sequencer into an order with its operands. Latency: 2, of which the
// memories take the first. Operands that an order does not use are 0, so no key rests here.
module goppa_decoder_fetch #(
    parameter int M       = 13,
    parameter bit Fast    = 0,
    parameter int Lanes   = 1,
    parameter int Streams = 1
) (
    input logic clk_i,

    input goppa_decoder_pkg::phase_e phase_i,
    input logic [M-1:0] index_i,
    input logic step_i,
    input logic [Streams-1:0] syndrome_i,

    // One cycle later: what the memories hold at the index, and whether it is for the root map.
    input  logic [  Lanes-1:0][M-1:0] key_data_i,
    input  logic [Streams-1:0][M-1:0] weight_i,
    output logic                      look_up_o,

    output goppa_decoder_pkg::op_e op_o,
    // The first of `x_o` is a coefficient of g.
    output logic is_goppa_o,
    output logic [Streams-1:0][M-1:0] x_o,
    output logic [Streams-1:0][M-1:0] weight_o
);
  import goppa_decoder_pkg::*;

  localparam int LaneBits = goppa_pkg::index_bits(Lanes);

  typedef struct packed {
    op_e op;
    logic is_goppa;
    logic from_key;
    logic [Streams-1:0] weighted;
    logic look_up;
    // x itself, or its lane in the key's word.
    logic [M-1:0] number;
  } request_t;

  request_t request_d, request_q;
  logic [LaneBits-1:0] lane;

  always_comb begin
    request_d = '0;
    unique case (phase_i)
      // g is monic, and the key leaves that coefficient out.
      Lead: {request_d.is_goppa, request_d.number} = {1'b1, M'(1)};
      ReadGoppa: {request_d.is_goppa, request_d.from_key} = '1;
      LoadGoppa, LoadLocator: request_d.op = Load;
      // The shift register is being cleared, so these load zeros.
      Erase, Drain, Scrub: request_d.op = Load;
      Weigh: {request_d.op, request_d.from_key} = {Evaluate, 1'b1};
      FirstPass, SecondPass: begin
        {request_d.op, request_d.from_key} = {Accumulate, 1'b1};
        request_d.weighted = phase_i == SecondPass ? '1 : syndrome_i;
      end
      FirstUnload, SecondUnload: request_d.op = Unload;
      Mark: {request_d.op, request_d.number} = {Evaluate, Fast ? index_i : M'(0)};
      Emit: begin
        if (Fast) request_d.look_up = 1'b1;
        else {request_d.op, request_d.from_key} = {Evaluate, 1'b1};
      end
      default: ;
    endcase
    if (request_d.from_key) request_d.number = index_i & M'(Lanes - 1);
    if (!step_i) request_d = '0;
  end

  assign lane = Lanes == 1 ? '0 : LaneBits'(request_q.number);
  assign look_up_o = request_q.look_up;

  always_ff @(posedge clk_i) begin
    request_q <= request_d;
    op_o <= request_q.op;
    is_goppa_o <= request_q.is_goppa;
    x_o[0] <= request_q.from_key ? key_data_i[lane] : request_q.number;
    // A pass steps by `Streams`, so the further elements are in the same word.
    for (int i = 1; i < Streams; i++) begin
      if (request_q.op != Accumulate) x_o[i] <= '0;
      else x_o[i] <= key_data_i[lane&~LaneBits'(Streams-1)|LaneBits'(i)];
    end
    for (int i = 0; i < Streams; i++) weight_o[i] <= request_q.weighted[i] ? weight_i[i] : '0;
  end
endmodule
