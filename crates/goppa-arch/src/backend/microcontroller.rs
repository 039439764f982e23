//! Wiping on Cortex-M and 32-bit RISC-V, in functions that have no frame and so take no RAM.
//!
//! The Thumb code keeps to ARMv6-M, which every Cortex-M runs. The stack pointer moves down with
//! the zeros, so that a stack limit register sees an overflow.

use core::arch::naked_asm;

/// Zeroes the scratch registers, those of the FPU too where the compiler may copy through them.
#[cfg(target_arch = "arm")]
#[unsafe(naked)]
pub(crate) extern "C" fn wipe_registers() {
    naked_asm!(
        "movs r0, #0",
        // `-Ctarget-cpu` lets the compiler use the FPU under the soft ABI too. CONTROL.FPCA tells
        // whether this thread has done so, and is clear if the FPU is off or absent.
        #[cfg(not(target_abi = "eabihf"))]
        "mrs r1, control\n lsls r1, r1, #29\n bpl 2f",
        // `vmov d0, r0, r0` and so on, which the assembler refuses for a target without an FPU.
        ".irp i,0,1,2,3,4,5,6,7",
        ".inst.w 0xec400b10 + \\i",
        ".endr",
        "2: movs r1, #0",
        "movs r2, #0",
        "movs r3, #0",
        "mov r12, r0",
        "bx lr",
    )
}

/// Zeroes the `STACK` bytes below the caller's frame, in turns of 48 and at least one.
#[cfg(target_arch = "arm")]
#[unsafe(naked)]
pub(crate) extern "C" fn wipe_stack<const STACK: usize>() {
    naked_asm!(
        "mov r12, sp",
        "movs r0, #{turns} >> 8",
        "lsls r0, r0, #8",
        "adds r0, #{turns} & 0xff",
        "movs r1, #0",
        "movs r2, #0",
        "movs r3, #0",
        "2: .rept 4",
        "push {{r1, r2, r3}}",
        ".endr",
        "subs r0, #1",
        "bhi 2b",
        "mov sp, r12",
        "bx lr",
        turns = const STACK.div_ceil(48),
    )
}

/// Zeroes the scratch registers.
#[cfg(target_arch = "riscv32")]
#[unsafe(naked)]
pub(crate) extern "C" fn wipe_registers() {
    naked_asm!(
        ".irp register,t0,t1,t2,t3,t4,t5,t6,a0,a1,a2,a3,a4,a5,a6,a7",
        "li \\register, 0",
        ".endr",
        "ret",
    )
}

/// Zeroes the `STACK` bytes below the caller's frame, and at least sixteen.
#[cfg(target_arch = "riscv32")]
#[unsafe(naked)]
pub(crate) extern "C" fn wipe_stack<const STACK: usize>() {
    naked_asm!(
        "mv a0, sp",
        "li a1, {rows}",
        "2: addi sp, sp, -16",
        ".irp offset,0,4,8,12",
        "sw zero, \\offset(sp)",
        ".endr",
        "addi a1, a1, -1",
        "bgtz a1, 2b",
        "mv sp, a0",
        "ret",
        rows = const STACK.div_ceil(16),
    )
}
