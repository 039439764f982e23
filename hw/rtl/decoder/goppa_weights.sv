// The weights 1 / g(alpha)^2 of the first `Count` support elements: the squared inversion, and the
// memory that it fills in order. A read takes one cycle.
module goppa_weights #(
    parameter  int M           = 13,
    parameter  int Count       = 1547,
    localparam int AddressBits = goppa_pkg::index_bits(Count)
) (
    input logic clk_i,
    // The next write is to weight 0.
    input logic rewind_i,
    // Writes a zero each cycle, and overrides the other writes.
    input logic erase_i,

    // `value_i` is g(alpha), to be inverted; or a weight to be stored as it is. The second must
    // not follow the first within the inversion's latency.
    input logic         invert_i,
    input logic         store_i,
    input logic [M-1:0] value_i,

    input  logic [AddressBits-1:0] address_i,
    output logic [          M-1:0] weight_o
);
  logic [AddressBits-1:0] next_q;
  logic [M-1:0] inverse;
  logic inverted, write;

  goppa_gf_inverse #(
      .M      (M),
      .Squared(1)
  ) u_inverse (
      .clk_i,
      .x_i      (invert_i ? value_i : '0),
      .tag_i    (invert_i),
      .inverse_o(inverse),
      .tag_o    (inverted)
  );

  assign write = erase_i || inverted || store_i;

  always_ff @(posedge clk_i) begin
    if (rewind_i) next_q <= '0;
    else if (write) next_q <= next_q == AddressBits'(Count - 1) ? '0 : next_q + 1'b1;
  end

  goppa_ram #(
      .Width(M),
      .Depth(Count)
  ) u_memory (
      .clk_i,
      .write_i        (write),
      .write_address_i(next_q),
      .write_data_i   (erase_i ? '0 : store_i ? value_i : inverse),
      .read_address_i (address_i),
      .read_data_o    (weight_o)
  );
endmodule
