//! Single-steps a piece of code once for each secret, and compares what the runs did.
//!
//! The CPU's trap flag raises SIGTRAP after every instruction. The handler decodes the next one and
//! notes its address, the stack pointer, the registers that address or mask its memory operands, and those
//! that it divides. Stepping inside the process needs so little from the system that the same program
//! runs on Linux and on the emulated PC.

use std::{
    arch::asm,
    ffi::{c_int, c_void},
    hint::black_box,
    ptr, slice,
    sync::atomic::{AtomicPtr, Ordering},
};

use iced_x86::{Decoder, DecoderOptions, EncodingKind, Instruction, Mnemonic, OpKind, Register};

use crate::{
    breakpoints::Breakpoints,
    registers::{Registers, mix},
};

const CACHE_ENTRIES: usize = 1 << 16;
const LONGEST_INSTRUCTION: usize = 15;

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
    /// Decoded instructions by address, since decoding would take most of a step.
    cache: Vec<Instruction>,
    /// If there are any, they are the only steps.
    breakpoints: Option<Breakpoints>,
}

static ACTIVE: AtomicPtr<Tracer> = AtomicPtr::new(ptr::null_mut());

impl Tracer {
    pub fn new(max_steps: usize, breakpoints: Option<Breakpoints>) -> Self {
        // SAFETY: an all-zero `sigaction` is valid, and the handler has the type that SA_SIGINFO asks for.
        let status = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_trap as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO;
            libc::sigaction(libc::SIGTRAP, &action, ptr::null_mut())
        };
        assert_eq!(status, 0, "cannot handle SIGTRAP");
        Self {
            // All the room is taken now, because a signal handler must not allocate.
            reference: Vec::with_capacity(max_steps),
            recording: false,
            position: 0,
            avx512_steps: 0,
            leak: None,
            cache: vec![Instruction::default(); CACHE_ENTRIES],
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
        let mut marker = if self.breakpoints.is_some() {
            toggle_breakpoints
        } else {
            toggle_stepping
        };
        for secret in 0..secrets {
            (self.recording, self.position, self.avx512_steps) = (secret == 0, 0, 0);
            ACTIVE.store(self, Ordering::SeqCst);
            // Inlined into a peeled loop, the subject would be two pieces of code.
            black_box(&mut *subject)(secret, &mut marker);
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

    fn step(&mut self, registers: &Registers) -> Result<(), Leak> {
        let address = registers.instruction_address();
        let instruction = &mut self.cache[address as usize % CACHE_ENTRIES];
        if instruction.ip() != address {
            // SAFETY: the CPU is about to run this code, and more of the program's image follows any code.
            let code = unsafe { slice::from_raw_parts(address as *const u8, LONGEST_INSTRUCTION) };
            *instruction = Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode();
            assert!(
                !instruction.is_invalid(),
                "cannot decode the instruction at {address:#x}"
            );
        }
        let operands = operands(instruction, registers);
        self.avx512_steps += usize::from(instruction.encoding() == EncodingKind::EVEX);

        if self.recording {
            if self.position == self.reference.capacity() {
                return Err(Leak::TooLong(address));
            }
            self.reference.push(Step { address, operands });
        }
        match self.reference.get(self.position) {
            Some(step) if step.address == address && step.operands == operands => {
                self.position += 1
            }
            Some(step) if step.address == address => return Err(Leak::Operand(address)),
            _ => {
                return Err(Leak::Branch(
                    self.reference[self.position.saturating_sub(1)].address,
                ));
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn toggle_stepping() {
    // SAFETY: flips the trap flag alone, and `Tracer::new` has installed the handler.
    unsafe { asm!("pushfq", "xor qword ptr [rsp], 0x100", "popfq") }
}

fn toggle_breakpoints() {
    // SAFETY: as in `on_trap`.
    let tracer = unsafe { &mut *ACTIVE.load(Ordering::SeqCst) };
    tracer.breakpoints.iter_mut().for_each(Breakpoints::toggle);
    // Every trace has this step, which shows that the breakpoints work.
    black_box(black_box(u64::MAX) / black_box(3));
}

extern "C" fn on_trap(_signal: c_int, _info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: a handler's third argument is the interrupted context. Stepping happens only inside
    // `compare`, on its thread, while it has lent its tracer to `ACTIVE`.
    let (context, tracer) = unsafe {
        let context = context.cast::<libc::ucontext_t>();
        (
            &mut (*context).uc_mcontext,
            &mut *ACTIVE.load(Ordering::SeqCst),
        )
    };
    let breakpoints = tracer.breakpoints.as_mut();
    if breakpoints.is_none_or(|it| it.is_at_division(context)) && tracer.leak.is_none() {
        // SAFETY: it is this handler's context.
        tracer.leak = tracer.step(&unsafe { Registers::new(context) }).err();
    }
}

/// A hash of the values that must not depend on a secret.
fn operands(instruction: &Instruction, registers: &Registers) -> u64 {
    let mut hash = registers.read(Register::RSP);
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
    for kind in instruction.op_kinds() {
        match kind {
            OpKind::Memory => {
                note(instruction.memory_base());
                note(instruction.memory_index());
                note(instruction.op_mask());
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
