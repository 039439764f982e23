// Classic McEliece's sizes, and field arithmetic on constants. All of it runs at elaboration.
//
// An element of GF(2^m) is the integer whose bit i is its coefficient of z^i.
package goppa_pkg;

  // Wide enough for an element of any field here, and for its modulus.
  typedef logic [15:0] element_t;

  // A GF(2)-linear map of the field. Entry i is the image of z^i.
  typedef element_t [15:0] linear_map_t;

  // The field's degree m for a size such as 6960119, or 0 if there is no such size.
  function automatic int size_m(int size);
    case (size)
      348864: return 12;
      460896, 6688128, 6960119, 8192128: return 13;
      default: return 0;
    endcase
  endfunction

  // A size's name is its length n, in four digits, and then its number of errors t.
  function automatic int size_n(int size);
    return size < 1000000 ? size / 100 : size / 1000;
  endfunction

  function automatic int size_t(int size);
    return size < 1000000 ? size % 100 : size % 1000;
  endfunction

  function automatic int ceil_div(int a, int b);
    return (a + b - 1) / b;
  endfunction

  function automatic int larger(int a, int b);
    return a > b ? a : b;
  endfunction

  // Bits in an index below `count`. Never 0, which no vector can have.
  function automatic int index_bits(int count);
    return larger(1, $clog2(count));
  endfunction

  // f(z), or 0 for a field that is not known. The small ones serve proofs and exhaustive tests.
  function automatic element_t field_modulus(int m);
    case (m)
      4: return 16'h0013;
      5: return 16'h0025;
      6: return 16'h0043;
      12: return 16'h1009;
      13: return 16'h201b;
      default: return '0;
    endcase
  endfunction

  function automatic element_t product(int m, element_t a, element_t b);
    element_t sum = '0;
    for (int i = m - 1; i >= 0; i--) begin
      sum = sum << 1;
      if (sum[m]) sum ^= field_modulus(m);
      if (b[i]) sum ^= a;
    end
    return sum;
  endfunction

  // x -> factor x
  function automatic linear_map_t scaling_map(int m, element_t factor);
    linear_map_t images = '0;
    for (int i = 0; i < m; i++) images[i] = product(m, factor, 16'd1 << i);
    return images;
  endfunction

  // x -> x^(2^squarings). With m - 1 squarings it is the square root.
  function automatic linear_map_t squaring_map(int m, int squarings);
    linear_map_t images = '0;
    for (int i = 0; i < m; i++) begin
      images[i] = 16'd1 << i;
      for (int j = 0; j < squarings; j++) images[i] = product(m, images[i], images[i]);
    end
    return images;
  endfunction

  // x -> s_k(x), the product of x + v over the 2^k elements v of degree below k.
  // It follows from s_0(x) = x and s_(j+1)(x) = s_j(x) (s_j(x) + s_j(z^j)).
  function automatic linear_map_t subspace_map(int m, int k);
    linear_map_t images = scaling_map(m, 16'd1);
    for (int j = 0; j < k; j++) begin
      element_t step;
      step = images[j];
      for (int i = 0; i < m; i++) images[i] = product(m, images[i], images[i] ^ step);
    end
    return images;
  endfunction

  // s_k(x) for one constant x.
  function automatic element_t subspace_value(int m, int k, int x);
    linear_map_t images = subspace_map(m, k);
    element_t value = '0;
    for (int i = 0; i < m; i++) if (x[i]) value ^= images[i];
    return value;
  endfunction

  // How many doublings and increments lead from 1 to k.
  function automatic int chain_steps(int k);
    return $clog2(k + 1) + $countones(k) - 2;
  endfunction

  // Cycles through `goppa_gf_inverse`.
  function automatic int inverse_latency(int m);
    return 2 * chain_steps(m - 1) + 1;
  endfunction

endpackage
