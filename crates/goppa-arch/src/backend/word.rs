//! The portable back end: a general register, as one or two 32-bit lanes.

use super::bitwise_operators;
use crate::ct::opaque;
use crate::vector::{Register, Vector, exchange_in_lanes};

/// Any CPU.
#[cfg(not(cortex_m4))]
pub(crate) struct Words;

#[cfg(not(cortex_m4))]
impl super::Target for Words {
    #[inline(always)]
    fn run<J: crate::Job>(job: J) -> J::Output {
        job.with_words::<Word>()
    }
}

/// A general register as a [`Vector`].
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Word(usize);

/// The lowest bit of each lane.
const LOW: usize = 0x1_0000_0001_u64 as usize;
/// The highest bit of each lane.
const HIGH: usize = LOW << 31;

impl Register for Word {
    #[inline(always)]
    fn new(bits: usize) -> Self {
        Self(bits.to_le())
    }

    #[inline(always)]
    fn bits(self) -> usize {
        usize::from_le(self.0)
    }
}

impl Word {
    /// Fills the lanes whose top bit is set in `bits`.
    #[inline(always)]
    fn from_top_bits(bits: usize) -> Self {
        // The barrier keeps the compiler from seeing a mask, which it may turn into a branch.
        if Self::LANES == 1 {
            return Self::new(opaque((bits as isize >> 31) as usize));
        }
        let low = opaque((bits >> 31) & LOW);
        Self::new((low << 31 << 1).wrapping_sub(low))
    }

    /// The same for a comparison's result. With one lane, the compiler could recognise the comparison.
    #[inline(always)]
    fn from_verdicts(bits: usize) -> Self {
        Self::from_top_bits(if Self::LANES == 1 { opaque(bits) } else { bits })
    }
}

bitwise_operators!([] Word, |a, b| Self(a & b), Self(a | b), Self(a ^ b));

impl Vector for Word {
    type Unaligned = [u8; size_of::<usize>()];

    #[inline(always)]
    #[allow(unused_mut)]
    fn settle(mut self) -> Self {
        #[cfg(any(target_arch = "aarch64", target_arch = "arm", target_arch = "x86_64"))]
        // SAFETY: the template is a comment.
        unsafe {
            core::arch::asm!(
                "/* {} */",
                inout(reg) self.0,
                options(nomem, nostack, preserves_flags),
            );
        }
        self
    }

    #[inline(always)]
    fn splat(lane: u32) -> Self {
        Self::new(lane as usize * LOW)
    }

    #[inline(always)]
    fn shift_up(self, count: usize) -> Self {
        Self::new(self.bits() << count) & Self::splat(u32::MAX << count)
    }

    #[inline(always)]
    fn shift_down(self, count: usize) -> Self {
        Self::new(self.bits() >> count) & Self::splat(u32::MAX >> count)
    }

    #[inline(always)]
    fn spread(self, bit: usize) -> Self {
        Self::from_top_bits(self.bits() << (31 - bit))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self::new(self.bits().wrapping_sub(other.bits()))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        let difference = (self ^ other).bits();
        Self::from_verdicts(!((difference & !HIGH).wrapping_add(!HIGH) | difference))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        let (a, b) = (self.bits(), other.bits());
        let low_bits_at_least = (a | HIGH).wrapping_sub(b & !HIGH);
        Self::from_verdicts((!a & b) | !((a ^ b) | low_bits_at_least))
    }

    #[inline(always)]
    fn equal_halves(self, other: Self) -> Self {
        Self::new((self ^ other).bits().wrapping_sub(LOW * 0x1_0001))
    }

    #[cfg(cortex_m4)]
    #[inline(always)]
    fn min_max(self, other: Self) -> (Self, Self) {
        let (min, max) = super::cortex_m4::min_max(self.0, other.0);
        (Self(min), Self(max))
    }

    #[cfg(not(cortex_m4))]
    #[inline(always)]
    fn min_max(self, other: Self) -> (Self, Self) {
        // A borrow out of the low lane can only flip the verdict on equal high lanes.
        let swap = Self::from_verdicts(other.bits().wrapping_sub(self.bits()));
        let difference = (self ^ other) & swap;
        (self ^ difference, other ^ difference)
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        let bits = self.bits() as u64;
        ((bits >> 31 & 1) | (bits >> 62 & 2)) as u32
    }

    #[inline(always)]
    fn exchange(self, other: Self, stride: usize) -> (Self, Self) {
        if stride < 32 {
            return exchange_in_lanes(self, other, stride);
        }
        let (a, b, low) = (self.bits(), other.bits(), u32::MAX as usize);
        (
            Self::new(a & low | b << stride),
            Self::new(a >> stride | b & !low),
        )
    }
}
