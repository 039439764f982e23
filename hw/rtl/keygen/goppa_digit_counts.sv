// One counter for each value of a byte, for a counting sort. It takes a digit a cycle.
// Latency: `count_o` is the digit's counter before the update, 2 cycles later.
//
// The two updates that memory has not yet seen are forwarded, so equal digits cause no stall.
module goppa_digit_counts #(
    parameter int CountBits = 12
) (
    input logic clk_i,

    // The update, which must hold until the last digit is through. Counting adds 1. Summing stores
    // the total of the counters before, over digits given in consecutive cycles. Neither stores 0.
    input logic counting_i,
    input logic summing_i,

    input  logic                 valid_i,
    input  logic [          7:0] digit_i,
    output logic [CountBits-1:0] count_o
);
  logic [2:1] valid_q, is_same_q;
  logic [2:1][7:0] digit_q;
  logic [CountBits-1:0] stored, updated, updated_q, total_q;

  assign updated = counting_i ? count_o + 1'b1 : total_q;

  goppa_ram #(
      .Width(CountBits),
      .Depth(256)
  ) u_counts (
      .clk_i,
      .write_i        (valid_q[2]),
      .write_address_i(digit_q[2]),
      .write_data_i   (updated),
      .read_address_i (digit_i),
      .read_data_o    (stored)
  );

  always_ff @(posedge clk_i) begin
    valid_q   <= {valid_q[1], valid_i};
    digit_q   <= {digit_q[1], digit_i};
    is_same_q <= valid_q & {digit_i == digit_q[2], digit_i == digit_q[1]};
    count_o   <= is_same_q[1] ? updated : is_same_q[2] ? updated_q : stored;
    updated_q <= updated;
    total_q   <= summing_i && valid_q[2] ? total_q + count_o : '0;
  end
endmodule
