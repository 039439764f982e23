//! What joins a Rust library to C firmware: its generator, its status codes and its faults.

use core::{arch::asm, ffi::c_int, panic::PanicInfo};

use goppa::Failure;

unsafe extern "C" {
    fn randombytes(bytes: *mut u8, length: usize) -> c_int;
}

pub fn random(bytes: &mut [u8]) -> Result<(), Failure> {
    // SAFETY: by its contract the function writes `length` bytes at `bytes`, and nothing else of ours.
    match unsafe { randombytes(bytes.as_mut_ptr(), bytes.len()) } {
        0 => Ok(()),
        code => Err(Failure::with_code(code)),
    }
}

pub fn status<E>(result: Result<(), E>) -> c_int {
    if result.is_ok() { 0 } else { -1 }
}

/// No input leads here. Ignoring the message lets the linker drop all formatting.
#[panic_handler]
fn fault(_: &PanicInfo) -> ! {
    // SAFETY: an undefined instruction enters the firmware's fault handler, and retries if that returns.
    unsafe { asm!("udf #0", options(noreturn, nomem, nostack)) }
}
