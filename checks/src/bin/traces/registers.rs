//! The traced code's registers, as Linux saves them for a signal handler.

use std::{arch::x86_64::__cpuid_count, array, sync::LazyLock};

use iced_x86::Register;
use libc::*;

/// The parts of the XSAVE area, by their numbers in the manual.
const SSE: usize = 1;
const YMM_HIGH: usize = 2;
const MASKS: usize = 5;
const ZMM_HIGH: usize = 6;
const UPPER_SIXTEEN: usize = 7;

/// Where the bits lie that tell which parts were saved. The others hold zeros.
const SAVED_PARTS: usize = 512;

/// Where each part lies, which differs between makers.
static OFFSETS: LazyLock<[usize; 8]> = LazyLock::new(|| {
    array::from_fn(|part| match part {
        SSE => 160,
        _ => __cpuid_count(0xd, part as u32).ebx as usize,
    })
});

pub struct Registers<'a>(&'a mcontext_t);

impl<'a> Registers<'a> {
    /// # Safety
    /// `context` points to a whole XSAVE area, as a signal handler's does on a CPU with AVX.
    pub unsafe fn new(context: &'a mcontext_t) -> Self {
        Self(context)
    }

    /// The value of a general or mask register, or a hash of a vector register's. Any other counts as
    /// zero: the segments' bases never change.
    pub fn read(&self, register: Register) -> u64 {
        const SLOTS: [c_int; 16] = [
            REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8, REG_R9,
            REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
        ];
        let number = register.full_register().number();
        if register.is_gpr() {
            self.0.gregs[SLOTS[number] as usize] as u64 & u64::MAX >> (64 - 8 * register.size())
        } else if register.is_k() {
            self.saved(MASKS, number)
        } else if register.is_vector_register() {
            let word = |word: usize| match (number, word) {
                (16.., _) => self.saved(UPPER_SIXTEEN, 8 * (number - 16) + word),
                (_, ..2) => self.saved(SSE, 2 * number + word),
                (_, ..4) => self.saved(YMM_HIGH, 2 * number + word - 2),
                _ => self.saved(ZMM_HIGH, 4 * number + word - 4),
            };
            (0..register.size() / 8).map(word).fold(0, mix)
        } else {
            0
        }
    }

    /// A 64-bit word of one part of the XSAVE area.
    fn saved(&self, part: usize, word: usize) -> u64 {
        // SAFETY: the area is aligned and has every part that was saved, by the contract of `new`.
        let at = |offset: usize| unsafe { self.0.fpregs.byte_add(offset).cast::<u64>().read() };
        if at(SAVED_PARTS) >> part & 1 == 1 {
            at(OFFSETS[part] + 8 * word)
        } else {
            0
        }
    }
}

/// Adds `word` to a hash. Changing any one word changes the result.
pub fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
