//! The AVX2 and AVX-512 back ends.
//!
//! Both work on 256 bits. AVX-512VL adds sixteen registers and three-input logic, which the
//! compiler uses by itself; 512-bit instructions would lower the clock of the CPUs without GFNI.

pub(crate) mod cpu;

use super::{Target, bitwise_operators};
use crate::tile::{self, Shape, TiledJob, Transposer};
use crate::vector::{Shuffle, Vector, exchange_in_lanes};
use crate::{Job, Site};
use core::arch::{asm, x86_64::*};
use core::{hint::black_box, mem::MaybeUninit};

pub(crate) use cpu::wipe_registers;

pub(crate) struct X86<const AVX512: bool>;
pub(crate) type Avx2 = X86<false>;
pub(crate) type Avx512 = X86<true>;

impl<const AVX512: bool> Target for X86<AVX512> {
    const REGISTER_LEN: usize = size_of::<__m512i>();
    const TRANSPOSER: Option<Transposer> = Some(tile::x86::transpose);

    #[inline]
    fn is_available() -> bool {
        if AVX512 {
            cpu::has_avx512()
        } else {
            cpu::has_avx2()
        }
    }

    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        job.with_shuffles::<Ymm<AVX512>>()
    }

    #[inline]
    fn run_tiled(shape: Shape, job: impl TiledJob) {
        if AVX512 {
            tile::x86::run_avx512(shape, job);
        } else {
            tile::x86::run_avx2(shape, job);
        }
    }
}

/// A 256-bit register. Only [`Cpu::run`](crate::Cpu::run) names this type, after detection.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Ymm<const AVX512: bool>(pub(crate) __m256i);

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: code is instantiated with `Ymm` only on a CPU with AVX2.
        unsafe { $intrinsics }
    };
}

/// LLVM aligns a frame for a variable, but not for spilled vectors. Those then straddle cache lines,
/// and in some processes a page, which slows Keccak by a third.
#[inline(always)]
fn in_aligned_frame<A, B, C, R>(body: impl FnOnce(A, B, C) -> R) -> impl FnOnce(A, B, C) -> R {
    #[inline(always)]
    move |a, b, c| {
        black_box(&MaybeUninit::<__m256i>::uninit());
        body(a, b, c)
    }
}

bitwise_operators!(
    [const AVX512: bool] Ymm<AVX512>,
    |a, b| Self(avx2!(_mm256_and_si256(a, b))),
    Self(avx2!(_mm256_or_si256(a, b))),
    Self(avx2!(_mm256_xor_si256(a, b)))
);

impl<const AVX512: bool> Vector for Ymm<AVX512> {
    type Unaligned = [u8; 32];
    const MANY_REGISTERS: bool = AVX512;

    #[inline(always)]
    fn outline<S: Site, A, B, C, R>(a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
        // SAFETY: code is instantiated with `Ymm` only where its target is available.
        unsafe {
            if AVX512 {
                S::avx512(a, b, c, in_aligned_frame(body))
            } else {
                S::avx2(a, b, c, in_aligned_frame(body))
            }
        }
    }

    #[inline(always)]
    fn settle(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn in_register(mut bits: __m256i) -> __m256i {
            // SAFETY: the template is a comment.
            unsafe {
                asm!("/* {} */", inout(ymm_reg) bits, options(nomem, nostack, preserves_flags))
            };
            bits
        }
        Self(avx2!(in_register(self.0)))
    }

