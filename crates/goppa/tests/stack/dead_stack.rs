//! The stack that a call has used and left.

use std::arch::asm;

/// How much dead stack is examined: twice what any call may use.
pub const WINDOW: usize = 256 << 10;
pub const PAINT: u8 = 0x5a;

/// Paints the stack, makes `call`, and returns the dead stack, lowest address first.
pub fn dead_stack(mut call: &mut dyn FnMut()) -> Vec<u8> {
    extern "C" fn enter(call: &mut &mut dyn FnMut()) {
        call();
    }

    let mut copy = vec![0; WINDOW];
    // SAFETY: assembly may use the stack below rsp, and a test's thread has `WINDOW` bytes of it
    // to spare. The pushes keep rsp aligned, rbx and rbp are restored, and `copy` has `WINDOW` bytes.
    unsafe {
        asm!(
            "push rbx", "push rbp", "push rdi", "push rsi",
            "lea rdi, [rsp - {window}]", "mov ecx, {window}", "mov eax, {paint}", "rep stosb",
            // The call pushes these, and they would carry our loop counters into the comparison.
            ".irp register, rbx, rbp, rdx, rsi, r8, r9, r10, r11, r12, r13, r14, r15",
            "xor \\register, \\register",
            ".endr",
            "mov rdi, [rsp]", "call {enter}",
            "mov rdi, [rsp + 8]", "lea rsi, [rsp - {window}]", "mov ecx, {window}", "rep movsb",
            "add rsp, 16", "pop rbp", "pop rbx",
            window = const WINDOW, paint = const PAINT, enter = sym enter,
            in("rdi") copy.as_mut_ptr(), in("rsi") &raw mut call,
            out("r12") _, out("r13") _, out("r14") _, out("r15") _, clobber_abi("C"),
        );
    }
    copy
}
