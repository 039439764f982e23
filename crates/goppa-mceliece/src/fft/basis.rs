//! The FFT's first stage: splitting a polynomial in two, again and again, until only constants are left.
//!
//! **The idea.** Any f can be written as f0(x^2 + x) + x f1(x^2 + x), with f0 and f1 half as long. In a
//! binary field that takes only additions. For four coefficients, add the last to the third, and then
//! the third to the second:
//!
//! ```text
//! a + b x + c x^2 + d x^3  =  (a + (b + c + d) x)  +  ((c + d) + d x) (x^2 + x)
//! ```
//!
//! The four places now hold a, b + c + d, c + d and d. The even ones are f0, and the odd ones f1. A
//! longer polynomial is first divided by (x^2 + x)^k, for a power of two k. That is x^2k + x^k, so
//! the same two additions do it, on whole quarters. Then each half is divided in turn.
//!
//! At each level, the points are all the sums of a few field elements, the level's *basis*. The
//! butterflies pair each point x with x + 1, so the first basis element β must be 1. Evaluating f(βx)
//! at the points divided by β gives the same values and meets that need. This *twist* multiplies
//! coefficient i by β^i.
//!
//! **The invariant.** Before level l there are 2^l polynomials, and coefficient i of polynomial p is
//! at place i 2^l + p. So each step treats all of them at once, and nothing is ever moved.

use super::constants::{PLANE_LEN, Plane, levels, plane_len};
use super::depth;
use crate::field::Gf;
use crate::field::multiplier::Multiplier;
use crate::field::sliced::{self, Sliced};
use crate::machine::Machine;
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, kernel};

/// Up to 2t bitsliced coefficients: plane i has bit i of each.
#[repr(align(32))]
pub struct Coefficients<const M: usize>(pub [Plane; M]);

impl<const M: usize> Coefficients<M> {
    pub const ZERO: Self = Self([[0; PLANE_LEN]; M]);

    pub fn new<V: Vector>(elements: &[Gf<M>]) -> Self {
        let mut coefficients = Self::ZERO;
        let mut block = bytemuck::Zeroable::zeroed();
        for (k, elements) in elements.chunks(V::BITS).enumerate() {
            sliced::slice::<V, M>(elements, &mut block);
            store(&block, &mut coefficients.0, k);
        }
        coefficients
    }

    pub fn read<V: Vector>(&self, elements: &mut [Gf<M>]) {
        for (k, elements) in elements.chunks_mut(V::BITS).enumerate() {
            sliced::unslice::<V, M>(&load(&self.0, k), elements);
        }
    }

    /// Whether the first `count` coefficients are zero.
    pub fn vanish(&self, count: usize) -> Mask {
        let mut any = 0;
        for plane in &self.0 {
            for (k, word) in plane
                .as_chunks()
                .0
                .iter()
                .take(count.div_ceil(32))
                .enumerate()
            {
                any |= u32::from_le_bytes(*word) << (32 * (k + 1)).saturating_sub(count);
            }
        }
        Mask::zero(any)
    }

    /// Splits a polynomial of `count` coefficients down to constants.
    pub fn split<K: Machine>(&mut self, count: usize, scratch: &mut Multiplier<K::V>) {
        let (planes, depth) = (&mut self.0, depth(count));
        kernel!(K::V, |planes, scratch| {
            for level in 0..depth {
                twist::<K, M>(planes, level, count, scratch);
                for bit in (level..depth - 1).rev() {
                    add_quarters::<K::V, M, false>(planes, bit);
                }
            }
        })
    }

    /// The transpose of [`Self::split`]. Only the first `count` results are meaningful.
    pub fn split_transposed<K: Machine>(&mut self, count: usize, scratch: &mut Multiplier<K::V>) {
        let (planes, depth) = (&mut self.0, depth(count));
        kernel!(K::V, |planes, scratch| {
            for level in (0..depth).rev() {
                for bit in level..depth - 1 {
                    add_quarters::<K::V, M, true>(planes, bit);
                }
                twist::<K, M>(planes, level, count, scratch);
            }
        })
    }
}

