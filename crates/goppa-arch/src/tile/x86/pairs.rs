//! The tiles for sixteen columns or more.
//!
//! Broadcasting 32 bits from memory is only a load, while 16 bits take a shuffle too. So a panel
//! interleaves pairs of rows, and `vpmaddwd` multiplies them by two neighbours in A at once. A sum
//! then has a 32-bit lane, of which the low half counts.

use crate::backend::x86::Ymm;
use crate::tile::{Tile, assert_block, checked_depth};
use crate::{Vector, kernel};
use core::arch::x86_64::*;
use core::marker::PhantomData;

/// A row of 32-bit lanes, one a column, in the order that the unpacking instructions leave.
///
/// # Safety
/// Every method needs the instructions of `V`, and each pointer has `COLUMNS` words behind it.
pub(super) trait Lanes: Copy {
    const COLUMNS: usize = size_of::<Self>() / 4;
    type V: Vector;

    /// Each lane gets its column's entries in two rows.
    unsafe fn zip(upper: *const u16, lower: *const u16) -> Self;
    /// Adds to each lane the dot product of `pair` and that lane of `factors`.
    unsafe fn add_product(self, pair: i32, factors: Self) -> Self;
    /// Adds each lane's low half to its column of `row`.
    unsafe fn add_to(self, row: *mut u16);
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_dots_256(sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
    _mm256_add_epi32(sums, _mm256_madd_epi16(a, b))
}

/// In one instruction, since a separate addition often takes a multiplier's port. It is assembly so
/// that the rest of the back end need not be compiled for VNNI.
///
/// # Safety
/// The CPU has VNNI.
#[inline]
#[target_feature(enable = "avx512f")]
pub(crate) unsafe fn add_dots_512(mut sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
    // SAFETY: the caller's promise. Only the named registers are touched.
    unsafe {
        core::arch::asm!(
            "vpdpwssd {}, {}, {}",
            inout(zmm_reg) sums, in(zmm_reg) a, in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

macro_rules! two_vectors {
    ($vector:ty, $avx512:literal, $low:ident, $high:ident, $splat:ident, $add_dots:ident,
     $and:ident, $narrow:ident, $add_words:ident) => {
        #[allow(unsafe_op_in_unsafe_fn)]
        impl Lanes for [$vector; 2] {
            type V = Ymm<$avx512>;

            #[inline(always)]
            unsafe fn zip(upper: *const u16, lower: *const u16) -> Self {
                let upper = upper.cast::<$vector>().read_unaligned();
                let lower = lower.cast::<$vector>().read_unaligned();
                [$low(upper, lower), $high(upper, lower)]
            }

            #[inline(always)]
            unsafe fn add_product(self, pair: i32, factors: Self) -> Self {
                let pair = $splat(pair);
                [
                    $add_dots(self[0], pair, factors[0]),
                    $add_dots(self[1], pair, factors[1]),
                ]
            }

            #[inline(always)]
            unsafe fn add_to(self, row: *mut u16) {
                let (row, low_half) = (row.cast::<$vector>(), $splat(0xffff));
                let sums = $narrow($and(self[0], low_half), $and(self[1], low_half));
                row.write_unaligned($add_words(row.read_unaligned(), sums));
            }
        }
    };
}

#[rustfmt::skip]
two_vectors!(
    __m256i, false, _mm256_unpacklo_epi16, _mm256_unpackhi_epi16, _mm256_set1_epi32,
    add_dots_256, _mm256_and_si256, _mm256_packus_epi32, _mm256_add_epi16
);
#[rustfmt::skip]
two_vectors!(
    __m512i, true, _mm512_unpacklo_epi16, _mm512_unpackhi_epi16, _mm512_set1_epi32,
    add_dots_512, _mm512_and_si512, _mm512_packus_epi32, _mm512_add_epi16
);

/// Registers hold `HEIGHT` rows of `WIDTH` times `L`. Only `Cpu::run_tiled` names this type, after
/// detection has found the instructions of `L`.
pub(super) struct ByPairs<L, const HEIGHT: usize, const WIDTH: usize>(PhantomData<L>);

impl<L: Lanes, const HEIGHT: usize, const WIDTH: usize> Tile for ByPairs<L, HEIGHT, WIDTH> {
    const ROWS: usize = 8;
    const COLUMNS: usize = WIDTH * L::COLUMNS;
    const STEP: usize = 2;

    #[inline]
    fn pack(panel: &mut [u16], s: &[u16], stride: usize) {
        kernel!(L::V, |panel, s, stride| {
            let pairs = panel.len() / (2 * Self::COLUMNS);
            assert_block(s, stride, 2 * pairs, Self::COLUMNS);
            for k in 0..pairs {
                for j in 0..WIDTH {
                    // SAFETY: the CPU has the instructions, both rows lie in the block that was
                    // just checked, and `panel` has room for `WIDTH` of `L` for each pair.
                    unsafe {
                        let upper = s.as_ptr().add(2 * k * stride + j * L::COLUMNS);
                        let place = panel.as_mut_ptr().cast::<L>().add(k * WIDTH + j);
                        place.write_unaligned(L::zip(upper, upper.add(stride)));
                    }
                }
            }
        })
    }

    #[inline]
    fn add_product(e: &mut [u16], e_stride: usize, a: &[u16], a_stride: usize, panel: &[u16]) {
        let pairs = checked_depth::<Self>(e, e_stride, a, a_stride, panel) / 2;
        let (e, a) = ((e.as_mut_ptr(), e_stride), (a.as_ptr(), a_stride));
        let panel = (panel.as_ptr().cast::<[L; WIDTH]>(), pairs);
        // SAFETY: the CPU has the instructions, and every access lies in a block just checked.
        kernel!(L::V, |e, a, panel| unsafe {
            for top in (0..Self::ROWS).step_by(HEIGHT) {
                for i in top..top + HEIGHT {
                    prefetch(e.0.add(i * e.1), Self::COLUMNS);
                    prefetch(a.0.wrapping_add((i + HEIGHT) * a.1), 2 * panel.1);
                }
                let mut sums: [[L; WIDTH]; HEIGHT] = core::mem::zeroed();
                for k in 0..panel.1 {
                    let factors = panel.0.add(k).read_unaligned();
                    // Where panels lie back to back, the passes over this one fetch the next.
                    let share = size_of_val(&factors) * HEIGHT / Self::ROWS;
                    let next = panel.0.add(panel.1).cast::<i8>();
                    let ahead = (top / HEIGHT * panel.1 + k) * share;
                    for line in 0..share.div_ceil(64) {
                        _mm_prefetch::<_MM_HINT_T1>(next.wrapping_add(ahead + 64 * line));
                    }
                    for (i, sums) in (top..).zip(&mut sums) {
                        let pair = a.0.add(i * a.1).cast::<i32>().add(k).read_unaligned();
                        for (sum, factors) in sums.iter_mut().zip(factors) {
                            *sum = sum.add_product(pair, factors);
                        }
                    }
                }
                for (i, sums) in (top..).zip(sums) {
                    for (j, sum) in sums.into_iter().enumerate() {
                        sum.add_to(e.0.add(i * e.1 + j * L::COLUMNS));
                    }
                }
            }
        })
    }
}

/// Short runs at a long stride defeat the CPU's own prefetching.
#[inline(always)]
fn prefetch(words: *const u16, len: usize) {
    for line in 0..=len / 32 {
        // SAFETY: a prefetch never faults, whatever its address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(words.wrapping_add(32 * line).cast()) }
    }
}
