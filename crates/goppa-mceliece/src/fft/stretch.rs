//! The FFT's second stage: from constants to their values, and the transpose.
//!
//! Think of the q positions as rows of eight 32-bit lanes. Each lane is filled with one constant,
//! whose index is the lane's position with its bits reversed. So the lane's place in the row picks
//! a run of q / 256 constants, and the row picks one of the run.

use super::basis::Coefficients;
use crate::field::sliced::Sliced;
use goppa_arch::{Vector, kernel};

const ROW_LANES: usize = 8;

/// The number of rows, and so of constants in a run.
const fn rows(m: usize) -> usize {
    1 << (m - 8)
}

const fn blocks_per_row<V: Vector>() -> usize {
    ROW_LANES / V::LANES
}

#[inline(always)]
const fn reverse(index: usize, count: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - count.ilog2())
}

/// The byte where the run of a lane begins. With a level fewer, two lanes share each run.
#[inline(always)]
fn run_start<const M: usize>(lane: usize, depth: usize) -> usize {
    ((reverse(lane, ROW_LANES) * rows(M)) & ((1 << depth) - 1)) / 8
}

/// Fills `values` from 2^`depth` constants.
pub fn stretch<V: Vector, const M: usize>(
    constants: &Coefficients<M>,
    depth: usize,
    values: &mut [Sliced<V, M>],
) {
    kernel!(V, |constants, values| {
        for part in 0..blocks_per_row::<V>() {
            let mut runs = [V::zero(); M];
            for (run, plane) in runs.iter_mut().zip(&constants.0) {
                let lanes = bytemuck::bytes_of_mut(run).as_chunks_mut::<4>().0;
                unroll!(V::LANES, |lane| {
                    let start = run_start::<M>(part * V::LANES + lane, depth);
                    lanes[lane].copy_from_slice(&plane[start..][..4]);
                });
            }
            for row in 0..rows(M) {
                let block = &mut values[row * blocks_per_row::<V>() + part];
                unroll!(M, |i| block[i] = runs[i].spread(reverse(row, rows(M))));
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
        // Each step halves the bits that a row has in a lane, and lets two rows share it.
        unroll!(5, |step| {
            let stride = 16 >> step;
            let distance = blocks_per_row::<V>() * (rows(M) / 2 / stride);
            let mut start = 0;
            while distance > 0 && start < values.len() {
                for part in 0..blocks_per_row::<V>() {
                    let (kept, merged) = values.split_at_mut(start + distance);
                    let (kept, merged) = (&mut kept[start + part], &merged[part]);
                    unroll!(M, |i| {
                        let (even, odd) = kept[i].exchange(merged[i], stride);
                        kept[i] = even ^ odd;
                    });
                }
                start += 2 * distance;
            }
        });

        for lane in 0..ROW_LANES {
            let start = run_start::<M>(lane, depth);
            for i in 0..M {
                let lanes = bytemuck::bytes_of(&values[lane / V::LANES][i])
                    .as_chunks()
                    .0;
                let mut run = u32::from_le_bytes(lanes[lane % V::LANES]);
                if rows(M) == 16 {
                    run = (run ^ run >> 16) & 0xffff;
                }
                let target = planes[i][start..]
                    .first_chunk_mut()
                    .expect("a run in the plane");
                *target = (u32::from_le_bytes(*target) ^ run).to_le_bytes();
            }
        }
    });
    sums
}
