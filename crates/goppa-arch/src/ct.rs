//! Constant-time building blocks.
//!
//! A secret condition lives in a [`Mask`] and acts through AND and XOR. A compiler that can tell
//! that a value is all zeros or all ones may turn that arithmetic back into a branch, so every
//! mask is born behind [`opaque`]. The only way from a secret to a branch is [`declassify`].

use core::ops::{BitAnd, BitAndAssign, BitOr, Not};

/// Returns `value`, of which the compiler then knows nothing. Costs no instruction.
#[inline(always)]
pub fn opaque(value: usize) -> usize {
    #[cfg(any(
        target_arch = "aarch64",
        target_arch = "arm",
        target_arch = "riscv32",
        target_arch = "riscv64",
        target_arch = "s390x",
        target_arch = "x86",
        target_arch = "x86_64"
    ))]
    {
        let mut value = value;
        // SAFETY: the template is a comment.
        unsafe {
            core::arch::asm!(
                "/* {} */",
                inout(reg) value,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        return value;
    }
    #[allow(unreachable_code)]
    core::hint::black_box(value)
}

/// Releases one bit that derives from secrets. Each caller says why that is harmless.
#[inline]
pub fn declassify(bit: bool) -> bool {
    #[cfg(feature = "valgrind")]
    let bit = {
        let mut byte = [u8::from(bit)];
        crate::valgrind::mark_public(&mut byte);
        byte[0] != 0
    };
    bit
}

/// Whether two strings are equal, in a time that depends on their lengths alone.
pub fn equal(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && Mask::same_bytes(a, b).bits() != 0
}

/// A secret condition: all ones for true, all zeros for false.
#[derive(Clone, Copy)]
pub struct Mask(u32);

impl Mask {
    /// The condition that always holds.
    pub const TRUE: Self = Self(u32::MAX);

    /// Whether bit number `bit` of `value` is set.
    #[inline(always)]
    pub fn bit(value: u32, bit: usize) -> Self {
        Self(opaque(((value << (31 - bit)) as i32 >> 31) as usize) as u32)
    }

    /// Whether `value` is zero.
    #[inline(always)]
    pub fn zero(value: u32) -> Self {
        Self::sign(!value & value.wrapping_sub(1))
    }

    /// Whether the top bit of a difference is set. The compiler must not see where that comes from,
    /// or it finds the comparison, which on a Cortex-M0 is a branch.
    #[inline(always)]
    fn sign(difference: u32) -> Self {
        Self::bit(opaque(difference as usize) as u32, 31)
    }

    /// Whether `a == b`.
    #[inline(always)]
    pub fn equal(a: u32, b: u32) -> Self {
        Self::zero(a ^ b)
    }

    /// Whether `a < b`. Both must be below 2^31.
    #[inline(always)]
    pub fn below(a: u32, b: u32) -> Self {
        Self::sign(a.wrapping_sub(b))
    }

    /// Whether two strings of one length are equal.
    #[inline]
    pub fn same_bytes(a: &[u8], b: &[u8]) -> Self {
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
        let mut sum = 0;
        for (a, b) in a.iter().zip(b) {
            sum = opaque(sum | (u32::from_ne_bytes(*a) ^ u32::from_ne_bytes(*b)) as usize);
        }
        for (a, b) in a_rest.iter().zip(b_rest) {
            sum = opaque(sum | usize::from(a ^ b));
        }
        Self::zero(sum as u32)
    }

    /// The 32 equal bits.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0
    }

    /// `yes` if the condition holds, else `no`.
    #[inline(always)]
    pub fn select(self, yes: u32, no: u32) -> u32 {
        no ^ (self.0 & (yes ^ no))
    }

    /// Makes the condition public: see [`declassify`].
    #[inline(always)]
    pub fn declassify(self) -> bool {
        declassify(opaque(self.0 as usize) != 0)
    }
}

impl BitAnd for Mask {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitAndAssign for Mask {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl BitOr for Mask {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Mask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
