//! The back end for x86-64 with GFNI, VBMI and 512-bit vectors.
//!
//! Every CPU that has those two extensions, from Ice Lake and Zen 4 on, runs 512-bit logic at or near
//! its full clock.

use super::x86::{Avx512, Ymm, cpu};
use super::{Target, bitwise_operators};
use crate::tile::{Shape, TiledJob, Transposer};
use crate::vector::{Gfni, Shuffle, Vector};
use crate::{Job, Site};
use core::arch::{asm, x86_64::*};
use core::{hint::black_box, mem::MaybeUninit};

pub(crate) struct Avx512Gfni;

impl Target for Avx512Gfni {
    const REGISTER_LEN: usize = size_of::<Zmm>();
    const TRANSPOSER: Option<Transposer> = Avx512::TRANSPOSER;

    #[inline]
    fn is_available() -> bool {
        cpu::has_avx512() && cpu::has_gfni()
    }

    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        job.with_gfni::<Zmm>()
    }

    #[inline]
    fn run_tiled(shape: Shape, job: impl TiledJob) {
        Avx512::run_tiled(shape, job);
    }
}

/// A 512-bit register. Only [`Cpu::run`](crate::Cpu::run) names this type, after detection.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Zmm(__m512i);

macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: code is instantiated with `Zmm` only on a CPU with this back end's instructions.
        Zmm(unsafe { $intrinsics })
    };
}

bitwise_operators!(
    [] Zmm,
    |a, b| avx512!(_mm512_and_si512(a, b)),
    avx512!(_mm512_or_si512(a, b)),
    avx512!(_mm512_xor_si512(a, b))
);

// Comparisons settle their results. Otherwise the compiler would keep them in mask registers, and
// might mask a load or a store with a secret.
impl Vector for Zmm {
    type Unaligned = [u8; 64];
    const MANY_REGISTERS: bool = true;

    #[inline(always)]
    fn outline<S: Site, A, B, C, R>(a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
        // SAFETY: code is instantiated with `Zmm` only where its target is available.
        unsafe {
            S::gfni(
                a,
                b,
                c,
                #[inline(always)]
                move |a, b, c| {
                    // This aligns the frame, and so the vectors that are spilled to it.
                    black_box(&MaybeUninit::<Self>::uninit());
                    body(a, b, c)
                },
            )
        }
    }

    #[inline(always)]
    fn settle(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx512f")]
        fn in_register(mut bits: __m512i) -> __m512i {
            // SAFETY: the template is a comment.
            unsafe {
                asm!("/* {} */", inout(zmm_reg) bits, options(nomem, nostack, preserves_flags))
            };
            bits
        }
        avx512!(in_register(self.0))
    }

    #[inline(always)]
    fn prefetch(bytes: &[u8], offset: usize) {
        Ymm::<true>::prefetch(bytes, offset);
    }

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        avx512!(_mm512_set1_epi32(lane as i32))
    }

    #[inline(always)]
    fn shift_up(self, count: usize) -> Self {
        self.shift_each_up(Self::splat(count as u32))
    }

    #[inline(always)]
    fn shift_down(self, count: usize) -> Self {
        avx512!(_mm512_srlv_epi32(self.0, Self::splat(count as u32).0))
    }

    #[inline(always)]
    fn spread(self, bit: usize) -> Self {
        avx512!(_mm512_srai_epi32::<31>(self.shift_up(31 - bit).0)).settle()
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        avx512!(_mm512_sub_epi32(self.0, other.0))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        avx512!(_mm512_movm_epi32(_mm512_cmpeq_epi32_mask(self.0, other.0))).settle()
    }

    #[inline(always)]
    fn equal_halves(self, other: Self) -> Self {
        // Only a difference of zero borrows.
        avx512!(_mm512_sub_epi16((self ^ other).0, _mm512_set1_epi16(1)))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        avx512!(_mm512_movm_epi32(_mm512_cmplt_epu32_mask(self.0, other.0))).settle()
    }

    #[inline(always)]
    fn min_max(self, other: Self) -> (Self, Self) {
        (
            avx512!(_mm512_min_epu32(self.0, other.0)),
            avx512!(_mm512_max_epu32(self.0, other.0)),
        )
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        // SAFETY: as in `avx512!`.
        unsafe { _mm512_movepi32_mask(self.0) }.into()
    }

    #[inline(always)]
    fn exchange(self, other: Self, stride: usize) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        match stride {
            32 => (
                avx512!(_mm512_mask_shuffle_epi32::<0xb1>(a, 0xaaaa, b)),
                avx512!(_mm512_mask_shuffle_epi32::<0xb1>(b, 0x5555, a)),
            ),
            64 => (
                avx512!(_mm512_unpacklo_epi64(a, b)),
                avx512!(_mm512_unpackhi_epi64(a, b)),
            ),
            128 => (
                avx512!(_mm512_mask_permutex_epi64::<0x4e>(a, 0xcc, b)),
                avx512!(_mm512_mask_permutex_epi64::<0x4e>(b, 0x33, a)),
            ),
            256 => (
                avx512!(_mm512_shuffle_i64x2::<0x44>(a, b)),
                avx512!(_mm512_shuffle_i64x2::<0xee>(a, b)),
            ),
            _ => {
                let even = Self::splat(u32::MAX / ((1 << stride) + 1));
                (
                    even.select(self, other.shift_up(stride)),
                    even.select(self.shift_down(stride), other),
                )
            }
        }
    }

    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        avx512!(_mm512_ternarylogic_epi32::<0xca>(self.0, ones.0, zeros.0))
    }
}

