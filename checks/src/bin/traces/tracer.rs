//! Traces a piece of code once for each secret, and compares what the runs did.
//!
//! A step is an instruction's address, the stack pointer, the registers that address or mask its
//! memory operands, and those that it divides. Tracing inside the process needs so little from the
//! system that the same program runs on Linux and on the emulated PC.

use std::{
    hint::black_box,
    ptr,
    sync::atomic::{AtomicPtr, Ordering},
};

use iced_x86::{EncodingKind, Instruction, Mnemonic, OpKind, Register};

use crate::{
    breakpoints::{self, Breakpoints},
    registers::{Registers, mix},
    stepper::{self, Stepper},
};

/// What the runs of one subject had in common.
pub struct Agreement {
    pub steps: usize,
    /// How many of the steps were AVX-512 instructions.
    pub avx512_steps: usize,
}

/// Why a subject failed, with the address of the instruction to look at.
#[derive(Debug, PartialEq)]
pub enum Leak {
    Branch(u64),
    Operand(u64),
    TooLong(u64),
}

#[derive(Clone, Copy)]
struct Step {
    address: u64,
    operands: u64,
}

pub struct Tracer {
    /// The first secret's run, which the others must repeat.
    reference: Vec<Step>,
    recording: bool,
    position: usize,
    avx512_steps: usize,
    leak: Option<Leak>,
    pub stepper: Stepper,
    /// If there are any, they are the only steps.
    pub breakpoints: Option<Breakpoints>,
}

static ACTIVE: AtomicPtr<Tracer> = AtomicPtr::new(ptr::null_mut());

/// # Safety
/// The caller runs inside a subject of `compare`, and holds no earlier result.
pub unsafe fn active<'a>() -> &'a mut Tracer {
    // SAFETY: `compare` has lent its tracer to `ACTIVE`.
    unsafe { &mut *ACTIVE.load(Ordering::SeqCst) }
}

impl Tracer {
    pub fn new(max_steps: usize, breakpoints: Option<Breakpoints>) -> Self {
        Self {
            // All the room is taken now, because a step may interrupt the allocator.
            reference: Vec::with_capacity(max_steps),
            recording: false,
            position: 0,
            avx512_steps: 0,
            leak: None,
            stepper: Stepper::new(),
            breakpoints,
        }
    }

    /// Runs `subject(secret, marker)` for each secret below `secrets`. The subject calls `marker` before
    /// and after the code to trace, and keeps every secret at the same addresses.
    pub fn compare(
        &mut self,
        secrets: usize,
        subject: &mut dyn FnMut(usize, &mut dyn FnMut()),
    ) -> Result<Agreement, Leak> {
        assert!(secrets > 1, "one run compares nothing");
        self.reference.clear();
        let toggle = if self.breakpoints.is_some() {
            breakpoints::toggle
        } else {
            stepper::toggle
        };
        for secret in 0..secrets {
            (self.recording, self.position, self.avx512_steps) = (secret == 0, 0, 0);
            ACTIVE.store(self, Ordering::SeqCst);
            // Inlined into a peeled loop, the subject would be two pieces of code.
            black_box(&mut *subject)(secret, &mut || toggle());
            ACTIVE.store(ptr::null_mut(), Ordering::SeqCst);
            if let Some(leak) = self.leak.take() {
                return Err(leak);
            }
            assert!(self.position > 0, "the subject never called its marker");
            if self.position < self.reference.len() {
                return Err(Leak::Branch(self.reference[self.position - 1].address));
            }
        }
        Ok(Agreement {
            steps: self.position,
            avx512_steps: self.avx512_steps,
        })
    }

    /// Notes that `instruction` is about to run.
    pub fn step(&mut self, instruction: &Instruction, registers: &Registers) {
        if self.leak.is_none() {
            self.leak = self.follow(instruction, registers).err();
        }
    }

    fn follow(&mut self, instruction: &Instruction, registers: &Registers) -> Result<(), Leak> {
        let (address, operands) = (instruction.ip(), operands(instruction, registers));
        self.avx512_steps += usize::from(instruction.encoding() == EncodingKind::EVEX);

        if self.recording {
            if self.position == self.reference.capacity() {
                return Err(Leak::TooLong(address));
            }
            self.reference.push(Step { address, operands });
        }
        let step = self.reference.get(self.position);
        let Some(step) = step.filter(|step| step.address == address) else {
            let last_shared = self.reference[self.position.saturating_sub(1)];
            return Err(Leak::Branch(last_shared.address));
        };
        if step.operands != operands {
            return Err(Leak::Operand(address));
        }
        self.position += 1;
        Ok(())
    }
}

/// A hash of the values that must not depend on a secret.
fn operands(instruction: &Instruction, registers: &Registers) -> u64 {
    let mut hash = mix(registers.read(Register::RSP), lanes(instruction, registers));
    let mut note = |register: Register| hash = mix(hash, registers.read(register));
    use Mnemonic::*;
    match instruction.mnemonic() {
        // These have the form of an address, but touch no memory.
        Lea | Nop => return hash,
        Div | Idiv => [Register::RAX, Register::RDX, instruction.op0_register()]
            .into_iter()
            .for_each(&mut note),
        // A mask decides which of an operand's addresses are touched.
        Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq => note(instruction.op1_register()),
        _ => {}
    }
    // All its repetitions are one step. A comparison would stop at a place that this cannot see.
    if instruction.is_string_instruction() {
        assert!(instruction.rflags_modified() == 0, "cannot trace a search");
        if instruction.has_rep_prefix() {
            note(Register::RCX);
        }
    }
    for kind in instruction.op_kinds() {
        match kind {
            OpKind::Memory => {
                note(instruction.memory_base());
                note(instruction.memory_index());
                if instruction.is_vsib() {
                    note(instruction.op2_register());
                }
            }
            OpKind::MemorySegRSI => note(Register::RSI),
            OpKind::MemorySegRDI | OpKind::MemoryESRDI => note(Register::RDI),
            _ => {}
        }
    }
    hash
}

/// The mask of a memory operand. Compilers leave anything in the bits beyond its last lane.
fn lanes(instruction: &Instruction, registers: &Registers) -> u64 {
    if !instruction.op_kinds().any(|kind| kind == OpKind::Memory) {
        return 0;
    }
    // A division here would meet a breakpoint inside its own handler.
    let count = 64 >> instruction.memory_size().element_size().clamp(1, 8).ilog2();
    registers.read(instruction.op_mask()) & u64::MAX >> (64 - count)
}
