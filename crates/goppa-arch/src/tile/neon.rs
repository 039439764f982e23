//! The tiles and the transposition for AArch64.

use super::{Shape, Tile, TiledJob, assert_block, checked_depth};
use core::arch::aarch64::*;

pub(crate) fn run(shape: Shape, job: impl TiledJob) {
    match shape {
        Shape::Narrow => job.with::<ByLanes<8, 1>>(),
        Shape::Medium => job.with::<ByLanes<8, 2>>(),
        Shape::Wide => job.with::<ByLanes<4, 4>>(),
    }
}

/// One load brings eight entries of A, and `mla` picks each by its lane.
struct ByLanes<const ROWS: usize, const VECTORS: usize>;

impl<const ROWS: usize, const VECTORS: usize> Tile for ByLanes<ROWS, VECTORS> {
    const ROWS: usize = ROWS;
    const COLUMNS: usize = 8 * VECTORS;
    const STEP: usize = 8;

    #[inline(never)]
    fn add_product(e: &mut [u16], e_stride: usize, a: &[u16], a_stride: usize, panel: &[u16]) {
        let depth = checked_depth::<Self>(e, e_stride, a, a_stride, panel);
        let (e, a, panel) = (e.as_mut_ptr(), a.as_ptr(), panel.as_ptr());
        // SAFETY: the target has NEON, and every access lies in a block just checked.
        unsafe {
            let row = |words: *const u16| words.cast::<[uint16x8_t; VECTORS]>().read_unaligned();
            let mut sums: [_; ROWS] = core::array::from_fn(|i| row(e.add(i * e_stride)));
            for k in (0..depth).step_by(8) {
                let a: [_; ROWS] = core::array::from_fn(|i| vld1q_u16(a.add(i * a_stride + k)));
                macro_rules! add_lanes {
                    ($($lane:literal)*) => {$(
                        let factors = row(panel.add((k + $lane) * Self::COLUMNS));
                        for (sums, &a) in sums.iter_mut().zip(&a) {
                            for (sum, &factor) in sums.iter_mut().zip(&factors) {
                                *sum = settled(vmlaq_laneq_u16::<$lane>(*sum, factor, a));
                            }
                        }
                    )*};
                }
                add_lanes!(0 1 2 3 4 5 6 7);
            }
            for (i, sums) in sums.into_iter().enumerate() {
                let row = e.add(i * e_stride).cast::<[uint16x8_t; VECTORS]>();
                row.write_unaligned(sums);
            }
        }
    }
}

/// Keeps the compiler from regrouping a chain of `mla` into more instructions.
#[inline(always)]
fn settled(mut sum: uint16x8_t) -> uint16x8_t {
    // SAFETY: the template is a comment.
    unsafe {
        core::arch::asm!("/* {:v} */", inout(vreg) sum, options(nomem, nostack, preserves_flags))
    };
    sum
}

/// Transposes 16 by 16 words.
pub(crate) fn transpose(from: &[u16], from_stride: usize, to: &mut [u16], to_stride: usize) {
    assert_block(from, from_stride, 16, 16);
    assert_block(to, to_stride, 16, 16);
    let (from, to) = (from.as_ptr(), to.as_mut_ptr());
    for half in 0..2 {
        // SAFETY: the target has NEON, and every access lies in a block just checked.
        unsafe {
            let row = |i: usize| vld1q_u16(from.add(i * from_stride + 8 * half));
            let upper = transposed(core::array::from_fn(row));
            let lower = transposed(core::array::from_fn(|i| row(i + 8)));
            for j in 0..8 {
                let column = to.add((8 * half + j) * to_stride).cast::<[uint16x8_t; 2]>();
                column.write_unaligned([upper[j], lower[j]]);
            }
        }
    }
}

/// Each round moves one bit of the row's number into the column's.
#[inline(always)]
fn transposed(mut rows: [uint16x8_t; 8]) -> [uint16x8_t; 8] {
    for _ in 0..3 {
        let before = rows;
        for i in 0..4 {
            // SAFETY: the target has NEON.
            unsafe {
                rows[2 * i] = vzip1q_u16(before[i], before[i + 4]);
                rows[2 * i + 1] = vzip2q_u16(before[i], before[i + 4]);
            }
        }
    }
    rows
}
