// The register map of `goppa_kem`. `cargo xtask registers` writes the C header from this file, so it
// holds only comments and constants. `docs/kem-core.md` is the manual.
package goppa_map_pkg;
  /* verilator lint_off UNUSEDPARAM */

  // Addresses.
  localparam logic [31:0] AtCommand = 'h00;
  localparam logic [31:0] AtStatus = 'h04;
  localparam logic [31:0] AtRetries = 'h08;
  localparam logic [31:0] AtSize = 'h0c;
  localparam logic [31:0] AtFeatures = 'h10;

  // Commands.
  localparam logic [31:0] CommandGenerate = 'h1;
  localparam logic [31:0] CommandEncapsulate = 'h2;
  localparam logic [31:0] CommandDecapsulate = 'h3;
  localparam logic [31:0] CommandLoadKey = 'h4;
  localparam logic [31:0] CommandExportSeed = 'h5;
  localparam logic [31:0] CommandWipe = 'h6;
  localparam logic [31:0] CommandExportKey = 'h7;
  localparam logic [31:0] CommandLock = 'h8;
  // Added to encapsulate or decapsulate for a `pc` set, and to generate for an `f` set.
  localparam logic [31:0] FlagPc = 'h100;
  localparam logic [31:0] FlagF = 'h200;

  // STATUS: the state.
  localparam logic [31:0] StatusBusy = 'h1;
  localparam logic [31:0] StatusHasKey = 'h2;
  localparam logic [31:0] StatusHasSeed = 'h4;
  localparam logic [31:0] StatusLocked = 'h8;
  localparam logic [31:0] StatusInputCut = 'h10;
  localparam logic [31:0] StatusOutputCut = 'h20;

  // STATUS: why a command was refused or failed.
  localparam logic [31:0] ErrorUnknownCommand = 'h100;
  localparam logic [31:0] ErrorWasBusy = 'h200;
  localparam logic [31:0] ErrorNoKey = 'h400;
  localparam logic [31:0] ErrorShortInput = 'h800;
  localparam logic [31:0] ErrorLongInput = 'h1000;
  localparam logic [31:0] ErrorPadding = 'h2000;
  localparam logic [31:0] ErrorEntropyStuck = 'h4000;
  localparam logic [31:0] ErrorBlankKey = 'h8000;
  localparam logic [31:0] ErrorExportLocked = 'h10000;
  localparam logic [31:0] Errors = 'h1ff00;

  // FEATURES. A field of several bits counts in units of its lowest.
  localparam logic [31:0] FeatureSystemizer = 'h3;
  localparam logic [31:0] FeatureEncap = 'h4;
  localparam logic [31:0] FeatureDecap = 'h8;
  localparam logic [31:0] FeatureExport = 'h10;
  localparam logic [31:0] FeatureInputBytes = 'hff00;
  localparam logic [31:0] FeatureOutputBytes = 'hff0000;

  /* verilator lint_on UNUSEDPARAM */
endpackage
