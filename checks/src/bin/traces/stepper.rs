//! Runs a piece of code one instruction at a time, and shows the tracer the registers before each.
//!
//! The trap flag would do the same, but each trap costs a virtual machine over ten microseconds. So
//! jumps, calls and returns are interpreted, and the CPU runs a copy of every other instruction,
//! which is followed by a jump back here.

use std::{
    arch::naked_asm,
    mem::{self, offset_of},
    slice,
};

use iced_x86::{ConditionCode, Decoder, DecoderOptions, FlowControl, Instruction, OpKind};
use libc::{REG_EFL, REG_RIP, REG_RSP, mcontext_t};

use crate::{code::make_writable, registers::Registers, tracer};

const LONGEST_INSTRUCTION: usize = 15;
const SLOTS: usize = 1 << 16;

/// For XSAVE: x87, SSE, AVX, and the three parts of AVX-512.
const VECTORS: u32 = 0xe7;

/// The stepped code's registers, laid out as for a signal handler.
#[repr(C, align(64))]
struct State {
    vectors: [u8; 4096],
    /// Our own, since the stepped code keeps values below its stack pointer.
    stack: [u8; 1 << 18],
    context: mcontext_t,
    resume_at: u64,
}

// SAFETY: zeros are valid for bytes, integers and a raw pointer.
static mut STATE: State = unsafe { mem::zeroed() };

/// Part of the program's image, so that a copy can reach whatever its original names.
#[repr(C, align(4096))]
struct Copies([[u8; 32]; SLOTS]);

static mut COPIES: Copies = Copies([[0; 32]; SLOTS]);

/// The original of each copy.
pub struct Stepper(Vec<Instruction>);

/// The first call starts the stepping, and the second ends it. Only `Tracer::compare` may use it.
#[unsafe(naked)]
pub extern "C" fn toggle() {
    naked_asm!(
        "pop qword ptr [rip + {state} + {rip}]",
        "jmp {pause}",
        state = sym STATE,
        rip = const offset_of!(State, context) + 8 * REG_RIP as usize,
        pause = sym pause,
    )
}

/// Saves all registers, asks `next` where to go on, and does so with them restored.
#[unsafe(naked)]
extern "C" fn pause() {
    naked_asm!(
        ".set goppa_slot, 0",
        ".irp register, r8, r9, r10, r11, r12, r13, r14, r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp",
        "mov [rip + {state} + {context} + goppa_slot], \\register",
        ".set goppa_slot, goppa_slot + 8",
        ".endr",
        // The stack ends where the context starts.
        "lea rsp, [rip + {state} + {context}]",
        "pushfq", "pop qword ptr [rip + {state} + {context} + {flags}]",
        "mov eax, {vectors}", "mov edx, 0", "xsave64 [rip + {state}]",
        "call {next}", "mov [rip + {state} + {resume_at}], rax",
        "mov eax, {vectors}", "mov edx, 0", "xrstor64 [rip + {state}]",
        "push qword ptr [rip + {state} + {context} + {flags}]", "popfq",
        ".set goppa_slot, 0",
        ".irp register, r8, r9, r10, r11, r12, r13, r14, r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp",
        "mov \\register, [rip + {state} + {context} + goppa_slot]",
        ".set goppa_slot, goppa_slot + 8",
        ".endr",
        "jmp [rip + {state} + {resume_at}]",
        state = sym STATE,
        context = const offset_of!(State, context),
        resume_at = const offset_of!(State, resume_at),
        flags = const 8 * REG_EFL,
        vectors = const VECTORS,
        next = sym next,
    )
}

extern "C" fn next() -> u64 {
    // SAFETY: `pause` has filled the state, and stepping happens only inside `compare`.
    let (context, tracer) = unsafe {
        STATE.context.fpregs = (&raw mut STATE.vectors).cast();
        let context = &raw mut STATE.context;
        (&mut *context, tracer::active())
    };
    loop {
        let address = context.gregs[REG_RIP as usize] as u64;
        if address == toggle as *const () as u64 {
            return pop(context);
        }
        let (instruction, copy) = tracer.stepper.fetch(address);
        // SAFETY: the context has all the registers.
        let registers = unsafe { Registers::new(context) };
        tracer.step(&instruction, &registers);

        let after = instruction.next_ip();
        let destination = match instruction.flow_control() {
            FlowControl::Next => {
                context.gregs[REG_RIP as usize] = after as i64;
                return copy;
            }
            FlowControl::ConditionalBranch if !is_taken(&instruction, context) => after,
            FlowControl::Return if instruction.op_count() == 0 => pop(context),
            _ => target(&instruction, &registers),
        };
        if instruction.is_call_near() || instruction.is_call_near_indirect() {
            push(context, after);
        }
        context.gregs[REG_RIP as usize] = destination as i64;
    }
}

