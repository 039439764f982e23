//! Asking Windows and the BSDs for the CPU's extensions, which the crate `cpufeatures` does not do.

use core::sync::atomic::{AtomicU8, Ordering};

pub(crate) fn has_pmull() -> bool {
    has(0)
}

pub(crate) fn has_sha3() -> bool {
    has(1)
}

pub(crate) fn has_dit() -> bool {
    has(2)
}

/// Entry `index` of what [`ask`] gives. Threads that race to ask store the same answer.
fn has(index: usize) -> bool {
    static ANSWERS: AtomicU8 = AtomicU8::new(0);
    if ANSWERS.load(Ordering::Relaxed) == 0 {
        // The leading one tells an answer from none.
        let bits = ask()
            .iter()
            .rev()
            .fold(1, |bits, &has| bits << 1 | u8::from(has));
        ANSWERS.store(bits, Ordering::Relaxed);
    }
    ANSWERS.load(Ordering::Relaxed) >> index & 1 == 1
}

/// Whether the CPU has PMULL, SHA-3 and DIT.
#[cfg(not(windows))]
fn ask() -> [bool; 3] {
    const AT_HWCAP: i32 = 25;
    unsafe extern "C" {
        fn elf_aux_info(entry: i32, buffer: *mut u64, len: i32) -> i32;
    }
    let mut capabilities = 0;
    // SAFETY: the buffer has that length. A failure leaves it as it is.
    unsafe { elf_aux_info(AT_HWCAP, &mut capabilities, 8) };
    [4, 17, 24].map(|bit| capabilities >> bit & 1 == 1)
}

/// Windows has no flag for DIT, but its registry holds copies of the CPU's identification registers.
#[cfg(windows)]
fn ask() -> [bool; 3] {
    const HKEY_LOCAL_MACHINE: isize = 0x8000_0002_u32 as i32 as isize;
    const RRF_RT_REG_QWORD: u32 = 0x40;
    #[link(name = "advapi32")]
    unsafe extern "system" {
        fn RegGetValueA(
            root: isize,
            key: *const core::ffi::c_char,
            name: *const core::ffi::c_char,
            types: u32,
            found_type: *mut u32,
            value: *mut u64,
            len: *mut u32,
        ) -> u32;
    }
    let register = |name: &core::ffi::CStr| {
        let key = cr"HARDWARE\DESCRIPTION\System\CentralProcessor\0".as_ptr();
        let (mut value, no_type) = (0, core::ptr::null_mut());
        // SAFETY: both strings have terminators, and the buffer has that length. A failure leaves it as it is.
        unsafe {
            RegGetValueA(
                HKEY_LOCAL_MACHINE,
                key,
                name.as_ptr(),
                RRF_RT_REG_QWORD,
                no_type,
                &mut value,
                &mut 8,
            )
        };
        value
    };
    // ID_AA64ISAR0_EL1 and ID_AA64PFR0_EL1, in which an extension has four bits.
    let (instructions, modes) = (register(c"CP 4030"), register(c"CP 4020"));
    [
        instructions >> 4 & 15 >= 2,
        instructions >> 32 & 15 >= 1,
        modes >> 48 & 15 >= 1,
    ]
}
