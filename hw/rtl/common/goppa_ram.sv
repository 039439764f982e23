// A memory with one write port and `Readers` read ports. A read takes one cycle, whatever its
// address. Reading a word in the cycle that writes it gives a value that no user may rely on.
//
// FPGA tools infer block RAM from this. For an ASIC, put a macro here.
module goppa_ram #(
    parameter  int Width       = 13,
    parameter  int Depth       = 1024,
    parameter  int Readers     = 1,
    localparam int AddressBits = goppa_pkg::index_bits(Depth)
) (
    input logic clk_i,

    input logic                   write_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [      Width-1:0] write_data_i,

    input  logic [Readers-1:0][AddressBits-1:0] read_address_i,
    output logic [Readers-1:0][      Width-1:0] read_data_o
);
  (* no_rw_check *)
  logic [Width-1:0] words_q[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) words_q[write_address_i] <= write_data_i;
    for (int i = 0; i < Readers; i++) read_data_o[i] <= words_q[read_address_i[i]];
  end
endmodule
