//! Berlekamp-Massey on a group of 64 sequences at once, bitsliced, one in each bit of a word.
//!
//! One inversion then serves the whole group, so a step can divide. It keeps the connection
//! polynomial C, whose recurrence has length L, and B: the C from before the recurrence last grew,
//! times x for each step since. At step N, with d the discrepancy of C and b that of B:
//!
//! ```text
//! if d is not 0 and 2L <= N:  swap (C, d) with (B, b), and L becomes N + 1 - L
//! C = C + (d / b) B
//! B = x B
//! ```
//!
//! The degrees of C and B add up to at most N + 1, and the swap leaves the lower one in B. So only the
//! first (N + 1) / 2 coefficients of B are multiplied, whatever the sequence. A vector holds
//! consecutive coefficients, one in each word, and B is multiplied by x by reading it a word earlier.

use crate::fft::across::parts;
use crate::field::row::Block;
use crate::field::sliced::{self, Sliced, Unreduced};
use crate::field::{Gf, multiplier::Multiplier};
use crate::machine::Machine;
use crate::params::{GROUP, MAX_T};
use crate::permutation::benes::swap_where;
use bytemuck::Zeroable;
use goppa_arch::{Vector, kernel};
use goppa_base::transpose::transpose;
use goppa_base::workspace::{self, Workspace};

const WORD: usize = GROUP / 8;
/// The most words in a vector. A polynomial is followed by that many zeros.
const PADDING: usize = 8;
const PLANE_LEN: usize = (2 * MAX_T + PADDING) * WORD;

/// One bit of every coefficient, so that a vector can be read from any coefficient on.
pub type Plane = [[u8; 8 * WORD]; PLANE_LEN / (8 * WORD)];

/// Bits in N - 2L, as a signed number.
const MARGIN_BITS: usize = (4 * MAX_T).ilog2() as usize + 1;

/// Bytes in the planes of a group's terms.
pub const TERMS_LEN: usize = 13 * PLANE_LEN;

pub const fn room(t: usize) -> usize {
    workspace::room(&[13 * PLANE_LEN, 13 * (t + PADDING) * WORD])
}

/// Takes 2t terms, the last one first, and zeros after them. Writes the t + 1 coefficients of a multiple
/// of x^t C(1/x) to `entries`, where the sequence in bit g of byte s of the words gets byte 8g + s. If
/// its shortest recurrence is longer than t, they may be anything.
pub fn shortest_recurrences<K: Machine, const M: usize>(
    t: usize,
    reversed: &[Plane; M],
    entries: &mut [Block<K::V>],
    mut workspace: Workspace,
) {
    let previous: &mut [Plane; M] = workspace.take(M).try_into().expect("a plane for each bit");
    let current: &mut [Sliced<K::V, M>] = workspace.take(t / (K::V::BYTES / WORD) + 1);
    bytemuck::fill_zeroes(previous);
    bytemuck::fill_zeroes(current);
    // C = 1, and B = x.
    bytemuck::bytes_of_mut(&mut current[0])[..WORD].fill(0xff);
    previous[0].as_flattened_mut()[2 * t * WORD..][..WORD].fill(0xff);

    let rows = &mut *current;
    kernel!(K::V, |rows, previous, reversed| {
        let words = K::V::BYTES / WORD;
        let mut b = sliced::splat::<K::V, M>(Gf::ONE);
        let mut margin = [K::V::zero(); MARGIN_BITS];
        let mut ratio: Multiplier<K::V> = Zeroable::zeroed();
        for step in 0..2 * t {
            let start = (2 * t - 1 - step) * WORD;
            let mut d = dot_product(&rows[..=step.min(t) / words], reversed, start);
            let grows = !(sliced::zeros(&d) | margin[MARGIN_BITS - 1]);
            unroll!(M, |i| swap_where(grows, &mut d[i], &mut b[i]));
            // N - 2L gains one, or with a swap becomes -(N - 2L) - 1, which is its complement.
            let mut carry = !grows;
            unroll!(MARGIN_BITS, |i| {
                (margin[i], carry) = (margin[i] ^ (carry | grows), margin[i] & carry);
            });

            let mut quotient = b;
            sliced::invert::<K, M>(&mut quotient, &mut ratio);
            sliced::multiply::<K, M>(&mut quotient, &d, &mut ratio);
            sliced::prepare::<K, M>(&mut ratio, &quotient);
            let scaled = step.div_ceil(2) / words;
            for (k, block) in rows[..=(step + 1).min(t) / words].iter_mut().enumerate() {
                let at = within::<K::V>(start + k * K::V::BYTES);
                if k <= scaled {
                    let other = swap_block(grows, block, previous, at);
                    K::add_scaled(block, &other, &ratio);
                } else {
                    swap_block(grows, block, previous, at);
                }
            }
        }
    });
    unslice_backwards(current, &mut entries[..(t + 1) * parts::<K::V>()]);
}

