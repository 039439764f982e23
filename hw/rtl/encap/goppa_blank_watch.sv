// Notices a public key that was never wholly written, by the library's rule: its last 8 bytes, or the
// last 16 of any 4 KiB, are all 0x00 or all 0xFF. A ciphertext to such a key gives its secret away.
// Latency: 3 cycles from the word that ends such a run.
module goppa_blank_watch #(
    parameter int KeyBytes = 261120,
    parameter int WordBits = 256
) (
    input  logic clk_i,
    // Low until the key's first word, and again after its last.
    input  logic rst_ni,
    output logic blank_o,

    input logic                valid_i,
    input logic [WordBits-1:0] word_i
);
  localparam int Lanes = WordBits / 8;
  localparam int Words = goppa_pkg::ceil_div(KeyBytes, Lanes);
  localparam int PageBytes = 4096;
  localparam int PageRun = 16;
  localparam int EndRun = 8;
  localparam int PageBits = $clog2(PageBytes / Lanes);

  typedef logic [Lanes-1:0] lanes_t;

  // The lanes of word `at` that are among the `run` bytes before `stop`.
  function automatic lanes_t run_lanes(int at, int stop, int run);
    lanes_t lanes = '0;
    for (int word = (stop - run) / Lanes; word * Lanes < stop; word++) begin
      for (int i = 0; i < Lanes; i++) begin
        if (word * Lanes + i >= stop - run && word * Lanes + i < stop) lanes[i] |= at == word;
      end
    end
    return lanes;
  endfunction

  logic [$clog2(Words)-1:0] count_q;
  // The first index is the run, a page's and then the key's. The second is 0x00 and then 0xFF.
  lanes_t [1:0] in_run_q, is_filled_q;
  logic [1:0] ends_q, ended_q;
  logic [1:0][1:0] holds_q;

  always_ff @(posedge clk_i) begin
    count_q <= count_q + $bits(count_q)'(valid_i);
    in_run_q[0] <= run_lanes(int'(count_q[PageBits-1:0]), PageBytes, PageRun);
    in_run_q[1] <= run_lanes(int'(count_q), KeyBytes, EndRun);
    // The key's last word may fill a page with bytes that are not the key's.
    ends_q[0] <= &count_q[PageBits-1:0] && (KeyBytes % Lanes == 0 || int'(count_q) != Words - 1);
    ends_q[1] <= int'(count_q) == Words - 1;
    if (!valid_i) {in_run_q, ends_q} <= '0;
    for (int i = 0; i < Lanes; i++) begin
      {is_filled_q[1][i], is_filled_q[0][i]} <= {&word_i[8*i+:8], word_i[8*i+:8] == '0};
    end

    for (int run = 0; run < 2; run++) begin
      for (int fill = 0; fill < 2; fill++) begin
        holds_q[run][fill] <=
            (holds_q[run][fill] || ended_q[run]) && (in_run_q[run] & ~is_filled_q[fill]) == '0;
      end
    end
    ended_q <= ends_q;
    blank_o <= (ended_q & {|holds_q[1], |holds_q[0]}) != '0;

    if (!rst_ni) begin
      {count_q, in_run_q, is_filled_q, ends_q, ended_q, blank_o} <= '0;
      holds_q <= '1;
    end
  end
endmodule
