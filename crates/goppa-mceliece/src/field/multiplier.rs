//! The bitsliced multiplier, with one operand prepared for reuse.
//!
//! Let top(x) be the coefficient of z^(m-1) in x. Then top(a b z^i) is the sum over j of a_j top(b
//! z^(i+j)). That is a matrix times the planes of a, with no reduction left to do. The matrix depends
//! on b alone, and its entry (i, j) depends only on i + j, which makes it a *Hankel* matrix. A few
//! XORs turn the m sums into the product's coefficients. Cut into four blocks, a Hankel matrix needs
//! only three block products (Winograd; Fan and Hasan, 2007):
//!
//! ```text
//! | A B | | x |   | B (x + y) + (A + B) x |
//! | B C | | y | = | B (x + y) + (B + C) y |
//! ```
//!
//! Done twice, that leaves nine products of 3 by 3 blocks out of 12 by 12. The larger field's
//! thirteenth row and column are multiplied plainly.

use super::sliced::Sliced;
use super::{Gf, modulus_terms};
use goppa_arch::{Vector, reread};

/// The antidiagonals of all the blocks. With T_k = top(b z^k), they are four runs of sums.
pub type Multiplier<V> = [V; 49];

/// Where T_9 to T_24 begin.
const TOPS: usize = 0;
/// T_k + T_(k+3), for k from 6 to 13.
const THREE_APART: usize = 16;
/// T_k + T_(k+6), for k from 3 to 13.
const SIX_APART: usize = 24;
/// T_k + T_(k+3) + T_(k+6) + T_(k+9), for k from 0 to 13.
const FOURFOLD: usize = 35;

/// Prepares to multiply by `b`, inside a kernel.
#[inline(always)]
pub fn prepare<V: Vector, const M: usize>(b: &Sliced<V, M>, out: &mut Multiplier<V>) {
    let (mut tops, mut pairs) = ([V::zero(); 26], [V::zero(); 26]);
    unroll!(2, |half| {
        unroll!(M, |i| {
            let k = half * M + i;
            tops[k] = top(b, &tops, k);
            if k >= 9 && k < if M == 13 { 25 } else { 14 } {
                out[TOPS + k - 9] = tops[k];
            }
            if let 3..23 = k {
                pairs[k - 3] = tops[k - 3] ^ tops[k];
            }
            if let 9..17 = k {
                out[THREE_APART + k - 9] = pairs[k - 3];
            }
            if let 9..=13 | 15..=19 = k {
                out[SIX_APART + k - 9] = tops[k - 6] ^ tops[k];
            }
            if let 9..23 = k {
                out[FOURFOLD + k - 9] = pairs[k - 9] ^ pairs[k - 3];
            }
        });
    });
}

/// Preparing is linear, so adding a public `element` to all of b only complements some of the prepared
/// planes. This has a bit for each of those.
pub const fn flips<const M: usize>(mut element: Gf<M>) -> u64 {
    let (mut tops, mut k) = (0, 0);
    while k < 25 {
        tops |= ((element.0 >> (M - 1)) as u64) << k;
        (element, k) = (element.times(Gf(2)), k + 1);
    }
    let (three_apart, six_apart) = (tops ^ tops >> 3, tops ^ tops >> 6);
    (tops >> 9 & if M == 13 { 0xffff } else { 0x1f }) << TOPS
        | (three_apart >> 6 & 0xff) << THREE_APART
        | (six_apart >> 3 & 0x7df) << SIX_APART
        | ((three_apart ^ three_apart >> 6) & 0x3fff) << FOURFOLD
}

/// Adds the element that has these [`flips`] to the prepared operand, inside a kernel.
#[inline(always)]
pub fn add_public<V: Vector>(multiplier: &mut Multiplier<V>, mut flips: u64) {
    while let Some(plane) = multiplier.get_mut(flips.trailing_zeros() as usize) {
        *plane = !*plane;
        flips &= flips - 1;
    }
}

