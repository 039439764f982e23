//! The back end for WebAssembly's 128-bit vectors.
//!
//! An engine refuses a whole module whose instructions it lacks, so nothing is detected: the back end
//! is there if the build has `-C target-feature=+simd128`.

use super::{Target, bitwise_operators};
use crate::Job;
use crate::vector::{Shuffle, Vector};
use core::arch::wasm32::*;

pub(crate) struct Simd128;

impl Target for Simd128 {
    const REGISTER_LEN: usize = size_of::<v128>();

    #[inline(always)]
    fn run<J: Job>(job: J) -> J::Output {
        job.with_shuffles::<Packed>()
    }
}

/// A 128-bit value.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Packed(v128);

bitwise_operators!(
    [] Packed,
    |a, b| Self(v128_and(a, b)),
    Self(v128_or(a, b)),
    Self(v128_xor(a, b))
);

impl Vector for Packed {
    type Unaligned = [u8; 16];

    /// The engine allocates the registers, and cannot be told anything.
    #[inline(always)]
    fn settle(self) -> Self {
        self
    }

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        Self(u32x4_splat(lane))
    }

    #[inline(always)]
    fn shift_up(self, count: usize) -> Self {
        Self(u32x4_shl(self.0, count as u32))
    }

    #[inline(always)]
    fn shift_down(self, count: usize) -> Self {
        Self(u32x4_shr(self.0, count as u32))
    }

    #[inline(always)]
    fn spread(self, bit: usize) -> Self {
        Self(i32x4_shr(self.shift_up(31 - bit).0, 31))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(u32x4_sub(self.0, other.0))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        Self(u32x4_eq(self.0, other.0))
    }

    #[inline(always)]
    fn equal_halves(self, other: Self) -> Self {
        Self(u16x8_eq(self.0, other.0))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        Self(u32x4_lt(self.0, other.0))
    }

    #[inline(always)]
    fn min_max(self, other: Self) -> (Self, Self) {
        (
            Self(u32x4_min(self.0, other.0)),
            Self(u32x4_max(self.0, other.0)),
        )
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        u32x4_bitmask(self.0).into()
    }

    #[inline(always)]
    fn exchange(self, other: Self, stride: usize) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        match stride {
            32 => (
                Self(u32x4_shuffle::<0, 4, 2, 6>(a, b)),
                Self(u32x4_shuffle::<1, 5, 3, 7>(a, b)),
            ),
            64 => (
                Self(u64x2_shuffle::<0, 2>(a, b)),
                Self(u64x2_shuffle::<1, 3>(a, b)),
            ),
            _ => crate::vector::exchange_in_lanes(self, other, stride),
        }
    }
}

impl Shuffle for Packed {
    #[inline(always)]
    fn repeat(bytes: &[u8; 16]) -> Self {
        Self::read(bytes)
    }

    #[inline(always)]
    fn splat_byte(byte: u8) -> Self {
        Self(u8x16_splat(byte))
    }

    #[inline(always)]
    fn splat_u64(word: u64) -> Self {
        Self(u64x2_splat(word))
    }

    #[inline(always)]
    fn rotate_u64(self, count: u32) -> Self {
        // Counts are taken modulo 64.
        Self(u64x2_shl(self.0, count)) | Self(u64x2_shr(self.0, 64 - count))
    }

    #[inline(always)]
    fn look_up(self, index: Self) -> Self {
        Self(u8x16_swizzle(self.0, index.0))
    }

    #[inline(always)]
    fn look_up_five_bits(self, fifth: Self, index: Self) -> Self {
        let has_fifth = Self(i8x16_gt(index.0, i8x16_splat(15)));
        self.look_up(index & Self::splat_byte(15)) ^ (fifth & has_fifth)
    }

    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        let low = Self::splat_byte(15);
        [self & low, self.shift_down(4) & low]
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        Self(u8x16_eq(self.0, other.0))
    }

    #[inline(always)]
    fn fold_parts(self) -> Self {
        self
    }

    #[inline(always)]
    fn slide(self, next: Self) -> Self {
        Self(u8x16_shuffle::<
            1,
            2,
            3,
            4,
            5,
            6,
            7,
            8,
            9,
            10,
            11,
            12,
            13,
            14,
            15,
            16,
        >(self.0, next.0))
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        (
            Self(u8x16_shuffle::<
                0,
                16,
                1,
                17,
                2,
                18,
                3,
                19,
                4,
                20,
                5,
                21,
                6,
                22,
                7,
                23,
            >(a, b)),
            Self(u8x16_shuffle::<
                8,
                24,
                9,
                25,
                10,
                26,
                11,
                27,
                12,
                28,
                13,
                29,
                14,
                30,
                15,
                31,
            >(a, b)),
        )
    }

    #[inline(always)]
    fn first_byte(self) -> u8 {
        u8x16_extract_lane::<0>(self.0)
    }
}
