// One bit for each field element: whether it is a root of the locator. It is written in the field's
// order, a coset a cycle, and read at `Lanes` support elements a cycle. Latency of a read: 3.
//
// Those elements are secret, and address this memory. A read takes the same time wherever it falls.
module goppa_root_map #(
    parameter  int M         = 13,
    parameter  int CosetBits = 4,
    parameter  int Lanes     = 16,
    localparam int Width     = 1 << CosetBits
) (
    input logic clk_i,
    // The next write is to coset 0.
    input logic rewind_i,

    input logic             write_i,
    input logic [Width-1:0] roots_i,

    input  logic                    read_i,
    input  logic [Lanes-1:0][M-1:0] elements_i,
    output logic                    found_valid_o,
    output logic [Lanes-1:0]        found_o
);
  logic [M-CosetBits-1:0] next_q;
  logic [Lanes-1:0][M-CosetBits-1:0] cosets_q;
  logic [Lanes-1:0][CosetBits-1:0] offsets_q, late_offsets_q;
  logic [Lanes-1:0][Width-1:0] words;

  goppa_ram #(
      .Width  (Width),
      .Depth  (1 << (M - CosetBits)),
      .Readers(Lanes)
  ) u_memory (
      .clk_i,
      .write_i,
      .write_address_i(next_q),
      .write_data_i   (roots_i),
      .read_address_i (cosets_q),
      .read_data_o    (words)
  );

  always_ff @(posedge clk_i) begin
    if (rewind_i) next_q <= '0;
    else if (write_i) next_q <= next_q + 1'b1;

    late_offsets_q <= offsets_q;
    for (int i = 0; i < Lanes; i++) begin
      {cosets_q[i], offsets_q[i]} <= read_i ? elements_i[i] : '0;
      found_o[i] <= words[i][late_offsets_q[i]];
    end
  end

  goppa_delay #(
      .Cycles(3)
  ) u_valid (
      .clk_i,
      .data_i(read_i),
      .data_o(found_valid_o)
  );
endmodule
