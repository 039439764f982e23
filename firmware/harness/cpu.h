// The harness's assembly.

#include <stdint.h>

// The scratch registers after a call, but for its result, and then any FPU's.
__attribute__((used)) static uint32_t registers[4 + 32];
// A hash of what `note_operands` was given.
__attribute__((used)) static uint32_t operands;

// `goppa_marker` starts a region for the QEMU plugin, or ends it.
//
// `call_on` calls `function` on the stack at `top`, in a region, and then fills `registers`. No register
// starts with anything that an earlier call left.
#ifdef __riscv

__attribute__((naked, used)) void goppa_marker(void) { __asm__("ret"); }

__attribute__((naked)) static int call_on(int (*function)(void), void *top) {
    __asm__("addi sp, sp, -64; sw ra, 60(sp)\n"
            ".irp i,0,1,2,3,4,5,6,7,8,9,10,11; sw s\\i, 4*\\i(sp); li s\\i, 0; .endr\n"
            ".irp register,t0,t1,t2,t3,t4,t5,t6,a2,a3,a4,a5,a6,a7; li \\register, 0; .endr\n"
            "mv s0, sp; mv sp, a1\n"
            "jal goppa_marker; jalr a0; jal goppa_marker\n"
            "la s1, registers\n"
            ".irp register,t0,t1,t2,t3,t4,t5,t6,a1,a2,a3,a4,a5,a6,a7; sw \\register, 0(s1); addi s1, s1, 4; .endr\n"
            "mv sp, s0\n"
            ".irp i,0,1,2,3,4,5,6,7,8,9,10,11; lw s\\i, 4*\\i(sp); .endr\n"
            "lw ra, 60(sp); addi sp, sp, 64; ret");
}

#else

__attribute__((naked, used)) void goppa_marker(void) { __asm__("bx lr"); }

// It keeps to ARMv6-M.
__attribute__((naked)) static int call_on(int (*function)(void), void *top) {
    __asm__(".syntax unified\n"
            "push {r4-r7, lr}; mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11; push {r4-r7}\n"
            "mov r4, sp; mov sp, r1; movs r5, #0\n"
            ".irp register,r2,r3,r6,r7,r8,r9,r10,r11,r12; mov \\register, r5; .endr\n"
#ifdef __ARM_FP
            ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; vmov d\\i, r5, r5; .endr\n"
#endif
            "bl goppa_marker; blx r0; bl goppa_marker\n"
            "ldr r5, =registers; mov r6, r12; stm r5!, {r1-r3, r6}\n"
#ifdef __ARM_FP
            "vstm r5, {s0-s31}\n"
#endif
            "mov sp, r4\n"
            "pop {r4-r7}; mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7; pop {r4-r7, pc}\n"
            ".ltorg");
}

#if __ARM_ARCH_ISA_THUMB == 2
// xtask/src/firmware/operands.rs writes code here, which pushes two operands and lr, and calls the next.
__attribute__((naked, used)) void goppa_detours(void) { __asm__(".space 8192"); }

// It changes no register and no flag.
__attribute__((naked, used)) void note_operands(void) {
    __asm__("push {r0-r2}; ldr r0, =operands; ldr r1, [r0]\n"
            ".irp offset,16,20; ldr r2, [sp, #\\offset]; add.w r1, r2, r1, ror #7; .endr\n"
            "str r1, [r0]; pop {r0-r2}; bx lr\n"
            ".ltorg");
}
#endif

#endif
