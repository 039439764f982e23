// The commands and the status of `goppa_kem`. `docs/kem-core.md` describes them.
package goppa_kem_pkg;

  // The value of a command's low byte.
  typedef enum logic [2:0] {
    None,
    Generate,
    Encapsulate,
    Decapsulate,
    LoadKey,
    ExportSeed,
    Wipe
  } operation_e;

  // What can end a command that has started.
  typedef struct packed {
    logic entropy_stuck;
    logic padding;
    logic long_input;
    logic short_input;
  } faults_t;

  typedef struct packed {
    faults_t faults;
    logic    no_key;
    logic    busy;
    logic    unknown_command;
  } errors_t;

  typedef struct packed {
    errors_t    errors;
    logic [4:0] reserved;
    logic       has_seed;
    logic       has_key;
    logic       busy;
  } status_t;

  // What a user of `goppa_shake256` drives.
  typedef struct packed {
    logic       absorb_valid;
    logic [7:0] absorb;
    logic       absorb_last;
    logic       squeeze_ready;
  } hash_request_t;

endpackage
