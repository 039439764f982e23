// What the modules of `goppa_kem` share. The numbers are `goppa_map_pkg`'s.
package goppa_kem_pkg;
  import goppa_map_pkg::*;

  typedef enum logic [3:0] {
    None = '0,
    Generate = 4'(CommandGenerate),
    Encapsulate = 4'(CommandEncapsulate),
    Decapsulate = 4'(CommandDecapsulate),
    LoadKey = 4'(CommandLoadKey),
    ExportSeed = 4'(CommandExportSeed),
    Wipe = 4'(CommandWipe),
    ExportKey = 4'(CommandExportKey),
    Lock = 4'(CommandLock)
  } command_e;

  // The command that runs. A wipe has no bit.
  typedef struct packed {
    logic generates;
    logic encapsulates;
    logic decapsulates;
    logic loads;
    logic exports;
  } operation_t;

  // What a unit can report, which ends the command.
  typedef struct packed {
    logic blank_key;
    logic entropy_stuck;
    logic padding;
  } faults_t;

  // Pulses, each for a group of units. Every unit scrubs itself after one.
  typedef struct packed {
    logic exchange;
    logic key;
    logic keygen;
  } resets_t;

  // A stream of bytes towards the output.
  typedef struct packed {
    logic       valid;
    logic       last;
    logic [7:0] data;
  } byte_t;

  // What a user of `goppa_shake256` drives.
  typedef struct packed {
    logic       absorb_valid;
    logic [7:0] absorb;
    logic       absorb_last;
    logic       squeeze_ready;
  } hash_request_t;

  // `value` in the field of a register that `mask` covers.
  function automatic logic [31:0] in_field(logic [31:0] mask, int value);
    return (mask & -mask) * value;
  endfunction

  function automatic logic [31:0] flag_if(logic is_set, logic [31:0] mask);
    return is_set ? mask : '0;
  endfunction

endpackage
