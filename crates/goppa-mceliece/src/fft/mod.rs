//! The additive FFT of Gao and Mateer (2010), and its transpose, bitsliced as in McBits
//! (Bernstein, Chou and Schwabe, 2013).
//!
//! Writing f(x) = f0(x^2 + x) + x f1(x^2 + x) gives f(a) and f(a + 1) from one value each of f0
//! and f1, on a space of half the dimension. Level l of that recursion splits on bit l of a
//! coefficient's index, and settles the coefficient of z^l in the point. There are three stages:
//!
//! 1. [`basis`] does all the splitting, in place, until every polynomial is a constant.
//! 2. [`stretch`] copies each constant to an equal share of the q positions, at least 32. The share of
//!    constant c begins at c with its m bits reversed.
//! 3. The butterflies here combine values, from the deepest level up.
//!
//! The value at position j is then f at [`Gf::at_position`]`(j)`. The transpose runs the stages
//! backwards, and turns values v into the sums of v(a) a^i over all points a.

pub mod across;
mod basis;
mod constants;
mod stretch;

use crate::field::Gf;
use crate::field::multiplier::{self, Multiplier};
use crate::field::sliced::Sliced;
use crate::machine::Machine;
use basis::Coefficients;
use bytemuck::Zeroable;
use constants::{Level, levels};
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, kernel};

/// Bytes in the q values of a transform.
pub const fn values_len(m: usize) -> usize {
    (m << m) / 8
}

/// Evaluates a polynomial of at most q / 32 coefficients at every point.
pub fn evaluate<K: Machine, const M: usize>(polynomial: &[Gf<M>], values: &mut [Sliced<K::V, M>]) {
    let (count, scratch) = (polynomial.len(), &mut Zeroable::zeroed());
    let mut coefficients = Coefficients::new::<K::V>(polynomial);
    coefficients.split::<K>(count, scratch);
    stretch::stretch(&coefficients, depth(count), values);
    for level in (0..depth(count)).rev() {
        butterflies::<K, M, false>(values, level, count, scratch);
    }
}

/// Writes the first power sums of `values`, at most q / 32, and destroys `values`.
pub fn power_sums<K: Machine, const M: usize>(values: &mut [Sliced<K::V, M>], sums: &mut [Gf<M>]) {
    let scratch = &mut Zeroable::zeroed();
    let mut coefficients = split_sums::<K, M>(values, sums.len(), scratch);
    coefficients.split_transposed::<K>(sums.len(), scratch);
    coefficients.read::<K::V>(sums);
}

/// Whether the first `count` power sums of `values` are all zero. Destroys `values`.
pub fn power_sums_vanish<K: Machine, const M: usize>(
    values: &mut [Sliced<K::V, M>],
    count: usize,
) -> Mask {
    // This skips `split_transposed`. That step is triangular and invertible, so its first `count`
    // outputs are all zero exactly if its first `count` inputs are.
    split_sums::<K, M>(values, count, &mut Zeroable::zeroed()).vanish(count)
}

fn split_sums<K: Machine, const M: usize>(
    values: &mut [Sliced<K::V, M>],
    count: usize,
    scratch: &mut Multiplier<K::V>,
) -> Coefficients<M> {
    for level in 0..depth(count) {
        butterflies::<K, M, true>(values, level, count, scratch);
    }
    stretch::fold(values, depth(count))
}

/// The levels that split `count` coefficients down to constants.
fn depth(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

/// One level of butterflies, for a polynomial of `count` coefficients. Each turns f0 and f1 into
/// f(a) = f0 + a f1 and f(a + 1) = f(a) + f1, or does the transpose. `points` is scratch.
fn butterflies<K: Machine, const M: usize, const TRANSPOSED: bool>(
    values: &mut [Sliced<K::V, M>],
    level: usize,
    count: usize,
    points: &mut Multiplier<K::V>,
) {
    let constants: &Level = &levels(M)[level];
    let stride = 1 << (M - 1 - level);
    // Whether f1 can be nonzero for the butterfly at this position. The index of f1's lowest
    // coefficient is f1's position with its bits reversed. If that index is not below `count`, all of
    // f1 is zero.
    let is_full = 2 << level <= count;
    let has_f1 = move |position: usize| {
        is_full || usize::from(Gf::<M>::at_position((position + stride) as u16).0) < count
    };

    kernel!(K::V, |values, points| {
        let blocks = stride.div_ceil(K::V::BITS);
        for turn in 0..blocks {
            // In this order, Gray's, each offset differs from the one before in a single bit.
            let offset = turn ^ turn >> 1;
            if turn == 0 || K::HAS_OWN_MULTIPLIER {
                K::prepare(points, &constants.points::<K::V, M>(offset * K::V::BITS));
            } else {
                let bit = (turn * K::V::BITS).trailing_zeros() as usize;
                multiplier::add_public(points, constants::flips(M, level, bit));
            }
            let mut i = offset;
            // Most levels need no trades and no tests, which a microcontroller would feel.
            while is_full && stride >= K::V::BITS && K::V::LANES == 1 && i + blocks < values.len() {
                let (low, high) = values.split_at_mut(i + blocks);
                K::butterfly::<M, TRANSPOSED>(&mut low[i], &mut high[0], points);
                i += 2 * blocks;
            }
            while i < values.len() {
                let (low, high) = values.split_at_mut(i + blocks);
                let (low, high) = (&mut low[i], &mut high[0]);
                if TRANSPOSED {
                    trade(low, high, stride);
                }
                if has_f1((i - offset) * K::V::BITS) {
                    K::butterfly::<M, TRANSPOSED>(low, high, points);
                } else if TRANSPOSED {
                    unroll!(M, |i| low[i] ^= high[i]);
                } else {
                    unroll!(M, |i| high[i] = low[i]);
                }
                if !TRANSPOSED {
                    trade(low, high, stride);
                }
                i += 2 * blocks;
            }
        }
    })
}

/// Lets two blocks trade pieces of `stride` bits, if that is less than a vector.
///
/// The partners of such a stride would share a block. So the deepest level gets its values with all of
/// f0 in the first block of each pair and all of f1 in the second. One trade after each level does the
/// same for the next, and the last one leaves the positions in order.
#[inline(always)]
fn trade<V: Vector, const M: usize>(
    low: &mut Sliced<V, M>,
    high: &mut Sliced<V, M>,
    stride: usize,
) {
    // One copy for each stride, so that each exchange is a single shuffle.
    unroll!(V::LANES.ilog2() as usize, |level| {
        if stride == 32 << level {
            unroll!(M, |i| (low[i], high[i]) =
                low[i].exchange(high[i], 32 << level));
        }
    });
}
