// The array's decisions, one word for each cycle of a block.
//
// Every block goes through the same passes at the same pace, so the words are kept as the array
// makes them, with each stage at another row, and need no reordering. A left block writes back
// what it replays, and so appends its own search to the log.
//
// Latency: a block's first word is at `log_o` 2 cycles after `running_i` rises.
module goppa_elimination_log #(
    parameter  int Stages      = 32,
    parameter  int Words       = 1024,
    localparam int AddressBits = goppa_pkg::index_bits(Words)
) (
    input logic clk_i,

    // High throughout a block, and low between blocks.
    input  logic              running_i,
    input  logic              is_left_i,
    output logic [Stages-1:0] log_o,
    // What becomes of `log_o`, a cycle later.
    input  logic [Stages-1:0] log_i,

    // Makes `log_o` zero, and writes what comes back.
    input logic                   scrub_i,
    input logic [AddressBits-1:0] scrub_address_i
);
  logic [AddressBits-1:0] address_q, write_address;
  logic write;
  logic [Stages-1:0] word;

  always_ff @(posedge clk_i) begin
    // Back substitution outlasts the log.
    if (!running_i) address_q <= '0;
    else if (address_q != AddressBits'(Words - 1)) address_q <= address_q + 1'b1;
    log_o <= scrub_i ? '0 : word;
  end

  goppa_delay #(
      .Width (1 + AddressBits),
      .Cycles(3)
  ) u_write (
      .clk_i,
      .data_i(scrub_i ? {1'b1, scrub_address_i} : {running_i && is_left_i, address_q}),
      .data_o({write, write_address})
  );

  goppa_ram #(
      .Width(Stages),
      .Depth(Words)
  ) u_words (
      .clk_i,
      .write_i        (write),
      .write_address_i(write_address),
      .write_data_i   (log_i),
      .read_address_i (address_q),
      .read_data_o    (word)
  );
endmodule
