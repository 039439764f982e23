//! The ways to run the product's code on symbolic bits.

pub mod model;
pub mod netlist;
mod riscv;
mod symbolic;
mod thumb;

use goppa_proved::{Call, InShuffles, InWords, Kernel, OnCortexM4, Sizes, WithGfni};

use crate::{faults, words::Word};
use symbolic::Symbolic;

#[derive(Clone, Copy)]
pub struct Machine<'a> {
    pub name: &'static str,
    /// The bits in a vector.
    pub bits: usize,
    code: Code<'a>,
}

#[derive(Clone, Copy)]
enum Code<'a> {
    Generic(fn(&Call, &mut [u8])),
    Compiled(&'a [u8]),
}

impl<'a> Machine<'a> {
    /// The product's machines, on the symbolic back end.
    pub const GENERIC: [Self; 5] = [
        Self::of::<OnCortexM4<Symbolic<1>>>("Cortex-M4"),
        Self::of::<InWords<Symbolic<2>>>("64-bit words"),
        Self::of::<InShuffles<Symbolic<4>>>("128-bit shuffles"),
        Self::of::<InShuffles<Symbolic<8>>>("256-bit shuffles"),
        Self::of::<WithGfni<Symbolic<16>>>("GFNI"),
    ];

    const fn of<K: goppa_proved::Machine>(name: &'static str) -> Self {
        let (bits, code) = (8 * size_of::<K::V>(), Code::Generic(Call::run::<K>));
        Self { name, bits, code }
    }

    /// The portable back end, as compiled into an ELF file.
    pub fn compiled(program: &'a [u8]) -> Self {
        let (name, bits, code) = ("RISC-V", 32, Code::Compiled(program));
        Self { name, bits, code }
    }

    /// Runs a kernel on a buffer made of `parts`, and returns what they then hold.
    pub fn run<const N: usize>(self, kernel: Kernel, sizes: Sizes, parts: [&Word; N]) -> [Word; N] {
        let (call, buffer) = (Call { kernel, sizes }, parts.map(Vec::as_slice).concat());
        let after = match self.code {
            Code::Generic(run) => symbolic::run(self.bits / 8, |bytes| run(&call, bytes), &buffer),
            Code::Compiled(program) => faults::in_code(|| riscv::run(program, call, &buffer)),
        };
        let mut bits = after.into_iter();
        parts.map(|part| bits.by_ref().take(part.len()).collect())
    }
}
