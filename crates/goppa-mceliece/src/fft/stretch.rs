//! The FFT's second stage: from constants to their values, and the transpose.
//!
//! A constant has the same value at every point, so each of its bits fills whole 32-bit lanes. A
//! lane's number with its bits reversed, modulo the number of constants, is the index of its
//! constant. Arrange the lanes in rows of at least two vectors. The reversal turns the place in the
//! row into the high bits of the index, and the row into the low bits. So each column of lanes takes
//! a *run* of consecutive constants. One vector holds those runs, a bit for each constant, and
//! spreading one bit of each lane gives a row.

use super::basis::Coefficients;
use crate::field::sliced::Sliced;
use goppa_arch::{Vector, kernel};

/// Lanes in a row: whole pairs of blocks. With fewer than eight, a run would not fit a lane.
const fn row_lanes<V: Vector>() -> usize {
    8_usize.next_multiple_of(2 * V::LANES)
}

/// The number of rows, and so of constants in a run.
const fn rows<V: Vector>(m: usize) -> usize {
    (1 << m) / 32 / row_lanes::<V>()
}

const fn blocks_per_row<V: Vector>() -> usize {
    row_lanes::<V>() / V::LANES
}

/// `index` with its bits reversed, among `count`, a power of two.
#[inline(always)]
const fn reverse(index: usize, count: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - count.ilog2())
}

/// Whether a row is one pair, and a lane has room for two runs. Each lane of the second block then takes
/// the run that follows that of the same lane of the first, and the two are read and written as one.
const fn has_joined_runs<V: Vector>(m: usize) -> bool {
    blocks_per_row::<V>() == 2 && 2 * rows::<V>(m) <= 32
}

/// Bytes in a run, or in two that are joined.
const fn run_len<V: Vector>(m: usize) -> usize {
    (rows::<V>(m) << has_joined_runs::<V>(m) as usize) / 8
}

/// The bytes of a plane that hold the run of a lane. With fewer constants, lanes share runs.
#[inline(always)]
fn run<V: Vector, const M: usize>(lane: usize, depth: usize) -> core::ops::Range<usize> {
    let start = ((reverse(lane, row_lanes::<V>()) * rows::<V>(M)) & ((1 << depth) - 1)) / 8;
    start..start + run_len::<V>(M)
}

/// The [trades](super::trade) that follow the levels down from `depth`, or their inverse.
#[inline(always)]
fn all_trades<V: Vector, const M: usize, const INVERSE: bool>(pair: &mut [V; 2], depth: usize) {
    let count = V::LANES.ilog2() as usize;
    unroll!(V::LANES.ilog2() as usize, |step| {
        let stride = 32 << if INVERSE { count - 1 - step } else { step };
        if stride >= 1 << (M - depth) {
            (pair[0], pair[1]) = pair[0].exchange(pair[1], stride);
        }
    });
}

/// Fills `values` from 2^`depth` constants, arranged for the deepest level of butterflies.
pub fn stretch<V: Vector, const M: usize>(
    constants: &Coefficients<M>,
    depth: usize,
    values: &mut [Sliced<V, M>],
) {
    kernel!(V, |constants, values| {
        let (rows, width) = (rows::<V>(M), blocks_per_row::<V>());
        for first in (0..width).step_by(2) {
            let mut runs = [[V::zero(); M]; 2];
            for (i, plane) in constants.0.iter().enumerate() {
                let mut pair = [V::zero(); 2];
                unroll!(2 - has_joined_runs::<V>(M) as usize, |side| {
                    let lanes = bytemuck::bytes_of_mut(&mut pair[side])
                        .as_chunks_mut::<4>()
                        .0;
                    unroll!(V::LANES, |lane| {
                        let run = run::<V, M>((first + side) * V::LANES + lane, depth);
                        lanes[lane][..run_len::<V>(M)].copy_from_slice(&plane[run]);
                    });
                });
                if has_joined_runs::<V>(M) {
                    pair[1] = pair[0].shift_down(rows);
                }
                all_trades::<V, M, true>(&mut pair, depth);
                [runs[0][i], runs[1][i]] = pair;
            }
            for (side, runs) in runs.iter().enumerate() {
                for row in 0..rows {
                    let block = &mut values[row * width + first + side];
                    unroll!(M, |i| block[i] = runs[i].spread(reverse(row, rows)));
                }
            }
        }
    })
}

/// The transpose of [`stretch`]: sums the values that share a constant. Destroys `values`.
pub fn fold<V: Vector, const M: usize>(
    values: &mut [Sliced<V, M>],
    depth: usize,
) -> Coefficients<M> {
    let mut sums = Coefficients::ZERO;
    let planes = &mut sums.0;
    kernel!(V, |values, planes| {
        let (rows, width) = (rows::<V>(M), blocks_per_row::<V>());
        // Each step halves the bits that a row has in a lane, and lets two rows share it.
        unroll!(5, |step| {
            let stride = 16 >> step;
            let distance = width * (rows / 2 / stride);
            let mut start = 0;
            while distance > 0 && start < values.len() {
                for part in 0..width {
                    let (kept, merged) = values.split_at_mut(start + distance);
                    let (kept, merged) = (&mut kept[start + part], &merged[part]);
                    unroll!(M, |i| kept[i] = merge(kept[i], merged[i], stride));
                }
                start += 2 * distance;
            }
        });

        for first in (0..width).step_by(2) {
            for (i, plane) in planes.iter_mut().enumerate() {
                let mut pair = [values[first][i], values[first + 1][i]];
                all_trades::<V, M, false>(&mut pair, depth);
                if has_joined_runs::<V>(M) {
                    pair[0] = merge(pair[0], pair[1], rows);
                }
                unroll!(2 - has_joined_runs::<V>(M) as usize, |side| {
                    // A run that is shorter than a lane is still there in several parts.
                    let mut runs = pair[side];
                    unroll!(2, |step| {
                        if 8 * run_len::<V>(M) <= 16 >> step {
                            runs ^= runs.shift_down(16 >> step);
                        }
                    });
                    let lanes = bytemuck::bytes_of(&runs).as_chunks::<4>().0;
                    unroll!(V::LANES, |lane| {
                        let run = run::<V, M>((first + side) * V::LANES + lane, depth);
                        let (target, mut bytes) = (&mut plane[run], [0; 4]);
                        bytes[..run_len::<V>(M)].copy_from_slice(target);
                        let sum = u32::from_le_bytes(bytes) ^ u32::from_le_bytes(lanes[lane]);
                        target.copy_from_slice(&sum.to_le_bytes()[..run_len::<V>(M)]);
                    });
                });
            }
        }
    });
    sums
}

/// Adds up neighbouring pieces of `stride` bits. The sums of `a` take the even places, and those of `b`
/// the odd ones.
#[inline(always)]
fn merge<V: Vector>(a: V, b: V, stride: usize) -> V {
    let (even, odd) = a.exchange(b, stride);
    even ^ odd
}
