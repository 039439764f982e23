//! What an algorithm may ask of a register.
//!
//! [`Vector`] is what every CPU offers. The other traits are what a kind of CPU offers beyond that,
//! and each kind has its own method in [`Job`](crate::Job).

mod cortex_m4;
mod gfni;
mod neon;
mod shuffle;

pub use cortex_m4::CortexM4;
pub use gfni::Gfni;
pub use neon::Neon;
pub use shuffle::Shuffle;

use crate::Site;
use bytemuck::Pod;
use core::ops::{BitAnd, BitOr, BitXor, BitXorAssign, Not};

/// A register of 32 to 512 bits, seen as single bits or as 32-bit lanes.
///
/// Its bytes in memory are little-endian on every target: bit `i` is bit `i % 8` of byte `i / 8`.
/// No method's time depends on a vector's content; counts and strides must be public.
///
/// Any crate may implement this, so no `unsafe` relies on an implementation. One whose `BYTES` is
/// not its size must bring its own [`Self::load`] and [`Self::store`], or it does not compile.
pub trait Vector:
    Pod
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitXorAssign
    + Not<Output = Self>
{
    /// The same bytes at any alignment.
    type Unaligned: Pod;

    /// Width in bytes.
    const BYTES: usize = size_of::<Self>();
    /// Width in bits.
    const BITS: usize = 8 * Self::BYTES;
    /// Width in 32-bit lanes.
    const LANES: usize = Self::BYTES / 4;
    /// Whether the CPU has 32 registers of this type rather than 16.
    const MANY_REGISTERS: bool = false;
    /// Whether `a ^ (b & !c)` is one instruction while `a ^ (b & c)` is two.
    const FUSES_AND_NOT: bool = false;

    /// Calls `body(a, b, c)` in the function of `S` that has this vector's instructions. Use it
    /// through [`kernel!`](crate::kernel).
    #[inline(always)]
    fn outline<S: Site, A, B, C, R>(a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
        S::plain(a, b, c, body)
    }

    /// The same value, computed here and now. Left alone, the compiler reorders long chains of XORs
    /// so that their terms no longer fit in registers.
    fn settle(self) -> Self;

    /// `lane` in every lane.
    fn splat(lane: u32) -> Self;
    /// Shifts each lane up by `count < 32` bits.
    fn shift_up(self, count: usize) -> Self;
    /// Shifts each lane down by `count < 32` bits.
    fn shift_down(self, count: usize) -> Self;
    /// Fills each lane with its own bit number `bit`.
    fn spread(self, bit: usize) -> Self;
    /// Subtracts lane by lane. No lane of `other` may exceed that of `self`.
    fn minus(self, other: Self) -> Self;
    /// Ones in the lanes that are equal.
    fn equal(self, other: Self) -> Self;
    /// Compares the 16-bit halves of the lanes, which must all be below 2^15. Some half of the result
    /// has its top bit set exactly if some half of `self` equals the same half of `other`. The result
    /// does not tell which half.
    fn equal_halves(self, other: Self) -> Self;
    /// Ones in the lanes where `self < other`, unsigned.
    fn below(self, other: Self) -> Self;
    /// The smaller and the larger of each pair of lanes, which must be below 2^31.
    fn min_max(self, other: Self) -> (Self, Self);
    /// The top bit of each lane, lane 0 lowest.
    fn top_bits(self) -> u32;

    /// One step of a transposition. Cuts both vectors into pieces of `stride` bits, a power of two
    /// below `BITS`, and trades the odd pieces of `self` for the even pieces of `other`.
    fn exchange(self, other: Self, stride: usize) -> (Self, Self);

    /// All zeros.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    /// The bits of `ones` where `self` is set, and of `zeros` elsewhere.
    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        zeros ^ (self & (ones ^ zeros))
    }

    /// [`Self::select`], where each lane of `self` is all ones or all zeros.
    #[inline(always)]
    fn select_lanes(self, ones: Self, zeros: Self) -> Self {
        self.select(ones, zeros)
    }

    /// Reads a vector from unaligned memory.
    #[inline(always)]
    fn read(bytes: &Self::Unaligned) -> Self {
        const { assert!(size_of::<Self::Unaligned>() == size_of::<Self>()) };
        // SAFETY: the sizes are equal and every bit pattern is a valid `Pod`.
        unsafe { core::ptr::from_ref(bytes).cast::<Self>().read_unaligned() }
    }

    /// Hints that the byte at `offset` from the start of `bytes`, even past its end, is wanted soon.
    #[inline(always)]
    fn prefetch(_bytes: &[u8], _offset: usize) {}

    /// A mask for many calls of [`Self::add_masked`], in the form that is cheapest there.
    #[inline(always)]
    fn as_mask(self) -> Self {
        if Self::FUSES_AND_NOT {
            (!self).settle()
        } else {
            self
        }
    }

    /// `self ^ (bits & mask)`, for a `mask` from [`Self::as_mask`].
    #[inline(always)]
    fn add_masked(self, bits: Self, mask: Self) -> Self {
        self ^ (bits & if Self::FUSES_AND_NOT { !mask } else { mask })
    }

    /// Reads the first `BYTES` of `bytes`.
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        const { assert!(Self::BYTES == size_of::<Self>()) };
        let source = bytes[..size_of::<Self>()].as_ptr().cast::<Self>();
        // SAFETY: the slice has the length of `Self`, and every bit pattern is a valid `Pod`.
        unsafe { source.read_unaligned() }
    }

    /// Overwrites the first `BYTES` of `bytes`.
    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        const { assert!(Self::BYTES == size_of::<Self>()) };
        let target = bytes[..size_of::<Self>()].as_mut_ptr().cast::<Self>();
        // SAFETY: the slice has the length of `Self`, and a `Pod` has no padding.
        unsafe { target.write_unaligned(self) }
    }
}

/// A general register, whose bits can also be had as an integer.
pub trait Register: Vector {
    /// The register with the low bits of `bits`.
    fn new(bits: usize) -> Self;
    /// This register's bits.
    fn bits(self) -> usize;
}

/// [`Vector::exchange`] by shifts and masks, for strides below 32.
#[inline(always)]
pub(crate) fn exchange_in_lanes<V: Vector>(a: V, b: V, stride: usize) -> (V, V) {
    let even_pieces = V::splat(u32::MAX / ((1 << stride) + 1));
    let difference = (a.shift_down(stride) ^ b) & even_pieces;
    (a ^ difference.shift_up(stride), b ^ difference)
}

/// Returns `reference`, but hides where it points. Where registers are short, that makes the
/// compiler read values again in place, instead of keeping copies of them on the stack.
#[inline(always)]
pub fn reread<T>(reference: &T) -> &T {
    #[cfg(any(target_arch = "x86_64", target_arch = "arm"))]
    {
        let mut pointer = core::ptr::from_ref(reference);
        // SAFETY: the template is a comment, so the pointer is still that of `reference`.
        return unsafe {
            core::arch::asm!(
                "/* {} */",
                inout(reg) pointer,
                options(readonly, nostack, preserves_flags),
            );
            &*pointer
        };
    }
    #[allow(unreachable_code)]
    reference
}
