// Room for two blocks of the public key, so that one can leave at any pace while the array, which
// cannot stall, works on the next.
//
// Latency: a block's first word is valid 2 cycles after `commit_i`. A word leaves every other cycle
// at most. `key_o` only ever shows words of committed blocks.
module goppa_key_blocks #(
    parameter  int Rows        = 768,
    parameter  int Columns     = 2720,
    parameter  int BlockBits   = 32,
    localparam int RowBits     = goppa_pkg::index_bits(Rows),
    localparam int AddressBits = RowBits + 1
) (
    input logic clk_i,
    input logic rst_ni,

    // A block is written in any order, and the last row at each index counts.
    output logic                 has_room_o,
    input  logic                 write_i,
    input  logic [  RowBits-1:0] index_i,
    input  logic [BlockBits-1:0] row_i,
    input  logic                 commit_i,

    output logic                 key_valid_o,
    input  logic                 key_ready_i,
    output logic [BlockBits-1:0] key_o,
    output logic                 key_last_o,

    // Writes `row_i`.
    input logic                   scrub_i,
    input logic [AddressBits-1:0] scrub_address_i
);
  localparam int Blocks = goppa_pkg::ceil_div(Columns, BlockBits);
  localparam logic [BlockBits-1:0] LastColumns = {BlockBits{1'b1}} >> Blocks * BlockBits - Columns;

  typedef logic [goppa_pkg::index_bits(Blocks)-1:0] block_t;

  // Blocks that are committed and not yet read.
  logic [1:0] waiting_q;
  logic written_half_q;
  block_t block_q;
  logic [RowBits-1:0] index_q;
  logic [BlockBits-1:0] word;
  logic fetches, is_last_row, is_last_block;

  assign has_room_o = waiting_q != 2;
  assign fetches = waiting_q != 0 && !key_valid_o;
  assign is_last_row = index_q == RowBits'(Rows - 1);
  assign is_last_block = block_q == block_t'(Blocks - 1);

  goppa_ram #(
      .Width(BlockBits),
      .Depth(2 * Rows)
  ) u_rows (
      .clk_i,
      .write_i        (scrub_i || write_i),
      .write_address_i(scrub_i ? scrub_address_i : {index_i, written_half_q}),
      .write_data_i   (row_i),
      .read_address_i ({index_q, block_q[0]}),
      .read_data_o    (word)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {waiting_q, written_half_q, block_q, index_q} <= '0;
      {key_valid_o, key_o, key_last_o} <= '0;
    end else begin
      waiting_q <= waiting_q + 2'(commit_i) - 2'(fetches && is_last_row);
      written_half_q <= written_half_q ^ commit_i;
      key_valid_o <= fetches || key_valid_o && !key_ready_i;
      if (fetches) begin
        key_o <= is_last_block ? word & LastColumns : word;
        key_last_o <= is_last_block && is_last_row;
        index_q <= is_last_row ? '0 : index_q + 1'b1;
        block_q <= block_q + block_t'(is_last_row);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_ni) begin
      assert (has_room_o || !(write_i || commit_i));
      if ($past(rst_ni && key_valid_o && !key_ready_i)) begin
        assert (key_valid_o && $stable({key_o, key_last_o}));
      end
    end
  end
endmodule
