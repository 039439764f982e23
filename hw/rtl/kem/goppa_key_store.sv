// The secret key: the support and g in one RAM, and s in another. Key generation writes them by
// words, or they are loaded from the bytes of `SecretKey::expand_for_hardware`.
// The decoder has a wide copy of the first, since choosing among its lanes would slow other readers.
// With `WholeOrdering`, the rest of the field follows g.
// Latency: 1 cycle for a read. Loading takes a cycle a byte.
module goppa_key_store #(
    parameter  int M             = 12,
    parameter  int N             = 3488,
    parameter  int T             = 64,
    parameter  bit WholeOrdering = 0,
    // Elements that the decoder reads at once: a power of 2 above 1.
    parameter  int Lanes         = 8,
    localparam int Elements      = (WholeOrdering ? 2 ** M : N) + T,
    localparam int AddressBits   = goppa_pkg::index_bits(Elements),
    localparam int Groups        = goppa_pkg::ceil_div(N + T, Lanes),
    localparam int GroupBits     = goppa_pkg::index_bits(Groups),
    localparam int SWords        = goppa_pkg::ceil_div(N, 32),
    localparam int SAddressBits  = goppa_pkg::index_bits(SWords)
) (
    input  logic clk_i,
    // Starts a scrub of a cycle for each element and each word of s.
    input  logic rst_ni,
    output logic idle_o,

    input logic       load_i,
    input logic       byte_valid_i,
    input logic [7:0] byte_i,

    // The support is at 0 to N - 1, and g's coefficients follow.
    input  logic                          key_write_i,
    input  logic [AddressBits-1:0]        key_write_address_i,
    input  logic [          M-1:0]        key_write_data_i,
    input  logic [AddressBits-1:0]        key_read_address_i,
    output logic [          M-1:0]        key_read_data_o,
    input  logic [  GroupBits-1:0]        key_read_group_i,
    output logic [      Lanes-1:0][M-1:0] key_read_lanes_o,

    input  logic                    s_write_i,
    input  logic [SAddressBits-1:0] s_write_address_i,
    input  logic [            31:0] s_write_data_i,
    input  logic [SAddressBits-1:0] s_read_address_i,
    output logic [            31:0] s_read_data_o
);
  localparam logic [1:0] LastLane = 2'(N / 8 - 1);

  typedef enum logic [1:0] {
    Idle,
    Code,
    Rejection,
    Rest
  } state_e;

  // A scrub is a load of zeros, a word at a time. A load ends with zeros after g too.
  state_e state_q;
  logic scrubbing_q, is_zero, step, ends_word, is_last_word, write_key_q, write_s_q;
  logic [AddressBits-1:0] address_q, written_q;
  logic [ 1:0] lane_q;
  logic [31:0] word_q;

  assign idle_o = state_q == Idle && !write_s_q && !write_key_q;
  assign is_zero = scrubbing_q || state_q == Rest;
  assign step = state_q != Idle && (is_zero || byte_valid_i);
  assign is_last_word =
      int'(address_q) == (state_q == Code ? N + T : state_q == Rest ? Elements : SWords) - 1;
  assign ends_word = is_zero || lane_q == (state_q == Code ? 2'd1 : is_last_word ? LastLane : 2'd3);

  always_ff @(posedge clk_i) begin
    write_key_q <= step && state_q inside {Code, Rest};
    write_s_q   <= step && state_q == Rejection;
    written_q   <= address_q;
    if (!rst_ni || state_q inside {Idle, Rest}) word_q <= '0;
    else if (step && !scrubbing_q) word_q[8*lane_q+:8] <= byte_i;

    if (!rst_ni || load_i) begin
      {state_q, scrubbing_q} <= {Code, !rst_ni};
      {address_q, lane_q} <= '0;
    end else if (step) begin
      lane_q <= ends_word ? '0 : lane_q + 1'b1;
      if (ends_word) address_q <= is_last_word ? '0 : address_q + 1'b1;
      if (ends_word && is_last_word) state_q <= state_q == Code ? Rejection : Idle;
      if (ends_word && is_last_word && state_q == Rejection && Elements > N + T) begin
        {state_q, address_q} <= {Rest, AddressBits'(N + T)};
      end
    end
  end

  localparam int LaneBits = $clog2(Lanes);

  logic [AddressBits-1:0] written;
  logic [M-1:0] element;
  logic writes, writes_code;

  assign written = write_key_q ? written_q : key_write_address_i;
  assign element = write_key_q ? word_q[M-1:0] : key_write_data_i;
  assign writes = write_key_q || key_write_i;
  assign writes_code = writes && (!WholeOrdering || int'(written) < N + T);

  goppa_ram #(
      .Width(M),
      .Depth(Elements)
  ) u_elements (
      .clk_i,
      .write_i        (writes),
      .write_address_i(written),
      .write_data_i   (element),
      .read_address_i (key_read_address_i),
      .read_data_o    (key_read_data_o)
  );

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    goppa_ram #(
        .Width(M),
        .Depth(Groups)
    ) u_key (
        .clk_i,
        .write_i        (writes_code && written[LaneBits-1:0] == LaneBits'(lane)),
        .write_address_i(written[LaneBits+:GroupBits]),
        .write_data_i   (element),
        .read_address_i (key_read_group_i),
        .read_data_o    (key_read_lanes_o[lane])
    );
  end

  goppa_ram #(
      .Width(32),
      .Depth(SWords)
  ) u_s (
      .clk_i,
      .write_i        (write_s_q || s_write_i),
      .write_address_i(write_s_q ? written_q[SAddressBits-1:0] : s_write_address_i),
      .write_data_i   (write_s_q ? word_q : s_write_data_i),
      .read_address_i (s_read_address_i),
      .read_data_o    (s_read_data_o)
  );
endmodule
