// Accepts or refuses the commands of `goppa_kem`, and keeps its status.
// Latency: a command starts 1 cycle after it arrives, and ends 2 cycles after every unit is idle.
//
// Every unit scrubs itself after a reset. So a wipe is a reset of them all, and a fault is a reset of
// those that the command was using. A command that leaves the decoder without the key's weights
// ends by preparing them.
module goppa_kem_control
  import goppa_kem_pkg::*;
  import goppa_map_pkg::*;
#(
    parameter bit HasKeygen = 1,
    parameter bit HasEncap  = 1,
    parameter bit HasDecap  = 1,
    parameter bit HasExport = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input logic     command_valid_i,
    input command_e command_i,
    input logic     flagged_i,

    input logic        units_idle_i,
    // Error bits of the status register.
    input logic [31:0] faults_i,
    input logic        retry_i,

    // These two hold while the command runs. An export is flagged if it is of the whole key.
    output operation_t operation_o,
    output logic       flagged_o,
    output logic       start_o,
    output logic       prepare_o,
    // No export can come any more, so the seed need not be kept.
    output logic       forget_o,

    output logic    wipe_o,
    output resets_t resets_o,

    output logic [31:0] status_o,
    output logic [ 7:0] retries_o
);
  logic [31:0] errors_q, refusal;
  logic busy_q, has_key_q, has_seed_q, locked_q, failed_q, prepared_q;
  logic is_built, is_export, is_making_key, makes_key;
  // Whether the units were idle a cycle ago, with nothing on its way to them.
  logic settled_q;

  assign is_export = command_i inside {ExportSeed, ExportKey};
  assign is_making_key = operation_o.generates || operation_o.loads;
  assign makes_key = is_making_key && !failed_q;

  always_comb begin
    unique case (command_i)
      Generate: is_built = HasKeygen;
      Encapsulate: is_built = HasEncap;
      Decapsulate, LoadKey: is_built = HasDecap;
      ExportSeed, ExportKey: is_built = HasExport;
      default: is_built = 1'b0;
    endcase
    if (!is_built) refusal = ErrorUnknownCommand;
    else if (busy_q) refusal = ErrorWasBusy;
    else if (is_export && locked_q) refusal = ErrorExportLocked;
    else if (is_export ? !has_seed_q : command_i == Decapsulate && !has_key_q) refusal = ErrorNoKey;
    else refusal = '0;
  end

  always_ff @(posedge clk_i) begin
    {start_o, prepare_o, wipe_o, resets_o} <= '0;
    settled_q <= busy_q && units_idle_i && !start_o && !prepare_o && !resets_o.exchange;
    if (retry_i && !(&retries_o)) retries_o <= retries_o + 1'b1;

    if (busy_q && settled_q) begin
      operation_o <= '0;
      if (makes_key) {has_key_q, has_seed_q} <= {1'b1, HasExport && operation_o.generates};
      if (HasDecap && !prepared_q && (has_key_q || makes_key)) begin
        {prepare_o, prepared_q, settled_q} <= 3'b110;
      end else begin
        busy_q <= 1'b0;
      end
    end

    if (faults_i != '0 && !failed_q && !wipe_o) begin
      errors_q <= errors_q | faults_i;
      {failed_q, settled_q, prepared_q} <= 3'b100;
      resets_o <= '{exchange: 1'b1, key: is_making_key, keygen: is_making_key};
    end

    if (!rst_ni || command_valid_i && command_i == Wipe) begin
      {wipe_o, resets_o, busy_q} <= '1;
      {errors_q, has_key_q, has_seed_q, failed_q, settled_q, flagged_o, retries_o} <= '0;
      {operation_o, prepare_o, prepared_q} <= '0;
    end else if (command_valid_i && command_i == Lock) begin
      locked_q <= 1'b1;
    end else if (command_valid_i && busy_q) begin
      errors_q <= errors_q | refusal | (failed_q || wipe_o ? '0 : faults_i);
    end else if (command_valid_i) begin
      errors_q <= refusal;
      if (refusal == '0) begin
        operation_o <= '{
            generates: HasKeygen && command_i == Generate,
            encapsulates: HasEncap && command_i == Encapsulate,
            decapsulates: HasDecap && command_i == Decapsulate,
            loads: HasDecap && command_i == LoadKey,
            exports: HasExport && is_export
        };
        flagged_o <= flagged_i || command_i == ExportKey;
        {busy_q, start_o} <= '1;
        {failed_q, settled_q, retries_o} <= '0;
        if (command_i inside {Generate, LoadKey}) {has_key_q, has_seed_q, prepared_q} <= '0;
      end
    end
    if (wipe_o) retries_o <= '0;
    if (!rst_ni) locked_q <= 1'b0;
  end

  // An export that began before the lock may finish. A key that is loaded takes the seed's place.
  assign forget_o = !HasExport || operation_o.loads || locked_q && !operation_o.exports;

  assign status_o = errors_q & Errors | flag_if(
      busy_q, StatusBusy
  ) | flag_if(
      has_key_q, StatusHasKey
  ) | flag_if(
      has_seed_q && !locked_q, StatusHasSeed
  ) | flag_if(
      locked_q, StatusLocked
  );
endmodule
