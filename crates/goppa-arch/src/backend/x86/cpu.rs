//! What an x86-64 CPU has, and wiping its registers.

use core::arch::{asm, x86_64::*};
use core::sync::atomic::{AtomicU8, Ordering};

/// The instruction sets that both the CPU and the operating system support.
#[derive(Clone, Copy)]
pub(crate) struct Features(u8);

impl Features {
    const KNOWN: u8 = 1;
    const AVX: u8 = 2;
    const AVX2: u8 = 4;
    const AVX512: u8 = 8;
    const AES: u8 = 16;
    const VAES: u8 = 32;
    const VNNI: u8 = 64;

    /// Asks the CPU once: `cpuid` takes microseconds under a hypervisor.
    #[inline]
    pub(crate) fn get() -> Self {
        static CACHE: AtomicU8 = AtomicU8::new(0);
        let mut flags = CACHE.load(Ordering::Relaxed);
        if flags == 0 {
            flags = Self::detect();
            CACHE.store(flags, Ordering::Relaxed);
        }
        Self(flags)
    }

    #[cold]
    fn detect() -> u8 {
        let has = |register: u32, bits: &[u32]| bits.iter().all(|bit| register >> bit & 1 == 1);
        let (popcnt, osxsave, avx) = (23, 27, 28);
        let (bmi1, avx2, bmi2, avx512f, avx512bw, avx512vl) = (3, 5, 8, 16, 30, 31);
        // AVX-512F implies these two to the compiler.
        let (fma, f16c) = (12, 29);

        // An SGX enclave may not execute `cpuid`.
        let basic = if cfg!(target_env = "sgx") {
            0
        } else {
            __cpuid(1).ecx
        };
        if !has(basic, &[popcnt, osxsave, avx]) {
            return Self::KNOWN;
        }
        // SAFETY: OSXSAVE says that `xgetbv` is enabled.
        let saved_registers = unsafe { _xgetbv(0) } as u32;
        if !has(saved_registers, &[1, 2]) {
            return Self::KNOWN;
        }
        let leaf = (__cpuid(0).eax >= 7).then(|| __cpuid_count(7, 0));
        let (extended, newer) = leaf.map_or((0, 0), |leaf| (leaf.ebx, leaf.ecx));
        let mut flags = Self::KNOWN | Self::AVX;
        let (aes, vaes, vnni) = (25, 9, 11);
        if has(basic, &[aes]) {
            flags |= Self::AES;
            if has(newer, &[vaes]) {
                flags |= Self::VAES;
            }
        }
        if has(extended, &[bmi1, avx2, bmi2]) {
            flags |= Self::AVX2;
            if has(extended, &[avx512f, avx512bw, avx512vl])
                && has(basic, &[fma, f16c])
                && has(saved_registers, &[5, 6, 7])
            {
                flags |= Self::AVX512;
                if has(newer, &[vnni]) {
                    flags |= Self::VNNI;
                }
            }
        }
        flags
    }

    pub(crate) fn avx2(self) -> bool {
        self.0 & Self::AVX2 != 0
    }

    pub(crate) fn aes(self) -> bool {
        self.0 & Self::AES != 0
    }

    pub(crate) fn vaes(self) -> bool {
        self.0 & Self::VAES != 0
    }

    /// Implies AVX-512.
    pub(crate) fn vnni(self) -> bool {
        self.0 & Self::VNNI != 0
    }

    pub(crate) fn avx512(self) -> bool {
        self.0 & Self::AVX512 != 0
    }
}

/// Zeroes every vector and scratch register that the CPU has, whichever back end ran: the C
/// library's `memcpy` uses the widest ones on its own account.
#[inline(never)]
pub(crate) fn wipe_registers() {
    let features = Features::get();
    // SAFETY: each instruction is supported where it runs, and changes only registers that the
    // System V convention lets a call clobber, which include all vector and mask registers.
    unsafe {
        if features.avx512() {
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
        if features.0 & Features::AVX != 0 {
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
