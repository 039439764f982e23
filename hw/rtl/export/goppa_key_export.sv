// Sends a generated key's seed, or the whole secret key as the specification stores it: the seed, the
// pivots, g, the control bits and s.
// Latency: 5 cycles a byte, and before the control bits `goppa_control_bits`'s. Its scrub follows.
module goppa_key_export #(
    parameter  int M            = 12,
    parameter  int N            = 3488,
    parameter  int T            = 64,
    localparam int AddressBits  = goppa_pkg::index_bits(2 ** M + T),
    localparam int SAddressBits = goppa_pkg::index_bits(goppa_pkg::ceil_div(N, 32))
) (
    input  logic clk_i,
    // Starts a scrub.
    input  logic rst_ni,
    output logic idle_o,
    input  logic start_i,
    // The whole key. It holds until the end.
    input  logic whole_i,

    input  logic        seed_valid_i,
    output logic        seed_ready_o,
    input  logic [31:0] seed_i,
    input  logic [63:0] pivots_i,

    // To `goppa_key_store`, with the whole ordering.
    output logic [ AddressBits-1:0] key_address_o,
    input  logic [           M-1:0] key_data_i,
    output logic [SAddressBits-1:0] s_address_o,
    input  logic [            31:0] s_data_i,

    output goppa_kem_pkg::byte_t byte_o,
    input  logic                 ready_i
);
  localparam int LevelBits = goppa_pkg::index_bits(M);
  localparam int LayerBytes = 2 ** (M - 4);

  typedef logic [M-3:0] index_t;
  typedef enum logic [2:0] {
    Idle,
    Seed,
    Pivots,
    Polynomial,
    Compute,
    // The innermost level has only a last layer.
    FirstLayers,
    LastLayers,
    Rejection
  } part_e;

  part_e part_q;
  index_t index_q, last;
  logic [LevelBits-1:0] level_q;
  // A byte is offered once its index has stood for as long as the memories take.
  logic [2:0] age_q;
  logic [M-1:0] point, element_q, image;
  logic [7:0] first_layer, last_layer, data;
  logic bits_idle, bits_done, bits_start_q, bits_reset_q, is_taken, is_last;

  always_comb begin
    unique case (part_q)
      Seed: {last, data} = {index_t'(31), seed_i[8*index_q[1:0]+:8]};
      Pivots: {last, data} = {index_t'(7), pivots_i[8*index_q[2:0]+:8]};
      Polynomial: {last, data} = {index_t'(2 * T - 1), 8'(element_q >> 8 * index_q[0])};
      FirstLayers: {last, data} = {index_t'(LayerBytes - 1), first_layer};
      LastLayers: {last, data} = {index_t'(LayerBytes - 1), last_layer};
      default: {last, data} = {index_t'(N / 8 - 1), s_data_i[8*index_q[1:0]+:8]};
    endcase
  end

  assign idle_o = part_q == Idle && bits_idle && !bits_reset_q;
  assign is_taken = byte_o.valid && ready_i;
  assign is_last = index_q == last;
  assign seed_ready_o = part_q == Seed && is_taken && &index_q[1:0];
  assign s_address_o = SAddressBits'(index_q >> 2);

  always_ff @(posedge clk_i) begin
    {bits_start_q, bits_reset_q} <= '0;
    age_q <= part_q inside {Idle, Compute} || is_taken ? '0 : {age_q[1:0], 1'b1};
    byte_o <= '0;
    if (age_q[2] && !is_taken && (part_q != Seed || seed_valid_i)) begin
      byte_o <= '{
          valid: 1'b1,
          last: is_last && (whole_i ? part_q == Rejection : part_q == Seed),
          data: data
      };
    end

    if (start_i) part_q <= Seed;
    if (part_q == Compute && bits_done) part_q <= FirstLayers;
    if (is_taken) index_q <= is_last ? '0 : index_q + 1'b1;
    if (is_taken && is_last) begin
      part_q <= byte_o.last ? Idle : part_e'(part_q + 1'b1);
      bits_start_q <= part_q == Polynomial;
      bits_reset_q <= part_q == Rejection;
      if (part_q == FirstLayers) begin
        level_q <= level_q + 1'b1;
        if (int'(level_q) != M - 2) part_q <= FirstLayers;
      end
      if (part_q == LastLayers && level_q != '0) {part_q, level_q} <= {LastLayers, level_q - 1'b1};
    end

    if (part_q == Polynomial) key_address_o <= AddressBits'(N + int'(index_q) / 2);
    else key_address_o <= AddressBits'(int'(point) < N ? int'(point) : int'(point) + T);
    element_q <= part_q inside {Polynomial, Compute} ? key_data_i : '0;

    if (!rst_ni) begin
      {part_q, index_q, level_q} <= {Idle, index_t'(0), LevelBits'(0)};
      {age_q, byte_o, bits_start_q, bits_reset_q} <= '0;
    end
  end

  // The support is the permutation with its bits reversed.
  always_comb for (int i = 0; i < M; i++) image[i] = element_q[M-1-i];

  goppa_control_bits #(
      .M(M)
  ) u_bits (
      .clk_i,
      .rst_ni (rst_ni && !bits_reset_q),
      .idle_o (bits_idle),
      .start_i(bits_start_q),
      .point_o(point),
      .image_i(image),
      .done_o (bits_done),
      .level_i(level_q),
      .byte_i (index_q[M-5:0]),
      .first_o(first_layer),
      .last_o (last_layer)
  );
endmodule