    #[inline(always)]
    fn prefetch(bytes: &[u8], offset: usize) {
        // SAFETY: a prefetch never faults, whatever its address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(offset).cast()) }
    }

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        Self(avx2!(_mm256_set1_epi32(lane as i32)))
    }

    #[inline(always)]
    fn shift_up(self, count: usize) -> Self {
        Self(avx2!(_mm256_sllv_epi32(
            self.0,
            Self::splat(count as u32).0
        )))
    }

    #[inline(always)]
    fn shift_down(self, count: usize) -> Self {
        Self(avx2!(_mm256_srlv_epi32(
            self.0,
            Self::splat(count as u32).0
        )))
    }

    #[inline(always)]
    fn spread(self, bit: usize) -> Self {
        Self(avx2!(_mm256_srai_epi32::<31>(self.shift_up(31 - bit).0)))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(avx2!(_mm256_sub_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn equal_halves(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi16(self.0, other.0)))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        let sign = Self::splat(1 << 31);
        Self(avx2!(_mm256_cmpgt_epi32((other ^ sign).0, (self ^ sign).0)))
    }

    #[inline(always)]
    fn min_max(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        avx2!((Self(_mm256_min_epu32(a, b)), Self(_mm256_max_epu32(a, b))))
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        avx2!(_mm256_movemask_ps(_mm256_castsi256_ps(self.0))) as u32
    }

    #[inline(always)]
    fn exchange(self, other: Self, stride: usize) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        let (even, odd) = avx2!(match stride {
            16 => (
                _mm256_blend_epi16::<0xaa>(a, _mm256_slli_epi32::<16>(b)),
                _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(a), b),
            ),
            32 => (
                _mm256_blend_epi32::<0xaa>(a, _mm256_slli_epi64::<32>(b)),
                _mm256_blend_epi32::<0xaa>(_mm256_srli_epi64::<32>(a), b),
            ),
            64 => (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)),
            128 => (
                _mm256_permute2x128_si256::<0x20>(a, b),
                _mm256_permute2x128_si256::<0x31>(a, b),
            ),
            _ => return exchange_in_lanes(self, other, stride),
        });
        (Self(even), Self(odd))
    }

    #[inline(always)]
    fn select_lanes(self, ones: Self, zeros: Self) -> Self {
        match AVX512 {
            true => self.select(ones, zeros),
            false => Self(avx2!(_mm256_blendv_epi8(zeros.0, ones.0, self.0))),
        }
    }
}

impl<const AVX512: bool> Shuffle for Ymm<AVX512> {
    const ROTATES: bool = AVX512;

    #[inline(always)]
    fn repeat(bytes: &[u8; 16]) -> Self {
        // SAFETY: the CPU has AVX2, as above, and the load reads exactly the array.
        Self(unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) })
    }

    #[inline(always)]
    fn splat_byte(byte: u8) -> Self {
        Self(avx2!(_mm256_set1_epi8(byte as i8)))
    }

    #[inline(always)]
    fn splat_u64(word: u64) -> Self {
        Self(avx2!(_mm256_set1_epi64x(word as i64)))
    }

    #[inline(always)]
    fn rotate_u64(self, count: u32) -> Self {
        let (up, down) = (
            Self::splat_u64(count.into()),
            Self::splat_u64((64 - count).into()),
        );
        Self(avx2!(_mm256_sllv_epi64(self.0, up.0)))
            | Self(avx2!(_mm256_srlv_epi64(self.0, down.0)))
    }

    #[inline(always)]
    fn look_up(self, index: Self) -> Self {
        Self(avx2!(_mm256_shuffle_epi8(self.0, index.0)))
    }

    #[inline(always)]
    fn look_up_five_bits(self, fifth: Self, index: Self) -> Self {
        // The shuffle ignores the fifth bit.
        let is_set = Self(avx2!(_mm256_cmpgt_epi8(index.0, Self::splat_byte(15).0)));
        self.look_up(index) ^ (fifth & is_set)
    }

    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        let low = Self::splat(0x0f0f_0f0f);
        [self & low, self.shift_down(4) & low]
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn fold_parts(self) -> Self {
        self ^ Self(avx2!(_mm256_permute2x128_si256::<0x01>(self.0, self.0)))
    }

    #[inline(always)]
    fn slide(self, next: Self) -> Self {
        let following = avx2!(_mm256_permute2x128_si256::<0x21>(self.0, next.0));
        Self(avx2!(_mm256_alignr_epi8::<1>(following, self.0)))
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        let (first, last) = avx2!((_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)));
        // Left alone, the compiler merges successive zips into slower shuffles.
        (Self(first).settle(), Self(last).settle())
    }

    #[inline(always)]
    fn first_byte(self) -> u8 {
        avx2!(_mm256_cvtsi256_si32(self.0)) as u8
    }
}
