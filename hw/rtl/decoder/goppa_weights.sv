// The weights 1 / g(alpha)^2 of the first `Count` support elements: the squared inversion, and the
// memory that it fills in order. A read takes one cycle, and gives `Banks` neighbours. Those beyond
// the last weight are 0.
module goppa_weights #(
    parameter  int M           = 13,
    parameter  int Count       = 1547,
    // A power of 2.
    parameter  int Banks       = 1,
    localparam int Depth       = goppa_pkg::ceil_div(Count, Banks),
    localparam int AddressBits = goppa_pkg::index_bits(Banks * Depth)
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

    // A multiple of `Banks`.
    input logic [AddressBits-1:0] address_i,
    output logic [Banks-1:0][M-1:0] weight_o
);
  localparam int BankBits = $clog2(Banks);

  typedef logic [goppa_pkg::index_bits(Depth)-1:0] word_address_t;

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
    else if (write) next_q <= next_q == AddressBits'(Banks * Depth - 1) ? '0 : next_q + 1'b1;
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    goppa_ram #(
        .Width(M),
        .Depth(Depth)
    ) u_memory (
        .clk_i,
        .write_i        (write && (next_q & AddressBits'(Banks - 1)) == AddressBits'(bank)),
        .write_address_i(word_address_t'(next_q >> BankBits)),
        .write_data_i   (erase_i ? '0 : store_i ? value_i : inverse),
        .read_address_i (word_address_t'(address_i >> BankBits)),
        .read_data_o    (weight_o[bank])
    );
  end
endmodule
