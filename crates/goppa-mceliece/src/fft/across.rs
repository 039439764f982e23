//! The same FFT on a group of polynomials at once, one in each byte of a row.
//!
//! A butterfly's point is then the same for the whole vector, so its product is a [`Scaling`] by a
//! public constant, at about half the cost of a bitsliced one.
//!
//! The field is taken a *coset* at a time: the points x that agree in all but their low bits, as many
//! as the polynomial has coefficients. Splitting leaves one constant for each of those points, and the
//! butterflies of level l pair the values at x and x + z^l. Their point depends linearly on the bits of
//! x above l. So as x counts up, each level's factor changes by one of a few prepared steps.

use super::constants::levels;
use super::depth;
use crate::field::Gf;
use crate::field::row::{Block, MAX_FACTOR_LEN, Scaling};
use crate::params::{GROUP, MAX_T};
use bytemuck::Zeroable;
use goppa_arch::{Vector, kernel};
use goppa_base::workspace::{Workspace, room};

/// Bytes for one coefficient or value of each polynomial.
const ENTRY_LEN: usize = 2 * GROUP;
/// Values are handed over for this many consecutive points at a time, while they are in the cache.
pub const RUN: usize = 64;

const LEVELS: usize = MAX_T.ilog2() as usize;

/// The blocks in an entry.
#[inline(always)]
pub const fn parts<V: Vector>() -> usize {
    GROUP / V::BYTES
}

/// Bytes for `count` coefficients or sums, with the padding that a transform needs.
pub const fn entries_len(count: usize) -> usize {
    count.next_power_of_two() * ENTRY_LEN
}

/// Bytes that a transform of up to t + 1 coefficients needs.
pub const fn transform_room(t: usize) -> usize {
    room(&[entries_len(t), LEVELS * 14 * MAX_FACTOR_LEN])
}

/// Evaluates polynomials of `count` coefficients, which it destroys. `visit` gets each run of values,
/// and its first point.
pub fn evaluate<S: Scaling, const M: usize>(
    coefficients: &mut [Block<S::V>],
    count: usize,
    workspace: Workspace,
    mut visit: impl FnMut(usize, &[Block<S::V>]),
) {
    let mut transform = Transform::<S, M>::new(count, workspace);
    let (parts, span) = (parts::<S::V>(), transform.span);
    coefficients[count * parts..].fill(Zeroable::zeroed());
    split::<S, M>(&mut coefficients[..count * parts], count);
    let (constants, extra) = coefficients[..count.max(span) * parts].split_at(span * parts);

    for x in (0..1 << M).step_by(RUN) {
        if x % span == 0 {
            transform.values.copy_from_slice(constants);
            add_scaled::<S, M>(transform.values, extra_point(span, x), extra);
        }
        for level in (0..depth(span)).rev() {
            transform.butterflies::<false>(level, x);
        }
        visit(x, &transform.values[x % span * parts..][..RUN * parts]);
    }
}

/// The transpose of [`evaluate`], on the values that `fill` writes, but without its last step. That step
/// is invertible, so these `count` sums are all zero exactly if the first `count` power sums are.
pub fn split_sums<S: Scaling, const M: usize>(
    sums: &mut [Block<S::V>],
    count: usize,
    workspace: Workspace,
    mut fill: impl FnMut(usize, &mut [Block<S::V>]),
) {
    let mut transform = Transform::<S, M>::new(count, workspace);
    let (parts, span) = (parts::<S::V>(), transform.span);
    let sums = &mut sums[..count.max(span) * parts];
    sums.fill(Zeroable::zeroed());
    let (constants, extra) = sums.split_at_mut(span * parts);

    for x in (0..1 << M).step_by(RUN) {
        fill(x, &mut transform.values[x % span * parts..][..RUN * parts]);
        for level in 0..depth(span) {
            transform.butterflies::<true>(level, x);
        }
        if (x + RUN).is_multiple_of(span) {
            let (sums, values) = (
                constants.as_flattened_mut(),
                transform.values.as_flattened(),
            );
            kernel!(S::V, |sums, values| add(sums, values));
            add_scaled::<S, M>(extra, extra_point(span, x + RUN - span), transform.values);
        }
    }
}

/// A few coefficients past a power of two do not earn a level of butterflies. Constant `span + i` is
/// added to constant i instead, times this point of the coset that begins at `x`.
fn extra_point<const M: usize>(span: usize, x: usize) -> Gf<M> {
    let level = depth(span);
    levels(M)[level].point(x) + Gf((x >> level & 1) as u16)
}

struct Transform<'a, S: Scaling, const M: usize> {
    /// The points in a coset.
    span: usize,
    values: &'a mut [Block<S::V>],
    /// For each level, the factor of its next butterflies. After it come the steps to add when a
    /// count of the level's finished runs gets 0, 1, 2 and so on trailing zeros.
    factors: &'a mut [[S::Factor; 14]],
}

