// From syndromes in the evaluator's shift register to the error locator.
//
// Each `Unload` brings T syndromes, which Berlekamp-Massey takes at its own pace. With `Extend`
// there is one such half, and the other is derived from it.
module goppa_key_equation #(
    parameter int M        = 13,
    parameter int T        = 119,
    parameter int BlockLen = 20,
    parameter bit Extend   = 0
) (
    input logic clk_i,
    input logic rst_ni,
    input logic scrub_i,

    // For `Extend`: g, highest coefficient first, which stays until `erase_i`.
    input logic         erase_i,
    input logic         goppa_valid_i,
    input logic [M-1:0] goppa_i,

    input  logic         unloaded_i,
    input  logic [M-1:0] syndrome_i,
    output logic         take_o,
    // A pulse when a half has been taken, and whether one has been.
    output logic         emptied_o,
    output logic         half_taken_o,

    output logic         locator_valid_o,
    output logic         locator_last_o,
    output logic [M-1:0] locator_o,
    // From the locator until the scrub.
    output logic         full_length_o
);
  localparam int CountBits = goppa_pkg::index_bits(T);

  logic [CountBits-1:0] taken_q;
  logic stocked_q, derived_q, ready, takes_last, full_length, window_valid, window_last;
  logic [M-1:0] derived;
  logic [BlockLen-1:0][M-1:0] window;

  assign take_o = stocked_q && ready;
  assign takes_last = take_o && taken_q == CountBits'(T - 1);

  always_ff @(posedge clk_i) begin
    emptied_o <= takes_last;
    if (take_o) taken_q <= takes_last ? '0 : taken_q + 1'b1;
    if (unloaded_i) stocked_q <= 1'b1;
    if (takes_last) {stocked_q, half_taken_o, derived_q} <= {2'b01, Extend};
    if (locator_valid_o) {derived_q, full_length_o} <= {1'b0, full_length};
    if (scrub_i || !rst_ni) {taken_q, stocked_q, derived_q, half_taken_o, full_length_o} <= '0;
  end

  goppa_berlekamp_massey #(
      .M       (M),
      .T       (T),
      .BlockLen(BlockLen)
  ) u_berlekamp_massey (
      .clk_i,
      .rst_ni,
      .syndrome_valid_i(stocked_q || derived_q),
      .syndrome_ready_o(ready),
      .syndrome_i      (derived_q ? derived : syndrome_i),
      .locator_valid_o,
      .locator_last_o,
      .locator_o,
      .full_length_o   (full_length),
      .window_valid_o  (window_valid),
      .window_last_o   (window_last),
      .window_o        (window)
  );

  if (Extend) begin : g_extend
    goppa_syndrome_extender #(
        .M       (M),
        .T       (T),
        .BlockLen(BlockLen)
    ) u_extender (
        .clk_i,
        .restart_i     (scrub_i),
        .erase_i,
        .goppa_valid_i,
        .goppa_i,
        .window_valid_i(window_valid),
        .window_last_i (window_last),
        .window_i      (window),
        .syndrome_o    (derived)
    );
  end else begin : g_two_halves
    logic unused_extender;
    assign unused_extender = ^{erase_i, goppa_valid_i, goppa_i, window_valid, window_last, window};
    assign derived = '0;
  end
endmodule
