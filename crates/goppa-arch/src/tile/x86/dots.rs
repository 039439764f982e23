//! The tile for eight columns, which are too few to fill a vector: the panel is transposed, and
//! each entry of E is a dot product.

use super::load_columns;
use crate::backend::x86::Ymm;
use crate::kernel;
use crate::tile::{Tile, assert_block, checked_depth};
use core::arch::x86_64::*;

/// Only `Cpu::run_tiled` names this type, after detection has found AVX2.
pub(super) struct ByDots;

/// Sixteen rows of the panel, a vector for each column.
type Step = [__m256i; 8];

impl Tile for ByDots {
    const ROWS: usize = 8;
    const COLUMNS: usize = 8;
    const STEP: usize = 16;

    #[inline]
    fn pack(panel: &mut [u16], s: &[u16], stride: usize) {
        kernel!(Ymm<false>, |panel, s, stride| {
            let steps = size_of_val(panel) / size_of::<Step>();
            assert_block(s, stride, steps * Self::STEP, Self::COLUMNS);
            for k in 0..steps {
                // SAFETY: the CPU has AVX2, the rows lie in the block that was just checked, and
                // `panel` has room for that many steps.
                unsafe {
                    let columns = load_columns(s.as_ptr().add(k * Self::STEP * stride), stride);
                    let place = panel.as_mut_ptr().cast::<Step>().add(k);
                    place.write_unaligned(columns);
                }
            }
        })
    }

    #[inline]
    fn add_product(e: &mut [u16], e_stride: usize, a: &[u16], a_stride: usize, panel: &[u16]) {
        let steps = checked_depth::<Self>(e, e_stride, a, a_stride, panel) / Self::STEP;
        let (e, a) = ((e.as_mut_ptr(), e_stride), (a.as_ptr(), a_stride));
        let panel = (panel.as_ptr().cast::<Step>(), steps);
        // SAFETY: the CPU has AVX2, and every access lies in a block just checked.
        kernel!(Ymm<false>, |e, a, panel| unsafe {
            for i in 0..Self::ROWS {
                let mut sums = [_mm256_setzero_si256(); 8];
                for k in 0..panel.1 {
                    let row = _mm256_loadu_si256(a.0.add(i * a.1 + k * Self::STEP).cast());
                    for (sum, column) in sums.iter_mut().zip(panel.0.add(k).read_unaligned()) {
                        *sum = _mm256_add_epi16(*sum, _mm256_mullo_epi16(row, column));
                    }
                }
                let row = e.0.add(i * e.1).cast();
                _mm_storeu_si128(row, _mm_add_epi16(_mm_loadu_si128(row), totals(sums)));
            }
        })
    }
}

/// The sum of each vector's words: a transposition that adds as it goes.
#[inline]
#[target_feature(enable = "avx2")]
pub(crate) fn totals(mut sums: [__m256i; 8]) -> __m128i {
    for count in [4, 2, 1] {
        for i in 0..count {
            let (a, b) = (sums[i], sums[i + count]);
            sums[i] = _mm256_add_epi16(_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
        }
    }
    let upper = _mm256_extracti128_si256::<1>(sums[0]);
    _mm_add_epi16(_mm256_castsi256_si128(sums[0]), upper)
}
