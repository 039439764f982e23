// A memory with one write port and `Readers` read ports. A read takes one cycle, whatever its
// address. Reading a word in the cycle that writes it gives a value that no user may rely on.
//
// FPGA tools infer block RAM from this, one copy for each reader. For an ASIC, put a macro here, or
// define GOPPA_RAM_IN_FLIP_FLOPS, with which the readers share one copy.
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
`ifdef GOPPA_RAM_IN_FLIP_FLOPS
  localparam int ReadersPerCopy = Readers;
`else
  localparam int ReadersPerCopy = 1;
`endif

  for (genvar first = 0; first < Readers; first += ReadersPerCopy) begin : g_copy
    (* no_rw_check *)
    logic [Width-1:0] words_q[Depth];

    always_ff @(posedge clk_i) if (write_i) words_q[write_address_i] <= write_data_i;

    for (genvar i = first; i < first + ReadersPerCopy; i++) begin : g_reader
      always_ff @(posedge clk_i) read_data_o[i] <= words_q[read_address_i[i]];
    end
  end
endmodule
