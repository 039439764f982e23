// The system's RAM. Each of its two ports reads and writes four bytes from any address, which is why
// every byte lane is a bank with an address of its own. Latency: 1 cycle.
module goppa_system_memory #(
    parameter int AddressBits = 21
) (
    input  logic                        clk_i,
    input  logic [1:0][AddressBits-1:0] address_i,
    input  logic [1:0][            3:0] write_i,
    input  logic [1:0][           31:0] data_i,
    output logic [1:0][           31:0] data_o
);
  logic [1:0][3:0][7:0] read_q;
  logic [1:0][1:0] offset_q;

  function automatic logic [AddressBits-3:0] row_of(logic [AddressBits-1:0] place);
    return (AddressBits - 2)'(place >> 2);
  endfunction

  for (genvar bank = 0; bank < 4; bank++) begin : g_bank
    logic [7:0] bytes[2**(AddressBits-2)];

    always_ff @(posedge clk_i) begin
      for (int port = 0; port < 2; port++) begin
        automatic logic [1:0] lane = 2'(bank) - address_i[port][1:0];
        automatic logic [AddressBits-3:0] row = row_of(address_i[port] + AddressBits'(lane));
        if (write_i[port][lane]) bytes[row] <= data_i[port][8*lane+:8];
        read_q[port][bank] <= bytes[row];
      end
    end
  end

  for (genvar port = 0; port < 2; port++) begin : g_port
    always_ff @(posedge clk_i) offset_q[port] <= address_i[port][1:0];
    assign data_o[port] = 32'({2{read_q[port]}} >> 8 * offset_q[port]);
  end
endmodule