impl<'a, S: Scaling, const M: usize> Transform<'a, S, M> {
    fn new(count: usize, mut workspace: Workspace<'a>) -> Self {
        let below = 1 << count.ilog2();
        let span = if 2 * count > 3 * below {
            2 * below
        } else {
            below
        };
        let factors: &mut [[S::Factor; 14]] = workspace.take(depth(span));
        let tables = &mut *factors;
        kernel!(S::V, |tables| {
            for (level, (table, constants)) in tables.iter_mut().zip(levels(M)).enumerate() {
                for (bits, factor) in table[..=M - level].iter_mut().enumerate() {
                    let flipped = ((1 << bits) - 1) << (level + 1);
                    *factor = S::factor::<M>(constants.point(flipped % (1 << M)));
                }
            }
        });
        Self {
            span,
            values: workspace.take(span * parts::<S::V>()),
            factors,
        }
    }

    /// The butterflies of `level` that are due with the run that begins at `x`. Those that reach
    /// further come before their first run or, transposed, after their last.
    #[inline(always)]
    fn butterflies<const TRANSPOSED: bool>(&mut self, level: usize, x: usize) {
        let (parts, len) = (parts::<S::V>(), RUN.max(2 << level));
        let edge = if TRANSPOSED { x + RUN } else { x };
        if edge & (len - 1) == 0 {
            let start = x & !(len - 1);
            let values = &mut self.values[(start & (self.span - 1)) * parts..][..len * parts];
            let (factors, done) = (&mut self.factors[level], start >> (level + 1));
            match level {
                0 => butterflies::<S, M, TRANSPOSED, 1>(values, factors, 1, done),
                _ => butterflies::<S, M, TRANSPOSED, 2>(values, factors, 1 << level, done),
            }
        }
    }
}

/// Pairs the entries that are `distance` apart, `STEP` at a time. The level has `done` runs of them
/// behind it.
fn butterflies<S: Scaling, const M: usize, const TRANSPOSED: bool, const STEP: usize>(
    values: &mut [Block<S::V>],
    factors: &mut [S::Factor; 14],
    distance: usize,
    done: usize,
) {
    kernel!(S::V, |values, factors| {
        let parts = parts::<S::V>();
        let half = parts * if STEP == 1 { 1 } else { distance };
        let (mut factor, mut done, mut values) = (factors[0], done, values);
        while let Some(run) = values.split_off_mut(..2 * half) {
            let (lows, highs) = run.split_at_mut(half);
            let lows = lows.chunks_exact_mut(STEP * parts);
            for (lows, highs) in lows.zip(highs.chunks_exact_mut(STEP * parts)) {
                unroll!(STEP * self::parts::<S::V>(), |k| {
                    let (mut low, mut high) = (lows[k], highs[k]);
                    if TRANSPOSED {
                        add(&mut low, &high);
                        S::add_scaled::<M>(&mut high, &factor, &low);
                    } else {
                        S::add_scaled::<M>(&mut low, &factor, &high);
                        add(&mut high, &low);
                    }
                    (lows[k], highs[k]) = (low, high);
                });
            }
            done += 1;
            let step = &factors[1 + done.trailing_zeros() as usize];
            add(factor.as_mut(), step.as_ref());
        }
        factors[0] = factor;
    })
}

/// What [`basis`](super::basis) does to one polynomial.
fn split<S: Scaling, const M: usize>(coefficients: &mut [Block<S::V>], count: usize) {
    kernel!(S::V, |coefficients| {
        for level in 0..depth(count) {
            twist::<S, M>(coefficients, level);
            for bit in (level..depth(count) - 1).rev() {
                let len = (2 * parts::<S::V>()) << bit;
                for run in coefficients.as_flattened_mut().chunks_mut(4 * len) {
                    for quarter in [2, 1] {
                        if let Some((lower, upper)) = run.split_at_mut_checked((quarter + 1) * len)
                        {
                            add(&mut lower[quarter * len..], upper);
                        }
                    }
                }
            }
        }
    })
}

#[inline(always)]
fn twist<S: Scaling, const M: usize>(coefficients: &mut [Block<S::V>], level: usize) {
    // At level 0 the first basis element is 1 already.
    if level == 0 {
        return;
    }
    let mut power = Gf::<M>::ONE;
    for blocks in coefficients.chunks_mut(parts::<S::V>() << level).skip(1) {
        power = power * Gf(levels(M)[level].first);
        let factor = S::factor(power);
        for block in blocks {
            let operand = core::mem::replace(block, [S::V::zero(); 2]);
            S::add_scaled::<M>(block, &factor, &operand);
        }
    }
}

/// `sums += point * terms`, until either slice ends.
fn add_scaled<S: Scaling, const M: usize>(
    sums: &mut [Block<S::V>],
    point: Gf<M>,
    terms: &[Block<S::V>],
) {
    kernel!(S::V, |sums, terms| {
        let factor = S::factor(point);
        for (sum, term) in sums.iter_mut().zip(terms) {
            S::add_scaled::<M>(sum, &factor, term);
        }
    })
}

/// `sums += terms`, until either slice ends.
#[inline(always)]
fn add<V: Vector>(sums: &mut [V], terms: &[V]) {
    for k in 0..sums.len().min(terms.len()) {
        sums[k] ^= terms[k];
    }
}