impl Stepper {
    pub fn new() -> Self {
        make_writable((&raw const COPIES).addr(), size_of::<Copies>());
        Self(vec![Instruction::default(); SLOTS])
    }

    /// The instruction at `address`, and the address of its copy.
    pub fn fetch(&mut self, address: u64) -> (Instruction, u64) {
        let slot = address as usize % SLOTS;
        // SAFETY: only the address is taken.
        let copy = unsafe { &raw mut COPIES.0[slot] };
        if self.0[slot].ip() != address {
            let bytes;
            (self.0[slot], bytes) = relocate(address, copy as u64);
            // SAFETY: no copy is running, and the program has one thread.
            unsafe { copy.write_volatile(bytes) };
        }
        (self.0[slot], copy as u64)
    }
}

/// Decodes the instruction at `address`, and gives code for `place` that runs it and then pauses.
fn relocate(address: u64, place: u64) -> (Instruction, [u8; 32]) {
    const JUMP: u8 = 0xe9;
    // SAFETY: this code is about to run, and more of the program's image follows any code.
    let code = unsafe { slice::from_raw_parts(address as *const u8, LONGEST_INSTRUCTION) };
    let mut decoder = Decoder::with_ip(64, code, address, DecoderOptions::NONE);
    let instruction = decoder.decode();
    assert!(!instruction.is_invalid(), "cannot decode {address:#x}");

    let (len, mut bytes) = (instruction.len(), [0; 32]);
    bytes[..len].copy_from_slice(&code[..len]);
    bytes[len] = JUMP;
    let mut aim = |field: usize, end: usize, target: u64| {
        let distance = target as i64 - (place as i64 + end as i64);
        let distance = i32::try_from(distance).expect("the program is static");
        bytes[field..][..4].copy_from_slice(&distance.to_le_bytes());
    };
    aim(len + 1, len + 5, pause as *const () as u64);
    if instruction.is_ip_rel_memory_operand() {
        let offsets = decoder.get_constant_offsets(&instruction);
        let target = instruction.ip_rel_memory_address();
        aim(offsets.displacement_offset(), len, target);
    }
    (instruction, bytes)
}

/// Where a jump or a call leads.
fn target(instruction: &Instruction, registers: &Registers) -> u64 {
    let is_indirect = instruction.is_jmp_near_indirect() || instruction.is_call_near_indirect();
    match instruction.op0_kind() {
        OpKind::NearBranch64 => instruction.near_branch_target(),
        OpKind::Register if is_indirect => registers.read(instruction.op0_register()),
        OpKind::Memory if is_indirect => {
            let address =
                instruction.virtual_address(0, 0, |register, _, _| Some(registers.read(register)));
            // SAFETY: the stepped code would read it.
            unsafe { (address.unwrap() as *const u64).read_unaligned() }
        }
        _ => panic!("cannot step {:?}", instruction.code()),
    }
}

fn is_taken(instruction: &Instruction, context: &mcontext_t) -> bool {
    assert!(instruction.is_jcc_short_or_near(), "cannot step a loop");
    let flags = context.gregs[REG_EFL as usize];
    let [carry, parity, zero, sign, overflow] = [0, 2, 6, 7, 11].map(|bit| flags >> bit & 1 == 1);
    use ConditionCode::*;
    match instruction.condition_code() {
        None => true,
        code @ (o | no) => overflow == (code == o),
        code @ (b | ae) => carry == (code == b),
        code @ (e | ne) => zero == (code == e),
        code @ (be | a) => (carry || zero) == (code == be),
        code @ (s | ns) => sign == (code == s),
        code @ (p | np) => parity == (code == p),
        code @ (l | ge) => (sign != overflow) == (code == l),
        code @ (le | g) => (zero || sign != overflow) == (code == le),
    }
}

fn push(context: &mut mcontext_t, value: u64) {
    let top = &mut context.gregs[REG_RSP as usize];
    *top -= 8;
    // SAFETY: the stepped code's own call would write it.
    unsafe { (*top as *mut u64).write(value) }
}

fn pop(context: &mut mcontext_t) -> u64 {
    let top = &mut context.gregs[REG_RSP as usize];
    *top += 8;
    // SAFETY: the stepped code's own return would read it.
    unsafe { ((*top - 8) as *const u64).read() }
}
