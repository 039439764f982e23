// Moves packets between memory and the core's streams, at four bytes a cycle. Both directions share
// one port of the memory, and sending goes first: the core takes a whole packet before it answers.
//
//   0  send: the address              3  receive: the rows
//   1  send: the length. It starts.   4  receive: the bytes in a row. It starts.
//   2  receive: the address           5  stop
//
// Beat i of a packet continues row i % rows. Nothing is written past a row's end.
module goppa_system_dma #(
    parameter int AddressBits = 21,
    // The width of the stream that it receives: a multiple of 32.
    parameter int BeatBits    = 96
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                   write_i,
    input  logic [            2:0] register_i,
    input  logic [AddressBits-1:0] value_i,
    output logic                   receiving_o,
    // A pulse after a packet's last beat, and whether that had no bytes.
    output logic                   received_o,
    output logic                   failed_o,

    output logic [AddressBits-1:0] memory_address_o,
    output logic [            3:0] memory_write_o,
    output logic [           31:0] memory_data_o,
    input  logic [           31:0] memory_data_i,

    output logic        send_tvalid_o,
    input  logic        send_tready_i,
    output logic [31:0] send_tdata_o,
    output logic [ 3:0] send_tkeep_o,
    output logic        send_tlast_o,

    input  logic                  receive_tvalid_i,
    output logic                  receive_tready_o,
    input  logic [  BeatBits-1:0] receive_tdata_i,
    input  logic [BeatBits/8-1:0] receive_tkeep_i,
    input  logic                  receive_tlast_i
);
  typedef logic [AddressBits-1:0] number_t;

  logic stops;

  assign stops = !rst_ni || write_i && register_i == 5;

  number_t source_q, left_q, next_source;
  logic sending_q, sends;

  assign sends = send_tvalid_o && send_tready_i;
  assign next_source = sends ? source_q + 4 : source_q;
  assign send_tdata_o = send_tvalid_o ? memory_data_i : '0;
  assign send_tlast_o = left_q <= 4;
  assign send_tkeep_o = left_q < 4 ? ~(4'hf << left_q[1:0]) : '1;

  always_ff @(posedge clk_i) begin
    source_q <= write_i && register_i == 0 ? value_i : next_source;
    send_tvalid_o <= sending_q;
    if (sends) left_q <= left_q - 4;
    if (write_i && register_i == 1) {sending_q, left_q} <= {1'b1, value_i};
    if (stops || sends && send_tlast_o) {sending_q, send_tvalid_o} <= '0;
  end

  // `piece_q` counts a beat's bytes, and `column_q` those that every row already has.
  number_t base_q, rows_q, row_bytes_q, row_q, row_start_q, column_q, piece_q;
  logic stores, takes;

  assign stores = receiving_o && !sending_q && receive_tvalid_i;
  assign receive_tready_o = stores && piece_q == number_t'(BeatBits / 8 - 4);
  assign takes = receive_tready_o;
  assign memory_address_o = sending_q ? next_source : row_start_q + column_q + piece_q;
  assign memory_data_o = 32'(receive_tdata_i >> 8 * piece_q);

  for (genvar lane = 0; lane < 4; lane++) begin : g_lane
    logic is_kept;
    assign is_kept = 1'(receive_tkeep_i >> piece_q + lane);
    assign memory_write_o[lane] = stores && is_kept && column_q + piece_q + lane < row_bytes_q;
  end

  always_ff @(posedge clk_i) begin
    received_o <= takes && receive_tlast_i;
    if (stores) piece_q <= takes ? '0 : piece_q + 4;
    if (takes) begin
      {row_q, row_start_q} <= {row_q + 1'b1, row_start_q + row_bytes_q};
      if (row_q + 1'b1 == rows_q) begin
        {row_q, row_start_q} <= {number_t'(0), base_q};
        if (column_q < row_bytes_q) column_q <= column_q + number_t'(BeatBits / 8);
      end
      if (receive_tlast_i) {receiving_o, failed_o} <= {1'b0, receive_tkeep_i == '0};
    end

    if (write_i && register_i == 2) base_q <= value_i;
    if (write_i && register_i == 3) rows_q <= value_i;
    if (write_i && register_i == 4) begin
      {receiving_o, row_bytes_q, row_start_q} <= {1'b1, value_i, base_q};
      {row_q, column_q, piece_q} <= '0;
    end
    if (stops) {receiving_o, received_o, failed_o} <= '0;
  end
endmodule
