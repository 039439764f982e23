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
        kernel!(V, |planes| for level in 0..depth {
            twist::<V, M>(planes, level, count);
            for bit in (level..depth - 1).rev() {
                add_quarters::<M, false>(planes, bit);
            }
        })
    }

    /// The transpose of [`Self::split`]. Only the first `count` results are meaningful.
    pub fn split_transposed<V: Vector>(&mut self, count: usize) {
        let (planes, depth) = (&mut self.0, depth(count));
        kernel!(V, |planes| for level in (0..depth).rev() {
            for bit in level..depth - 1 {
                add_quarters::<M, true>(planes, bit);
            }
            twist::<V, M>(planes, level, count);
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
        sliced::multiply_by(&mut product, &load(&levels(M)[level].twist, block));
        store(&product, planes, block);
    }
}

/// Cuts the coefficients into runs of four quarters, each 2^`bit` long. Adds quarter 3 to 2 and
/// then 2 to 1, which divides by (x^2 + x)^(2^`bit`); or, transposed, 1 to 2 and then 2 to 3.
#[inline(always)]
fn add_quarters<const M: usize, const TRANSPOSED: bool>(planes: &mut [Plane; M], bit: usize) {
    /// Quarter 1 of every run in a word, for each `bit` whose runs fit in one.
    const SECOND_QUARTERS: [u64; 5] = {
        let (mut masks, mut place) = ([0; 5], 0);
        while place < 5 * 64 {
            masks[place / 64] |= ((place % 64 >> (place / 64) & 3 == 1) as u64) << (place % 64);
            place += 1;
        }
        masks
    };

    if let Some(&second) = SECOND_QUARTERS.get(bit) {
        let (len, third) = (1 << bit, second << (1 << bit));
        for bytes in planes.as_flattened_mut().as_chunks_mut().0 {
            let mut word = u64::from_le_bytes(*bytes);
            if TRANSPOSED {
                word ^= (word & second) << len;
                word ^= (word & third) << len;
            } else {
                word ^= (word >> len) & third;
                word ^= (word >> len) & second;
            }
            *bytes = word.to_le_bytes();
        }
    } else if bit == 5 {
        add_whole_quarters::<4, TRANSPOSED>(planes.as_flattened_mut());
    } else {
        add_whole_quarters::<8, TRANSPOSED>(planes.as_flattened_mut());
    }
}

#[inline(always)]
fn add_whole_quarters<const BYTES: usize, const TRANSPOSED: bool>(bytes: &mut [u8]) {
    let add = |sum: &mut [u8; BYTES], term: &[u8; BYTES]| {
        *sum = core::array::from_fn(|i| sum[i] ^ term[i]);
    };
    for [_, second, third, fourth] in bytes.as_chunks_mut().0.as_chunks_mut().0 {
        if TRANSPOSED {
            add(third, second);
            add(fourth, third);
        } else {
            add(third, fourth);
            add(second, third);
        }
    }
}
