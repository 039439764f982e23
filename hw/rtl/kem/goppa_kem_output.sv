// The AXI4-Stream output of `goppa_kem`. It passes whole words on, or packs bytes into them.
// Latency: 1 cycle. Words pass at one a cycle; bytes do too, with a pause of 1 cycle after each word.
// A byte that TKEEP leaves out is zero, and nothing stays once it has been taken.
module goppa_kem_output #(
    parameter int WordBits = 64
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic idle_o,

    input  logic                word_valid_i,
    output logic                word_ready_o,
    input  logic [WordBits-1:0] word_i,
    input  logic                word_last_i,

    input  logic       byte_valid_i,
    output logic       byte_ready_o,
    input  logic [7:0] byte_i,
    input  logic       byte_last_i,

    output logic                  tvalid_o,
    input  logic                  tready_i,
    output logic [  WordBits-1:0] tdata_o,
    output logic [WordBits/8-1:0] tkeep_o,
    output logic                  tlast_o
);
  localparam int Lanes = WordBits / 8;

  if (WordBits % 8 != 0 || WordBits < 16) begin : g_bad_word
    $fatal(1, "WordBits must be a multiple of 8, and at least 16");
  end

  logic taking_word;
  logic [Lanes-1:0] filled;

  assign idle_o = !tkeep_o[0];
  assign word_ready_o = !tvalid_o || tready_i;
  assign byte_ready_o = !tvalid_o;
  assign taking_word = word_valid_i && word_ready_o;
  assign filled = {tkeep_o[Lanes-2:0], 1'b1};

  always_ff @(posedge clk_i) begin
    if (!rst_ni || tvalid_o && tready_i && !taking_word) begin
      {tvalid_o, tlast_o, tkeep_o} <= '0;
      tdata_o <= '0;
    end else if (taking_word) begin
      {tvalid_o, tlast_o, tkeep_o} <= {1'b1, word_last_i, {Lanes{1'b1}}};
      tdata_o <= word_i;
    end else if (byte_valid_i && byte_ready_o) begin
      {tvalid_o, tlast_o, tkeep_o} <= {byte_last_i || filled[Lanes-1], byte_last_i, filled};
      for (int i = 0; i < Lanes; i++) if (filled[i] && !tkeep_o[i]) tdata_o[8*i+:8] <= byte_i;
    end
  end

  goppa_stream_rule #(
      .Width(9)
  ) u_byte_rule (
      .clk_i,
      .rst_ni,
      .valid_i(byte_valid_i),
      .ready_i(byte_ready_o),
      .data_i ({byte_last_i, byte_i})
  );
endmodule