#[inline(always)]
fn load<V: Vector, const M: usize>(planes: &[Plane], block: usize) -> Sliced<V, M> {
    let mut out: Sliced<V, M> = bytemuck::Zeroable::zeroed();
    unroll!(M, |i| out[i] = V::load(&planes[i][block * V::BYTES..]));
    out
}

#[inline(always)]
fn store<V: Vector, const M: usize>(source: &Sliced<V, M>, planes: &mut [Plane; M], block: usize) {
    unroll!(M, |i| source[i].store(&mut planes[i][block * V::BYTES..]));
}

/// Multiplies each of the first `count` coefficients by its power of the level's first basis element.
#[inline(always)]
fn twist<K: Machine, const M: usize>(
    planes: &mut [Plane; M],
    level: usize,
    count: usize,
    scratch: &mut Multiplier<K::V>,
) {
    // At level 0 that element is 1 already.
    if level == 0 {
        return;
    }
    for block in 0..count.div_ceil(K::V::BITS) {
        let mut product = load::<K::V, M>(planes, block);
        sliced::multiply::<K, M>(&mut product, &load(&levels(M)[level].twist, block), scratch);
        store(&product, planes, block);
    }
}

/// Cuts the coefficients into runs of four quarters, each 2^`bit` long and numbered from 0. Adds
/// quarter 3 to 2 and then 2 to 1, as in the example above; or, transposed, 1 to 2 and then 2 to 3.
#[inline(always)]
fn add_quarters<V: Vector, const M: usize, const TRANSPOSED: bool>(
    planes: &mut [Plane; M],
    bit: usize,
) {
    let additions = if TRANSPOSED {
        [(1, 2), (2, 3)]
    } else {
        [(3, 2), (2, 1)]
    };
    // One copy for each length, so that every shift and mask is a constant.
    unroll!(7, |known| {
        if bit == known {
            let len = 1_usize << known;
            // The fewest vectors that hold a whole run.
            let span = (4 * len).div_ceil(V::BITS);
            for plane in planes.iter_mut() {
                let vectors: &mut [V::Unaligned] =
                    bytemuck::cast_slice_mut(&mut plane[..plane_len(V::BYTES)]);
                for run in vectors.chunks_exact_mut(span) {
                    for (from, to) in additions {
                        for k in 0..span.div_ceil(4) {
                            let (source, target) = (from * span / 4 + k, to * span / 4 + k);
                            let mut term = V::read(&run[source]);
                            // A quarter that shares its vector must be moved, and cut out.
                            if span < 4 {
                                term = move_quarter(term, len, from, to)
                                    & V::load(&QUARTERS[known][to][target * V::BYTES..]);
                            }
                            run[target] = bytemuck::cast(V::read(&run[target]) ^ term);
                        }
                    }
                }
            }
        }
    });
}

/// Brings quarter `from` of each run in `bits` to where quarter `to` is in its vector.
#[inline(always)]
fn move_quarter<V: Vector>(bits: V, len: usize, from: usize, to: usize) -> V {
    if 4 * len <= 32 {
        return if from < to {
            bits.shift_up(len)
        } else {
            bits.shift_down(len)
        };
    }
    // A shift cannot cross lanes, so longer runs use `exchange`. One exchange flips one bit of a
    // quarter's number, and there is one for each bit in which `from` and `to` differ.
    let mut moved = bits;
    unroll!(2, |i| {
        if (from ^ to) >> i & 1 == 1 && len << i < V::BITS {
            let (even, odd) = moved.exchange(moved, len << i);
            moved = if from >> i & 1 == 0 { even } else { odd };
        }
    });
    moved
}

/// For each length of a quarter, the places of each of the four.
const QUARTERS: [[Plane; 4]; 7] = {
    let (mut masks, mut i) = ([[[0; PLANE_LEN]; 4]; 7], 0);
    while i < 7 * 8 * PLANE_LEN {
        let (bit, place) = (i / (8 * PLANE_LEN), i % (8 * PLANE_LEN));
        masks[bit][place >> bit & 3][place / 8] |= 1 << (place % 8);
        i += 1;
    }
    masks
};
