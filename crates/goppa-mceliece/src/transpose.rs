//! Transposing small square matrices in registers.

use goppa_arch::Vector;

/// Takes `rows` as square matrices side by side, with entries of `entry_bits` bits, and transposes
/// each. `N` is a power of two. Rows of entries wider than the vector are left alone.
#[inline(always)]
pub fn transpose<V: Vector, const N: usize>(rows: &mut [V; N], entry_bits: usize) {
    unroll!(N.ilog2() as usize, |level| {
        let distance = 1 << level;
        unroll!(
            N,
            |i| if i & distance == 0 && entry_bits * distance < V::BITS {
                (rows[i], rows[i + distance]) =
                    rows[i].exchange(rows[i + distance], entry_bits * distance);
            }
        );
    });
}