/// top(b z^k), from the `earlier` ones. It is the coefficient of z^(m-1-k) in b, if there is one, plus
/// what the reductions of the earlier steps have added.
#[inline(always)]
pub fn top<V: Vector, const M: usize>(b: &Sliced<V, M>, earlier: &[V], k: usize) -> V {
    feedback::<V, M>(earlier, k) ^ if k < M { b[M - 1 - k] } else { V::zero() }
}

/// The element x whose top(x z^k) are given: the inverse of [`top`].
#[inline(always)]
pub fn from_tops<V: Vector, const M: usize>(tops: &[V]) -> Sliced<V, M> {
    let mut planes = [V::zero(); M];
    unroll!(M, |k| planes[M - 1 - k] =
        tops[k] ^ feedback::<V, M>(tops, k));
    planes
}

/// What the earlier values of top(x z^k) contribute to this one.
#[inline(always)]
fn feedback<V: Vector, const M: usize>(tops: &[V], k: usize) -> V {
    let mut sum = V::zero();
    unroll!(modulus_terms(M).len(), |term| {
        let exponent = const { modulus_terms(M) }[term];
        if k + exponent >= M {
            sum ^= tops[k + exponent - M];
        }
    });
    sum
}

/// The product of `a` and the prepared operand, inside a kernel.
#[inline(always)]
pub fn apply<V: Vector, const M: usize>(
    multiplier: &Multiplier<V>,
    a: &Sliced<V, M>,
) -> Sliced<V, M> {
    let (mut planes, mut shared) = ([V::zero(); 6], [V::zero(); 6]);
    unroll!(6, |j| planes[j] = a[j] ^ a[6 + j]);
    add_half(&mut shared, multiplier, [TOPS, THREE_APART], &planes);

    let mut tops = [V::zero(); 13];
    unroll!(2, |half| {
        let (mut sums, a) = (shared, reread(a));
        unroll!(6, |j| planes[j] = a[6 * half + j]);
        let border = TOPS + 3 + 6 * half;
        if M == 13 {
            add_block::<V, 1, 6>(&mut tops[12..], multiplier, border, &planes);
        }
        add_half(
            &mut sums,
            multiplier,
            [SIX_APART + 6 * half, FOURFOLD + 6 * half],
            &planes,
        );
        if M == 13 {
            add_block::<V, 6, 1>(&mut sums, multiplier, border, &a[M - 1..]);
        }
        unroll!(6, |i| tops[6 * half + i] = sums[i]);
    });
    if M == 13 {
        add_block::<V, 1, 1>(&mut tops[12..], multiplier, TOPS + 15, &a[M - 1..]);
    }
    from_tops(&tops)
}

/// Adds a 6 by 6 block times `planes` to `sums`. The antidiagonals of its B begin at `middle`, and
/// those of its A + B at `sides`, where they run on into those of B + C.
#[inline(always)]
fn add_half<V: Vector>(
    sums: &mut [V; 6],
    multiplier: &Multiplier<V>,
    [middle, sides]: [usize; 2],
    planes: &[V; 6],
) {
    let (mut both, mut shared) = ([V::zero(); 3], [V::zero(); 3]);
    unroll!(3, |j| both[j] = planes[j] ^ planes[3 + j]);
    add_block::<V, 3, 3>(&mut shared, multiplier, middle, &both);
    unroll!(2, |half| {
        let sums = &mut sums[3 * half..];
        unroll!(3, |i| sums[i] ^= shared[i]);
        add_block::<V, 3, 3>(sums, multiplier, sides + 3 * half, &planes[3 * half..]);
    });
}

/// Adds the block whose antidiagonals begin at `first`, times `planes`, to `sums`.
#[inline(always)]
fn add_block<V: Vector, const ROWS: usize, const COLUMNS: usize>(
    sums: &mut [V],
    multiplier: &Multiplier<V>,
    first: usize,
    planes: &[V],
) {
    unroll!(COLUMNS, |j| {
        let mask = planes[j].as_mask();
        unroll!(ROWS, |i| {
            sums[i] = sums[i].add_masked(multiplier[first + i + j], mask).settle();
        });
    });
}
