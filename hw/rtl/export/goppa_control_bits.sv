// The secret key's control bits: the Benes network for a permutation P of q = 2^M points.
// Latency: about 4 M q cycles. Scrubbing takes q.
//
// It follows the specification's recursion, with all the networks of one level side by side: those of
// level l pair the points that differ in bit l, which is `stride_q`. A level has three passes.
//
//   Link    R(P(x) ^ stride) = P(x ^ stride)
//   Walk    Each cycle of R is followed from its least point. A point passed sets its pair's switch
//           in the first layer. Every step sets a pair or goes on to the next, so there are q.
//   Route   The last layer's switches follow, and P becomes what is left between the two layers.
//
// P decides addresses in these memories, and never when anything happens.
module goppa_control_bits #(
    parameter  int M         = 12,
    localparam int LevelBits = goppa_pkg::index_bits(M),
    localparam int ByteBits  = M - 4
) (
    input  logic clk_i,
    // Starts a scrub. It must also follow each use.
    input  logic rst_ni,
    output logic idle_o,

    // After the start it asks for P(0) to P(q - 1), and each must come 3 cycles later.
    input  logic         start_i,
    output logic [M-1:0] point_o,
    input  logic [M-1:0] image_i,

    // From then on: a byte of a level's first or last layer, 2 cycles after its address.
    output logic                 done_o,
    input  logic [LevelBits-1:0] level_i,
    input  logic [ ByteBits-1:0] byte_i,
    output logic [          7:0] first_o,
    output logic [          7:0] last_o
);
  typedef logic [M-1:0] point_t;
  typedef logic [M-2:0] pair_t;
  typedef enum logic [2:0] {
    Scrub,
    Idle,
    Load,
    Link,
    Walk,
    Route,
    Done
  } phase_e;

  // A pass has q steps, of 2 cycles in a walk, and then 8 cycles that empty the pipeline.
  phase_e phase_q;
  logic [M+1:0] step_q;
  logic [LevelBits-1:0] level_q;
  point_t stride_q;
  // The bits below the stride.
  pair_t lower_q;
  logic draining, pass_ends;

  function automatic pair_t pair_of(point_t point, pair_t lower);
    return point[M-2:0] & lower | point[M-1:1] & ~lower;
  endfunction

  assign draining = phase_q == Walk ? step_q[M+1] : step_q[M];
  assign pass_ends = draining && step_q[3];
  assign idle_o = phase_q == Idle;
  assign done_o = phase_q == Done;

  always_ff @(posedge clk_i) begin
    step_q <= !rst_ni || idle_o || done_o || pass_ends ? '0 : step_q + 1'b1;
    if (!rst_ni) begin
      {phase_q, level_q, stride_q, lower_q} <= {Scrub, LevelBits'(0), point_t'(1), pair_t'(0)};
    end else if (pass_ends && phase_q == Route && !stride_q[M-1]) begin
      phase_q  <= Link;
      level_q  <= level_q + 1'b1;
      stride_q <= stride_q << 1;
      lower_q  <= {lower_q[M-3:0], 1'b1};
    end else if (pass_ends || idle_o && start_i) begin
      phase_q <= phase_e'(phase_q + 1'b1);
    end
  end

  // A sweep takes the points pair by pair. A number is the cycles since its point was in `point_o`.
  logic [5:1] valid_q, is_upper_q;
  point_t [5:1] point_q;
  point_t [6:2] image_q;
  point_t next_pair, stored_image, walker_q, stored_link;
  logic sweeping, walks, is_set, switch_of_image, switch_of_point;
  logic unused_is_set;

  assign sweeping = phase_q inside {Scrub, Load, Link, Route} && !draining;
  assign walks = phase_q == Walk && step_q[0] && !draining;
  assign next_pair = ((point_o | stride_q) + 1'b1) & ~stride_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) point_o <= '0;
    else if (sweeping && !step_q[0]) point_o <= point_o | stride_q;
    else if (sweeping || walks && is_set) point_o <= next_pair;

    if (phase_q != Walk) walker_q <= '0;
    else if (walks) walker_q <= is_set ? next_pair : stored_link;

    valid_q <= rst_ni ? {valid_q[4:1], sweeping} : '0;
    is_upper_q <= {is_upper_q[4:1], step_q[0]};
    point_q <= {point_q[4:1], point_o};
    image_q <= {image_q[5:2], stored_image};
    if (phase_q == Load) image_q[4] <= image_i;
    if (phase_q == Route && switch_of_image) image_q[4] <= image_q[3] ^ stride_q;
    if (!(phase_q inside {Load, Link, Route})) image_q[4:2] <= '0;
  end

  // After the first layer, the two images of a pair go to different halves.
  point_t routed;
  logic scrubs, links;

  assign routed = point_q[5] & ~stride_q | image_q[5] & stride_q;
  assign scrubs = phase_q == Scrub;
  assign links  = phase_q inside {Scrub, Link} && valid_q[5];

  goppa_ram #(
      .Width(M),
      .Depth(2 ** M)
  ) u_images (
      .clk_i,
      .write_i        (valid_q[5] && phase_q != Link),
      .write_address_i(phase_q == Route ? routed : point_q[5]),
      .write_data_i   (image_q[5]),
      .read_address_i (point_o),
      .read_data_o    (stored_image)
  );

  goppa_ram #(
      .Width(M),
      .Depth(2 ** M)
  ) u_links (
      .clk_i,
      .write_i        (links),
      .write_address_i(scrubs ? point_q[5] : image_q[5] ^ stride_q),
      .write_data_i   (is_upper_q[5] ? image_q[6] : image_q[4]),
      .read_address_i (walker_q),
      .read_data_o    (stored_link)
  );

  // For each pair: whether its switch in the first layer is set, and to what.
  pair_t walked, looked_up;

  assign walked = pair_of(walker_q, lower_q);
  assign looked_up = phase_q == Walk ? walked : pair_of(image_q[2], lower_q);

  goppa_ram #(
      .Width  (2),
      .Depth  (2 ** (M - 1)),
      .Readers(2)
  ) u_switches (
      .clk_i,
      .write_i        (links || walks && !is_set),
      .write_address_i(links ? pair_of(point_q[5], lower_q) : walked),
      .write_data_i   ({!links, (walker_q & stride_q) != '0}),
      .read_address_i ({pair_of(point_q[4], lower_q), looked_up}),
      .read_data_o    ({unused_is_set, switch_of_point, is_set, switch_of_image})
  );

  // Both layers leave in the order of the pairs, so 16 steps make a byte of each.
  logic [7:0] first_q, last_q;
  logic [M-1:0] gathered_q;
  logic [15:0] stored_bytes;
  logic is_whole;

  assign is_whole = valid_q[5] && phase_q == Route && &gathered_q[3:0];

  always_ff @(posedge clk_i) begin
    gathered_q <= valid_q[5] ? gathered_q + 1'b1 : '0;
    if (phase_q != Route) {first_q, last_q} <= '0;
    else if (valid_q[5] && !is_upper_q[5]) begin
      first_q <= {switch_of_point, first_q[7:1]};
      last_q  <= {(image_q[5] & stride_q) != '0, last_q[7:1]};
    end
    {first_o, last_o} <= done_o ? stored_bytes : '0;
  end

  goppa_ram #(
      .Width(16),
      .Depth(2 ** (LevelBits + ByteBits))
  ) u_layers (
      .clk_i,
      .write_i(scrubs && valid_q[5] || is_whole),
      .write_address_i(scrubs ? (LevelBits + ByteBits)'(gathered_q) : {level_q, gathered_q[M-1:4]}),
      .write_data_i({first_q, last_q}),
      .read_address_i({level_i, byte_i}),
      .read_data_o(stored_bytes)
  );
endmodule
