//! What an x86-64 CPU has, and wiping its registers.

use core::arch::asm;

cpufeatures::new!(avx, "avx");
cpufeatures::new!(avx2, "avx2", "bmi1", "bmi2", "popcnt");
// To the compiler, AVX-512F implies the last two.
cpufeatures::new!(
    avx512, "avx2", "bmi1", "bmi2", "popcnt", "avx512f", "avx512vl", "avx512bw", "fma", "f16c"
);
cpufeatures::new!(gfni, "avx512dq", "avx512vbmi", "gfni");
cpufeatures::new!(vnni, "avx512vnni");
cpufeatures::new!(aes, "aes");
cpufeatures::new!(vaes, "vaes");

pub(crate) use {
    aes::get as has_aes, avx2::get as has_avx2, avx512::get as has_avx512, gfni::get as has_gfni,
    vaes::get as has_vaes, vnni::get as has_vnni,
};

/// Zeroes every vector and scratch register that the CPU has, whichever back end ran: the C
/// library's `memcpy` uses the widest ones on its own account.
#[inline(never)]
pub(crate) fn wipe_registers() {
    // A first detection calls other code, which must not run between the wipes.
    let (has_avx, has_avx512) = (avx::get(), has_avx512());
    // SAFETY: each instruction is supported where it runs, and changes only registers that the
    // System V convention lets a call clobber, which include all vector and mask registers.
    unsafe {
        if has_avx512 {
            asm!(
                ".irp i,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                "vpxord xmm\\i, xmm\\i, xmm\\i",
                ".endr",
                ".irp i,0,1,2,3,4,5,6,7",
                "kxorw k\\i, k\\i, k\\i",
                ".endr",
                clobber_abi("sysv64"),
                options(nomem, nostack),
            );
        }
        if has_avx {
            asm!("vzeroall", clobber_abi("sysv64"), options(nomem, nostack));
        } else if cfg!(target_feature = "sse2") {
            asm!(
                ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
                "pxor xmm\\i, xmm\\i",
                ".endr",
                clobber_abi("sysv64"),
                options(nomem, nostack),
            );
        }
        asm!(
            ".irp r,eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d",
            "xor \\r, \\r",
            ".endr",
            clobber_abi("sysv64"),
            options(nomem, nostack),
        );
    }
}
