// The shift register beside the array: coefficients enter it one a cycle, and syndromes leave so.
//
// A polynomial enters highest coefficient first, so a shift multiplies what is there by x. With
// `convert_i` it does that in the basis that `goppa_evaluator` needs: entry j 2^k + u belongs to
// s_k^j X_u, where k is `CosetBits` and X_u is the product of s_i over the bits i of u. From
// s_i^2 = s_(i+1) + s_i(z^i) s_i, an entry whose lowest set bit is i < k gains one more term.
// So the change of basis takes no cycle of its own. For k = 0 the basis is the powers of x.
module goppa_shifter #(
    parameter  int M         = 13,
    parameter  int Rows      = 120,
    parameter  int CosetBits = 0,
    localparam int Width     = 1 << CosetBits
) (
    input logic clk_i,
    input logic clear_i,

    input  logic         shift_i,
    input  logic         convert_i,
    input  logic [M-1:0] serial_i,
    output logic [M-1:0] serial_o,

    input  logic [ Rows-1:0]        write_i,
    input  logic [Width-1:0][M-1:0] rows_i [Rows],
    output logic [Width-1:0][M-1:0] rows_o [Rows]
);
  for (genvar row = 0; row < Rows; row++) begin : g_row
    logic [Width-1:0][M-1:0] entries_q, shifted;

    assign shifted[0] = row == 0 ? serial_i : rows_o[row==0?0 : row-1][Width-1];

    for (genvar u = 1; u < Width; u++) begin : g_tap
      localparam int LowestBit = u & -u;
      logic [M-1:0] term;

      goppa_gf_linear #(
          .M  (M),
          .Map(goppa_decoder_pkg::step_map(M, $clog2(LowestBit)))
      ) u_scale (
          .x_i    (entries_q[u+LowestBit-1]),
          .image_o(term)
      );

      assign shifted[u] = entries_q[u-1] ^ (convert_i ? term : '0);
    end

    always_ff @(posedge clk_i) begin
      if (clear_i) entries_q <= '0;
      else if (write_i[row]) entries_q <= rows_i[row];
      else if (shift_i) entries_q <= shifted;
    end

    assign rows_o[row] = entries_q;
  end

  if (CosetBits == 0) begin : g_plain
    logic unused_convert;
    assign unused_convert = convert_i;
  end

  assign serial_o = rows_o[Rows-1][Width-1];
endmodule
