// What the systemizer's modules share. `goppa_public_key` explains the terms.
package goppa_systemizer_pkg;

  // The values of the parameter `Systemizer`.
  typedef enum int {
    NoEarlyAbort = 0,
    Hea = 1,
    Spea = 2,
    Dpea = 3
  } systemizer_e;

  // What the array does with one row.
  typedef struct packed {
    // The row is the first of a pass, or lies between passes. Each stage exchanges it for its own.
    logic load;
    // The pass finds its pivots, where others replay the log.
    logic search;
    // The pass substitutes back.
    logic substitute;
    // The pass belongs to the last phase, which may need fewer stages than there are.
    logic last_phase;
    // Every row that may become a pivot has gone before this one.
    logic deadline;
  } command_t;

  // Cycles from reading a row until the array's result for it can be read.
  function automatic int round_trip(int stages);
    return 2 * stages + 3;
  endfunction

  // The last phase's pivots: from 1 to `stages`.
  function automatic int last_pivots(int rows, int stages);
    return (rows - 1) % stages + 1;
  endfunction

  // Cycles that the last left block takes. The log has a word for each.
  function automatic int log_words(int rows, int stages, bit is_forward);
    int words = (is_forward ? last_pivots(rows, stages) : rows) + round_trip(stages);
    for (int left = rows; left > stages; left -= stages) begin
      words += goppa_pkg::larger(is_forward ? left : rows, round_trip(stages));
    end
    return words;
  endfunction

endpackage
