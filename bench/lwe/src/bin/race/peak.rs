//! The CPU's peak: nothing but independent multiplications and additions between registers.

use std::arch::asm;

/// Turns of the loop each have twelve multiplications and twelve additions. They come two by two,
/// since Zen 3 is a quarter slower when they alternate.
macro_rules! run {
    ($turns:expr, $register:literal) => {
        // SAFETY: the caller has detected the instructions, and `clobber_abi` covers the registers.
        unsafe {
            asm!(
                ".p2align 6",
                "2:",
                ".rept 6",
                ".irp instruction,vpmullw,vpaddw",
                concat!("\\instruction ", $register, "2, ", $register, "0, ", $register, "1"),
                concat!("\\instruction ", $register, "3, ", $register, "0, ", $register, "1"),
                ".endr",
                ".endr",
                "dec rcx",
                "jnz 2b",
                "vzeroupper",
                inout("rcx") $turns => _,
                clobber_abi("C"),
                options(nomem, nostack),
            )
        }
    };
}

/// Does `count` multiply-adds of 16-bit words, in the widest vectors.
pub fn multiply_adds(count: usize) {
    if is_x86_feature_detected!("avx512bw") {
        run!(count.div_ceil(12 * 32), "zmm");
    } else {
        assert!(is_x86_feature_detected!("avx2"));
        run!(count.div_ceil(12 * 16), "ymm");
    }
}
