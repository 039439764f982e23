//! What joins the library to C firmware: its generator, its memory and its faults.

use core::{arch::asm, ffi::c_int, mem::MaybeUninit, panic::PanicInfo};

use goppa::Failure;

unsafe extern "C" {
    /// `api.h` gives this name to a `randombytes` of the right type, and to no other.
    #[link_name = "goppa_randombytes"]
    fn randombytes(bytes: *mut u8, length: usize) -> c_int;
}

#[inline]
pub fn random(bytes: &mut [u8]) -> Result<(), Failure> {
    // A generator that claims success and writes nothing then gives zeros, which `goppa` refuses.
    // What lay there before could pass for random.
    goppa_arch::wipe(bytes);
    // SAFETY: by its contract the function writes `length` bytes at `bytes`, and nothing else of ours.
    match unsafe { randombytes(bytes.as_mut_ptr(), bytes.len()) } {
        0 => Ok(()),
        code => Err(Failure::with_code(code)),
    }
}

/// A buffer that nobody need have written yet.
pub type Output<const LEN: usize> = MaybeUninit<[u8; LEN]>;

/// Takes a buffer with whatever it holds. Clearing it first would be wasted.
#[inline(always)]
pub fn as_found<const LEN: usize>(buffer: &mut Output<LEN>) -> &mut [u8] {
    // SAFETY: the result borrows the buffer.
    unsafe { lent(buffer.as_mut_ptr().cast(), LEN) }
}

/// Likewise for C's memory. Null has no bytes.
///
/// # Safety
/// Nothing else uses the `len` bytes at `start` while the result lives.
#[inline(always)]
pub unsafe fn lent<'a>(start: *mut u8, len: usize) -> &'a mut [u8] {
    if start.is_null() {
        return &mut [];
    }
    // SAFETY: the compiler must assume that the assembly wrote every byte, and it might as well have
    // written what the RAM holds. Any value is a `u8`.
    unsafe {
        asm!("/* {} */", in(reg) start, options(nostack, preserves_flags));
        core::slice::from_raw_parts_mut(start, len)
    }
}

/// No input leads here. Ignoring the message lets the linker drop all formatting.
#[panic_handler]
fn fault(_: &PanicInfo) -> ! {
    // SAFETY: an undefined instruction enters the firmware's fault handler, and retries if that returns.
    unsafe {
        asm!(
            #[cfg(target_arch = "arm")]
            "udf #0",
            #[cfg(target_arch = "riscv32")]
            "unimp",
            options(noreturn, nomem, nostack),
        )
    }
}
