// One stage of the systolic array: `Width` processing elements that share a factor. Latency: 1.
//
// Each holds one value. To `Evaluate`, it is a coefficient, added to what passes: Horner's rule.
// To `Accumulate`, it is a sum, to which what passes is added. One multiplier and one adder do both.
// Further `Streams` only accumulate. Each has a factor of its own, and adds to the same sums.
module goppa_array_stage #(
    parameter int M       = 13,
    parameter int Width   = 1,
    parameter int Streams = 1,
    // The first stage has nothing to multiply.
    parameter bit First   = 0
) (
    input logic clk_i,

    input  goppa_decoder_pkg::op_e op_i,
    output goppa_decoder_pkg::op_e op_o,

    input  logic [Streams-1:0][M-1:0] factor_i,
    output logic [Streams-1:0][M-1:0] factor_o,

    input  logic [Streams-1:0][Width-1:0][M-1:0] passing_i,
    output logic [Streams-1:0][Width-1:0][M-1:0] passing_o,

    input  logic [Width-1:0][M-1:0] load_i,
    output logic [Width-1:0][M-1:0] held_o
);
  import goppa_decoder_pkg::*;

  logic [Streams-1:0][Width-1:0][M-1:0] product;
  logic [Width-1:0][M-1:0] sum;

  if (First) begin : g_first
    assign product = passing_i;
  end else begin : g_later
    for (genvar stream = 0; stream < Streams; stream++) begin : g_stream
      for (genvar lane = 0; lane < Width; lane++) begin : g_lane
        goppa_gf_mul #(
            .M(M)
        ) u_multiply (
            .a_i      (factor_i[stream]),
            .b_i      (passing_i[stream][lane]),
            .product_o(product[stream][lane])
        );
      end
    end
  end

  // To `Evaluate`, zeros pass in the further streams.
  always_comb begin
    sum = held_o;
    for (int stream = 0; stream < Streams; stream++) sum ^= product[stream];
  end

  always_ff @(posedge clk_i) begin
    op_o <= op_i;
    factor_o <= factor_i;
    passing_o <= product;
    if (op_i == Evaluate) passing_o[0] <= sum;
    if (op_i == Unload) held_o <= '0;
    else if (op_i == Load) held_o <= load_i;
    else if (op_i == Accumulate) held_o <= sum;
  end
endmodule
