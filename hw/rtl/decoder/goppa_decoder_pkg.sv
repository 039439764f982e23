// What the decoder's modules share.
package goppa_decoder_pkg;

  // An order to the systolic array. It travels with its operands, one stage a cycle.
  typedef enum logic [2:0] {
    Nothing,
    // The shift register becomes the array's coefficients.
    Load,
    // The array's sums move to the shift register, and start again from 0.
    Unload,
    // The polynomial is evaluated at x.
    Evaluate,
    // Sum i grows by weight x^i.
    Accumulate
  } op_e;

  // The sequencer's phases, in their order. `goppa_decoder` says what each is for.
  typedef enum logic [4:0] {
    Erase,
    Idle,
    Lead,
    ReadGoppa,
    LoadGoppa,
    Weigh,
    Drain,
    FirstPass,
    FirstUnload,
    SecondPass,
    SecondUnload,
    Solve,
    LoadLocator,
    Mark,
    Settle,
    Emit,
    Report,
    Scrub
  } phase_e;

  // Cycles from the sequencer to the evaluator.
  function automatic int fetch_latency();
    return 2;
  endfunction

  // The array's stages: enough for t + 1 coefficients, at 2^coset_bits a stage.
  function automatic int array_stages(int t, int coset_bits);
    return goppa_pkg::ceil_div(t + 1, 1 << coset_bits);
  endfunction

  function automatic int evaluator_latency(int t, int coset_bits);
    return array_stages(t, coset_bits) + 2 * coset_bits;
  endfunction

  function automatic int root_map_latency();
    return 6;
  endfunction

  // x -> s_k(z^k) x. In `goppa_pkg::subspace_map`, s_(k+1) is s_k^2 plus this map of s_k.
  function automatic goppa_pkg::linear_map_t step_map(int m, int k);
    return goppa_pkg::scaling_map(m, goppa_pkg::subspace_value(m, k, 1 << k));
  endfunction

endpackage
