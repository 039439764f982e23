// U, the part of the left blocks that forward elimination leaves above the diagonal. DPEA keeps it
// as the decisions of back substitution.
//
// Left block c ends with c `Stages` rows of U, and substitution wants the last block's first. They
// are stored in that order, so a right block reads the memory from end to end.
//
// Latency: bit i of a word is at `upper_o` 2 + i cycles after `read_i`, when its row is at stage i.
module goppa_upper_triangle #(
    parameter  int Rows        = 768,
    parameter  int Stages      = 32,
    parameter  int ScrubBits   = 16,
    localparam int RowBits     = goppa_pkg::index_bits(Rows),
    localparam int Blocks      = goppa_pkg::ceil_div(Rows, Stages),
    localparam int Words       = Stages * Blocks * (Blocks - 1) / 2,
    localparam int AddressBits = goppa_pkg::index_bits(Words)
) (
    input logic clk_i,
    input logic rst_ni,

    // The rows of left blocks as they leave the array. The last one at each index counts.
    input logic               write_i,
    input logic [RowBits-1:0] index_i,
    input logic [ Stages-1:0] row_i,
    input logic               block_ends_i,

    input  logic              read_i,
    output logic [Stages-1:0] upper_o,

    // Writes `row_i`.
    input logic                 scrub_i,
    input logic [ScrubBits-1:0] scrub_address_i
);
  if (Blocks < 2 || ScrubBits < AddressBits) begin : g_bad_size
    $fatal(1, "Rows must exceed Stages, and ScrubBits must reach every word");
  end

  // This block's rows of U start at index `first_q`, and index j belongs at `offset_q` + j.
  logic [RowBits:0] first_q;
  logic [AddressBits-1:0] offset_q, read_address_q, write_address_q;
  logic write_q, read_q;
  logic [Stages-1:0] row_q, word, word_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      first_q  <= (RowBits + 1)'(Rows);
      offset_q <= AddressBits'(Words - Rows);
    end else if (block_ends_i) begin
      first_q  <= first_q - (RowBits + 1)'(Stages);
      offset_q <= offset_q + AddressBits'(first_q) - AddressBits'(Rows);
    end

    write_q <= scrub_i || write_i && {1'b0, index_i} >= first_q;
    write_address_q <= scrub_i ? AddressBits'(scrub_address_i) : offset_q + AddressBits'(index_i);
    row_q <= row_i;

    if (!rst_ni || read_i && read_address_q == AddressBits'(Words - 1)) read_address_q <= '0;
    else if (read_i) read_address_q <= read_address_q + 1'b1;
    read_q <= read_i;
    word_q <= read_q ? word : '0;
  end

  goppa_ram #(
      .Width(Stages),
      .Depth(Words)
  ) u_words (
      .clk_i,
      .write_i        (write_q),
      .write_address_i(write_address_q),
      .write_data_i   (row_q),
      .read_address_i (read_address_q),
      .read_data_o    (word)
  );

  assign upper_o[0] = word_q[0];

  for (genvar i = 1; i < Stages; i++) begin : g_skew
    goppa_delay #(
        .Cycles(i)
    ) u_delay (
        .clk_i,
        .data_i(word_q[i]),
        .data_o(upper_o[i])
    );
  end

  logic unused;
  assign unused = ^scrub_address_i;
endmodule
