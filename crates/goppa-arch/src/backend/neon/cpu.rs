//! What an AArch64 CPU has, its timing mode, and wiping its registers.

use core::arch::asm;

#[cfg(not(any(windows, target_os = "freebsd", target_os = "openbsd")))]
mod features {
    cpufeatures::new!(pmull, "aes");
    cpufeatures::new!(sha3, "sha3");
    cpufeatures::new!(dit, "dit");

    pub(crate) use {dit::get as has_dit, pmull::get as has_pmull, sha3::get as has_sha3};
}

#[cfg(any(windows, target_os = "freebsd", target_os = "openbsd"))]
use super::features;
// AES and PMULL are one extension.
pub(crate) use features::{has_dit, has_pmull, has_pmull as has_aes, has_sha3};

/// While this lives the CPU promises data-independent timing, if it knows how (FEAT_DIT).
pub(crate) struct SteadyTiming {
    before: Option<u64>,
}

impl SteadyTiming {
    #[inline]
    pub(crate) fn begin() -> Self {
        const DIT: u64 = 1 << 24;
        let before = has_dit().then(|| {
            let before;
            // SAFETY: the CPU has the DIT register, named here by its encoding. It changes only
            // timing. Without `nomem`, no load of a secret can move above it.
            unsafe {
                asm!(
                    "mrs {before}, s3_3_c4_c2_5",
                    "msr s3_3_c4_c2_5, {set}",
                    // Without these, later instructions may start speculatively in the old mode.
                    "dsb nsh",
                    "isb",
                    before = out(reg) before,
                    set = in(reg) DIT,
                    options(nostack, preserves_flags),
                );
            }
            before
        });
        Self { before }
    }
}

impl Drop for SteadyTiming {
    #[inline]
    fn drop(&mut self) {
        if let Some(before) = self.before {
            // SAFETY: as in `begin`, whose reading this puts back.
            unsafe {
                asm!("msr s3_3_c4_c2_5, {}", in(reg) before, options(nostack, preserves_flags))
            };
        }
    }
}

/// Zeroes the vector and scratch registers. The low halves of v8 to v15 get the caller's values back.
#[inline(never)]
pub(crate) fn wipe_registers() {
    // SAFETY: `clobber_abi` declares all of these registers as changed, x18 where it is scratch.
    unsafe {
        asm!(
            ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "movi v\\i\\().16b, #0",
            ".endr",
            ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17",
            "mov x\\i, #0",
            ".endr",
            #[cfg(scratch_x18)]
            "mov x18, #0",
            clobber_abi("C"),
            options(nomem, nostack, preserves_flags),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarded_work_has_steady_timing_where_the_cpu_offers_it() {
        let is_set = || {
            SteadyTiming::begin()
                .before
                .is_some_and(|before| before != 0)
        };
        assert!(!is_set());
        assert_eq!(crate::guarded::<64, _>(is_set), has_dit());
        assert!(!is_set());
    }
}
