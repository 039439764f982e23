// Accepts or refuses the commands of `goppa_kem`, and keeps its status.
// Latency: a command starts 1 cycle after it arrives, and ends 2 cycles after every unit is idle.
//
// Every unit scrubs itself after a reset. So a wipe is a reset of them all, and a fault is a reset of
// those that the command was using.
module goppa_kem_control #(
    parameter bit HasKeygen = 1,
    parameter bit HasEncap  = 1,
    parameter bit HasDecap  = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input logic                      command_valid_i,
    input goppa_kem_pkg::operation_e command_i,
    input logic                      confirm_i,

    input logic                   units_idle_i,
    input goppa_kem_pkg::faults_t faults_i,
    input logic                   retry_i,

    // These two hold while the command runs.
    output goppa_kem_pkg::operation_e operation_o,
    output logic                      confirm_o,
    output logic                      start_o,

    // Pulses, each for a group of units.
    output logic reset_streams_o,
    output logic reset_exchange_o,
    output logic reset_key_o,
    output logic reset_keygen_o,

    output goppa_kem_pkg::status_t       status_o,
    output logic                   [7:0] retries_o
);
  import goppa_kem_pkg::*;

  errors_t errors_q, refusal;
  logic busy_q, has_key_q, has_seed_q, is_built, lacks_key, is_making_key, failed_q;
  // Whether the units were idle a cycle ago, with nothing on its way to them.
  logic settled_q;

  always_comb begin
    unique case (command_i)
      Generate: {is_built, lacks_key} = {HasKeygen, 1'b0};
      Encapsulate: {is_built, lacks_key} = {HasEncap, 1'b0};
      Decapsulate: {is_built, lacks_key} = {HasDecap, !has_key_q};
      LoadKey: {is_built, lacks_key} = {HasDecap, 1'b0};
      ExportSeed: {is_built, lacks_key} = {HasKeygen, !has_seed_q};
      default: {is_built, lacks_key} = '0;
    endcase
    refusal = '0;
    if (!is_built) refusal.unknown_command = 1'b1;
    else if (busy_q) refusal.busy = 1'b1;
    else refusal.no_key = lacks_key;
  end

  assign is_making_key = operation_o inside {Generate, LoadKey};

  always_ff @(posedge clk_i) begin
    {start_o, reset_streams_o, reset_exchange_o, reset_key_o, reset_keygen_o} <= '0;
    settled_q <= busy_q && units_idle_i && !start_o && !reset_exchange_o;
    if (retry_i && !(&retries_o)) retries_o <= retries_o + 1'b1;

    if (busy_q && settled_q) begin
      busy_q <= 1'b0;
      operation_o <= None;
      if (is_making_key && !failed_q) {has_key_q, has_seed_q} <= {1'b1, operation_o == Generate};
    end

    if (faults_i != '0 && !failed_q && !reset_streams_o) begin
      errors_q.faults <= faults_i;
      failed_q <= 1'b1;
      settled_q <= 1'b0;
      reset_exchange_o <= 1'b1;
      {reset_key_o, reset_keygen_o} <= {2{is_making_key}};
    end

    if (!rst_ni || command_valid_i && command_i == Wipe) begin
      {reset_streams_o, reset_exchange_o, reset_key_o, reset_keygen_o, busy_q} <= '1;
      {errors_q, has_key_q, has_seed_q, failed_q, settled_q, confirm_o, retries_o} <= '0;
      operation_o <= Wipe;
    end else if (command_valid_i && busy_q) begin
      if (refusal.unknown_command) errors_q.unknown_command <= 1'b1;
      else errors_q.busy <= 1'b1;
    end else if (command_valid_i) begin
      errors_q <= refusal;
      if (refusal == '0) begin
        {operation_o, confirm_o} <= {command_i, confirm_i};
        {busy_q, start_o} <= '1;
        {failed_q, settled_q, retries_o} <= '0;
        if (command_i inside {Generate, LoadKey}) {has_key_q, has_seed_q} <= '0;
        // The seed of the key that is being replaced must go too.
        reset_keygen_o <= command_i == LoadKey && has_seed_q;
      end
    end
    if (reset_streams_o) retries_o <= '0;
  end

  assign status_o = '{
          errors: errors_q,
          reserved: '0,
          has_seed: has_seed_q,
          has_key: has_key_q,
          busy: busy_q
      };
endmodule
