//! The FFT's first stage: rewriting a polynomial in the basis that the butterflies expect.
//!
//! At level l there are 2^l interleaved polynomials. Each is twisted, f(x) to f(bx), and then
//! expanded in powers of x^2 + x, which takes only additions of quarters of its coefficients.

use super::constants::{Plane, levels};
use super::depth;
use crate::field::Gf;
use crate::field::sliced::{self, Sliced};
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, kernel};

/// Up to 256 bitsliced coefficients.
#[repr(align(32))]
pub struct Coefficients<const M: usize>(pub [Plane; M]);

impl<const M: usize> Coefficients<M> {
    pub const ZERO: Self = Self([[0; 32]; M]);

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
    pub fn split<V: Vector>(&mut self, count: usize) {
        let (planes, depth) = (&mut self.0, depth(count));
        kernel!(V, |planes| {
            for level in 0..depth {
                twist::<V, M>(planes, level, count);
                for bit in (level..depth - 1).rev() {
                    add_quarters::<V, M, false>(planes, bit);
                }
            }
        })
    }

    /// The transpose of [`Self::split`]. Only the first `count` results are meaningful.
    pub fn split_transposed<V: Vector>(&mut self, count: usize) {
        let (planes, depth) = (&mut self.0, depth(count));
        kernel!(V, |planes| {
            for level in (0..depth).rev() {
                for bit in level..depth - 1 {
                    add_quarters::<V, M, true>(planes, bit);
                }
                twist::<V, M>(planes, level, count);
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

#[inline(always)]
fn twist<V: Vector, const M: usize>(planes: &mut [Plane; M], level: usize, count: usize) {
    // The first basis element of level 0 is 1 already.
    for block in 0..if level == 0 {
        0
    } else {
        count.div_ceil(V::BITS)
    } {
        let mut product = load::<V, M>(planes, block);
        sliced::multiply(&mut product, &load(&levels(M)[level].twist, block));
        store(&product, planes, block);
    }
}

/// Cuts the coefficients into runs of four quarters, each 2^`bit` long. Adds quarter 3 to 2 and
/// then 2 to 1, which divides by (x^2 + x)^(2^`bit`); or, transposed, 1 to 2 and then 2 to 3.
#[inline(always)]
fn add_quarters<V: Vector, const M: usize, const TRANSPOSED: bool>(
    planes: &mut [Plane; M],
    bit: usize,
) {
    let vectors: &mut [V::Unaligned] = bytemuck::cast_slice_mut(planes);
    unroll!(7, |known| {
        if bit == known {
            let len = 1_usize << known;
            // The fewest vectors that hold a whole run.
            let span = (4 * len).div_ceil(V::BITS);
            for run in vectors.chunks_exact_mut(span) {
                for (from, to) in if TRANSPOSED {
                    [(1, 2), (2, 3)]
                } else {
                    [(3, 2), (2, 1)]
                } {
                    for k in 0..span.div_ceil(4) {
                        let (source, target) = (from * span / 4 + k, to * span / 4 + k);
                        let mut term = V::read(&run[source]);
                        if span < 4 {
                            term = move_quarter(term, len, from, to)
                                & V::load(&QUARTERS[known][to][target * V::BYTES..]);
                        }
                        run[target] = bytemuck::cast(V::read(&run[target]) ^ term);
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
    let (mut masks, mut i) = ([[[0; 32]; 4]; 7], 0);
    while i < 7 * 256 {
        let (bit, place) = (i / 256, i % 256);
        masks[bit][place >> bit & 3][place / 8] |= 1 << (place % 8);
        i += 1;
    }
    masks
};
