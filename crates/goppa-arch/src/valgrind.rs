//! Client requests to Valgrind's Memcheck, which reports each branch and address that depends on
//! undefined memory. Marking secrets undefined turns it into a constant-time checker (Langley's
//! ctgrind). Outside Valgrind the requests do nothing.

const RUNNING_ON_VALGRIND: usize = 0x1001;
const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
const MAKE_MEM_DEFINED: usize = 0x4d43_0002;

/// Makes Memcheck report whatever is decided by these bytes.
pub fn mark_secret(bytes: &mut [u8]) {
    request(MAKE_MEM_UNDEFINED, bytes);
}

/// Undoes [`mark_secret`].
pub fn mark_public(bytes: &mut [u8]) {
    request(MAKE_MEM_DEFINED, bytes);
}

/// Whether Valgrind runs this process.
pub fn running() -> bool {
    request(RUNNING_ON_VALGRIND, &mut []) != 0
}

#[cfg(target_arch = "x86_64")]
fn request(code: usize, bytes: &mut [u8]) -> usize {
    let arguments = [code, bytes.as_mut_ptr() as usize, bytes.len(), 0, 0, 0];
    let mut answer = 0;
    // SAFETY: the rotations add up to 128 bits and the exchange is of a register with itself, so
    // natively nothing changes. Valgrind recognises the sequence and reads `arguments`.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") answer,
            options(nostack),
        );
    }
    answer
}

#[cfg(not(target_arch = "x86_64"))]
compile_error!("the `valgrind` feature is for x86-64 only");