/// Swaps `block` with the coefficients from byte `at` of `planes` on, in the lanes of `mask`. Returns
/// what those are afterwards.
#[inline(always)]
fn swap_block<V: Vector, const M: usize>(
    mask: V,
    block: &mut Sliced<V, M>,
    planes: &mut [Plane; M],
    at: usize,
) -> Sliced<V, M> {
    let mut other = [V::zero(); M];
    unroll!(M, |i| {
        let bytes = &mut planes[i].as_flattened_mut()[at..];
        other[i] = V::load(bytes);
        swap_where(mask, &mut block[i], &mut other[i]);
        other[i].store(bytes);
    });
    other
}

/// `offset`, in a form that shows the compiler that a vector from there fits in every plane.
#[inline(always)]
fn within<V: Vector>(offset: usize) -> usize {
    debug_assert!(offset <= PLANE_LEN - V::BYTES);
    offset.min(PLANE_LEN - V::BYTES)
}

/// The sum of each coefficient times the term at its distance from byte `start`, in every word.
///
/// The products are summed before they are reduced, and Karatsuba's trick makes each of three half
/// products instead of four. One pass over the coefficients makes as many sums as fit the registers.
fn dot_product<V: Vector, const M: usize>(
    coefficients: &[Sliced<V, M>],
    terms: &[Plane; M],
    start: usize,
) -> Sliced<V, M> {
    kernel!(V, |coefficients, terms| {
        let side = M.div_ceil(2);
        let mut product: Unreduced<V> = Zeroable::zeroed();
        unroll!(3, |half| {
            let mut sums = [V::zero(); 13];
            let len = if half == HIGH { M - side } else { side };
            let first = if V::MANY_REGISTERS {
                len
            } else {
                len.div_ceil(2)
            };
            add_half_products(&mut sums, coefficients, terms, start, half, [0, first, len]);
            if first < len {
                add_half_products(
                    &mut sums,
                    coefficients,
                    terms,
                    start,
                    half,
                    [first, len, len],
                );
            }
            unroll!(13, |k| {
                if k < 2 * len - 1 {
                    product[side + k] ^= sums[k];
                    if half != BOTH {
                        product[2 * side * half + k] ^= sums[k];
                    }
                }
            });
        });
        let mut sum = sliced::reduce::<V, M>(product);
        unroll!((V::BYTES / WORD).ilog2() as usize, |level| {
            unroll!(M, |i| {
                let (even, odd) = sum[i].exchange(sum[i], GROUP << level);
                sum[i] = even ^ odd;
            });
        });
        sum
    })
}

/// The operands of Karatsuba's three products are the low halves, the high ones, and their sums.
const HIGH: usize = 1;
const BOTH: usize = 2;

/// Adds the products of planes `first` to `end` of the terms' `half`, and all `len` of the coefficients'.
#[inline(always)]
fn add_half_products<V: Vector, const M: usize>(
    sums: &mut [V; 13],
    coefficients: &[Sliced<V, M>],
    terms: &[Plane; M],
    start: usize,
    half: usize,
    [first, end, len]: [usize; 3],
) {
    let side = M.div_ceil(2);
    let offset = if half == HIGH { side } else { 0 };
    for (k, block) in coefficients.iter().enumerate() {
        let at = within::<V>(start + k * V::BYTES);
        let mut masks = [V::zero(); 7];
        unroll!(7, |i| {
            if first <= i && i < end {
                masks[i] = V::load(&terms[offset + i].as_flattened()[at..]);
                if half == BOTH && side + i < M {
                    masks[i] ^= V::load(&terms[side + i].as_flattened()[at..]);
                }
                masks[i] = masks[i].as_mask();
            }
        });
        unroll!(7, |j| {
            if j < len {
                let mut plane = block[offset + j];
                if half == BOTH && side + j < M {
                    plane ^= block[side + j];
                }
                unroll!(7, |i| {
                    if first <= i && i < end {
                        sums[i + j] = sums[i + j].add_masked(plane, masks[i]).settle();
                    }
                });
            }
        });
    }
}

/// Turns bitsliced coefficients into entries, in the opposite order. The first transposition gives
/// vector g the elements in bit g of every byte, and the second collects each word's eight vectors.
fn unslice_backwards<V: Vector, const M: usize>(blocks: &[Sliced<V, M>], entries: &mut [Block<V>]) {
    kernel!(V, |blocks, entries| {
        let (words, parts) = (V::BYTES / WORD, parts::<V>());
        for (block, entries) in blocks.iter().zip(entries.rchunks_mut(words * parts)) {
            for (byte, planes) in block.chunks(8).enumerate() {
                let mut rows = [V::zero(); 8];
                rows[..planes.len()].copy_from_slice(planes);
                transpose(&mut rows, 1);
                transpose(&mut rows, GROUP);
                unroll!(8, |k| {
                    let (entry, part) = (k % words, k / words);
                    if let Some(first) = entries.len().checked_sub((entry + 1) * parts) {
                        entries[first + part][byte] = rows[k];
                    }
                });
            }
        }
    })
}
