// Which field elements are roots of the locator. It is written in the field's order, a coset a
// cycle, and read at `Lanes` support elements a cycle.
// Latency of a read: `goppa_decoder_pkg::root_map_latency`.
//
// Every reader costs area in proportion to the bits stored, and at most T cosets have a root. So
// only those are kept, in a list. A directory has a word for each group of cosets: which of them are
// in the list, and where the group's first one is. Counting flags then finds any other.
//
// The roots and the elements are secret, and address both memories. An access takes the same time
// wherever it falls.
module goppa_root_map #(
    parameter  int M         = 13,
    parameter  int T         = 119,
    parameter  int CosetBits = 4,
    parameter  int Lanes     = 16,
    localparam int Width     = 1 << CosetBits
) (
    input logic clk_i,
    // The next write is to coset 0.
    input logic rewind_i,
    // With zeros at `roots_i`, a cycle for each coset and for each of T + 1 places wipes all.
    input logic erase_i,

    input logic             write_i,
    input logic [Width-1:0] roots_i,

    input  logic                    read_i,
    input  logic [Lanes-1:0][M-1:0] elements_i,
    output logic                    found_valid_o,
    output logic [Lanes-1:0]        found_o
);
  import goppa_pkg::*;

  localparam int Bits = M - CosetBits;
  localparam int MemberBits = Bits > 4 ? 4 : larger(1, Bits - 1);
  localparam int Members = 1 << MemberBits;
  localparam int Groups = 1 << (Bits - MemberBits);

  typedef logic [index_bits(Groups)-1:0] group_t;
  typedef logic [index_bits(T + 1)-1:0] place_t;
  typedef struct packed {
    place_t first;
    logic [Members-1:0] listed;
  } entry_t;

  logic [Bits-1:0] next_q;
  group_t written_q;
  place_t free_q;
  entry_t entry_q;
  logic writes, has_root, is_whole_q, erasing_q;

  assign writes   = write_i || erase_i;
  assign has_root = roots_i != '0;

  always_ff @(posedge clk_i) begin
    written_q  <= group_t'(next_q >> MemberBits);
    is_whole_q <= writes && &next_q[MemberBits-1:0];
    if (writes) begin
      next_q <= next_q + 1'b1;
      entry_q.listed <= {has_root, entry_q.listed[Members-1:1]};
      if (next_q[MemberBits-1:0] == '0) entry_q.first <= erase_i ? '0 : free_q;
      // A coset without roots is overwritten by the next.
      if (erase_i || has_root) free_q <= free_q >= place_t'(T) ? '0 : free_q + 1'b1;
    end
    // Otherwise the place where a wipe ends would tell how many cosets had roots.
    erasing_q <= erase_i;
    if (rewind_i || erase_i && !erasing_q) free_q <= '0;
    if (rewind_i) next_q <= '0;
  end

  group_t [Lanes-1:0] groups;
  entry_t [Lanes-1:0] entries;
  place_t [Lanes-1:0] places_q;
  logic [Lanes-1:0][Width-1:0] cosets;

  goppa_ram #(
      .Width  ($bits(entry_t)),
      .Depth  (Groups),
      .Readers(Lanes)
  ) u_directory (
      .clk_i,
      .write_i        (is_whole_q),
      .write_address_i(written_q),
      .write_data_i   (entry_q),
      .read_address_i (groups),
      .read_data_o    (entries)
  );

  goppa_ram #(
      .Width  (Width),
      .Depth  (T + 1),
      .Readers(Lanes)
  ) u_list (
      .clk_i,
      .write_i        (writes),
      .write_address_i(free_q),
      .write_data_i   (roots_i),
      .read_address_i (places_q),
      .read_data_o    (cosets)
  );

  // A number is the cycles since `read_i`.
  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic [M-1:0] element_q;
    logic [MemberBits-1:0] member_q;
    // The listed cosets before this one, counted in two halves.
    logic [1:0][Members/2-1:0] earlier;
    logic [1:0][MemberBits-1:0] counts_q;
    logic [5:2][CosetBits-1:0] offset_q;
    logic [5:3] is_listed_q;
    place_t first_q;

    assign groups[lane] = group_t'(element_q >> (CosetBits + MemberBits));
    assign earlier = entries[lane].listed & ~({Members{1'b1}} << member_q);

    always_ff @(posedge clk_i) begin
      element_q <= read_i ? elements_i[lane] : '0;
      member_q  <= element_q[CosetBits+:MemberBits];
      offset_q  <= {offset_q[4:2], element_q[CosetBits-1:0]};
      first_q   <= entries[lane].first;
      for (int i = 0; i < 2; i++) counts_q[i] <= MemberBits'($countones(earlier[i]));
      is_listed_q <= {is_listed_q[4:3], entries[lane].listed[member_q]};
      places_q[lane] <= first_q + place_t'(counts_q[0]) + place_t'(counts_q[1]);
      found_o[lane] <= is_listed_q[5] && cosets[lane][offset_q[5]];
    end
  end

  goppa_delay #(
      .Cycles(goppa_decoder_pkg::root_map_latency())
  ) u_valid (
      .clk_i,
      .data_i(read_i),
      .data_o(found_valid_o)
  );
endmodule