impl Shuffle for Zmm {
    const ROTATES: bool = true;

    #[inline(always)]
    fn repeat(bytes: &[u8; 16]) -> Self {
        // The load reads exactly the array.
        avx512!(_mm512_broadcast_i32x4(_mm_loadu_si128(
            bytes.as_ptr().cast()
        )))
    }

    #[inline(always)]
    fn splat_byte(byte: u8) -> Self {
        avx512!(_mm512_set1_epi8(byte as i8))
    }

    #[inline(always)]
    fn splat_u64(word: u64) -> Self {
        avx512!(_mm512_set1_epi64(word as i64))
    }

    #[inline(always)]
    fn rotate_u64(self, count: u32) -> Self {
        avx512!(_mm512_rolv_epi64(self.0, Self::splat_u64(count.into()).0))
    }

    #[inline(always)]
    fn look_up(self, index: Self) -> Self {
        avx512!(_mm512_shuffle_epi8(self.0, index.0))
    }

    #[inline(always)]
    fn look_up_five_bits(self, fifth: Self, index: Self) -> Self {
        self.look_up(index) ^ (fifth & !index.equal_bytes(index.nibbles()[0]))
    }

    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        let low = Self::splat_byte(0x0f);
        [self & low, self.shift_down(4) & low]
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        avx512!(_mm512_movm_epi8(_mm512_cmpeq_epi8_mask(self.0, other.0))).settle()
    }

    #[inline(always)]
    fn fold_parts(self) -> Self {
        let halves = self ^ avx512!(_mm512_shuffle_i64x2::<0x4e>(self.0, self.0));
        halves ^ avx512!(_mm512_shuffle_i64x2::<0xb1>(halves.0, halves.0))
    }

    #[inline(always)]
    fn slide(self, next: Self) -> Self {
        let following = avx512!(_mm512_alignr_epi64::<2>(next.0, self.0));
        avx512!(_mm512_alignr_epi8::<1>(following.0, self.0))
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self) -> (Self, Self) {
        // Left alone, the compiler merges successive zips into slower shuffles.
        (
            avx512!(_mm512_unpacklo_epi8(self.0, other.0)).settle(),
            avx512!(_mm512_unpackhi_epi8(self.0, other.0)).settle(),
        )
    }

    #[inline(always)]
    fn first_byte(self) -> u8 {
        // SAFETY: as in `avx512!`.
        unsafe { _mm512_cvtsi512_si32(self.0) as u8 }
    }
}

impl Gfni for Zmm {
    type Half = Ymm<true>;

    #[inline(always)]
    fn transform(self, matrices: Self) -> Self {
        avx512!(_mm512_gf2p8affine_epi64_epi8::<0>(self.0, matrices.0))
    }

    #[inline(always)]
    fn permute_bytes(self, index: Self) -> Self {
        avx512!(_mm512_permutexvar_epi8(index.0, self.0))
    }

    #[inline(always)]
    fn shift_each_up(self, counts: Self) -> Self {
        avx512!(_mm512_sllv_epi32(self.0, counts.0))
    }
}
