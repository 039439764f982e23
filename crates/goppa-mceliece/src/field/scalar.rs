//! One field element.

use super::modulus_terms;
use core::ops::{Add, AddAssign, Mul};
use goppa_arch::ct::Mask;

/// An element of GF(2^M). Bit i is the coefficient of z^i.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Gf<const M: usize>(pub u16);

impl<const M: usize> Gf<M> {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const MASK: u16 = (1 << M) - 1;

    /// Reads 16-bit integers, keeping the low M bits of each, until either slice ends.
    pub fn read_all(bytes: &[u8], elements: &mut [Self]) {
        for (element, pair) in elements.iter_mut().zip(bytes.as_chunks().0) {
            *element = Self(u16::from_le_bytes(*pair) & Self::MASK);
        }
    }

    /// The element at this position of the FFT's output: its M bits, reversed.
    #[inline(always)]
    pub fn at_position(position: u16) -> Self {
        Self(position.reverse_bits() >> (16 - M))
    }

    #[inline(always)]
    pub fn is_zero(self) -> Mask {
        Mask::zero(self.0.into())
    }

    /// The product of two polynomials over GF(2). Integer multiplication does it on every third
    /// bit: at most five terms meet in a position, so their carries stay in the two bits between.
    #[inline(always)]
    pub const fn unreduced_product(self, other: Self) -> u32 {
        const THIRDS: [u32; 3] = [0x4924_9249, 0x9249_2492, 0x2492_4924];
        let (a, b) = (self.0 as u32, other.0 as u32);
        let [a0, a1, a2] = [a & THIRDS[0], a & THIRDS[1], a & THIRDS[2]];
        let [b0, b1, b2] = [b & THIRDS[0], b & THIRDS[1], b & THIRDS[2]];
        (a0.wrapping_mul(b0) ^ a1.wrapping_mul(b2) ^ a2.wrapping_mul(b1)) & THIRDS[0]
            | (a0.wrapping_mul(b1) ^ a1.wrapping_mul(b0) ^ a2.wrapping_mul(b2)) & THIRDS[1]
            | (a0.wrapping_mul(b2) ^ a1.wrapping_mul(b1) ^ a2.wrapping_mul(b0)) & THIRDS[2]
    }

    /// Reduces a polynomial of degree at most 2M - 2.
    #[inline(always)]
    pub const fn reduce(product: u32) -> Self {
        let once = product & Self::MASK as u32 ^ times_low_terms::<M>((product >> M) as u64) as u32;
        Self(once as u16 & Self::MASK ^ times_low_terms::<M>((once >> M) as u64) as u16)
    }

    #[inline]
    pub const fn times(self, other: Self) -> Self {
        Self::reduce(self.unreduced_product(other))
    }

    /// The inverse, as the power q - 2. Zero gives zero.
    pub const fn inverse(self) -> Self {
        let (mut power, mut inverse) = (self, Self::ONE);
        let mut bit = 1;
        while bit < M {
            power = power.times(power);
            inverse = inverse.times(power);
            bit += 1;
        }
        inverse
    }
}

/// Multiplies by f(z) - z^M, which is what z^M reduces to.
#[inline(always)]
pub const fn times_low_terms<const M: usize>(polynomial: u64) -> u64 {
    let (mut terms, mut sum) = (modulus_terms(M), 0);
    while let [exponent, rest @ ..] = terms {
        sum ^= polynomial << *exponent;
        terms = rest;
    }
    sum
}

impl<const M: usize> Add for Gf<M> {
    type Output = Self;
    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl)]
    fn add(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl<const M: usize> AddAssign for Gf<M> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const M: usize> Mul for Gf<M> {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        self.times(other)
    }
}
