// Start-up code, and the host's console and files through semihosting.

#include "board.h"

#include <stdint.h>

enum { SYS_OPEN = 1, SYS_WRITE0 = 4, SYS_WRITE = 5, SYS_READ = 6, SYS_EXIT = 0x18 };
enum { EXIT_FAILED = 0x20023, EXIT_FINISHED = 0x20026 };

int main(void);

static int semihost(int operation, const void *argument) {
#ifdef __riscv
    register int result __asm__("a0") = operation;
    register const void *block __asm__("a1") = argument;
    __asm__ volatile(".balign 16; .option push; .option norvc; slli x0, x0, 31; ebreak; srai x0, x0, 7; .option pop"
                     : "+r"(result) : "r"(block) : "memory");
#else
    register int result __asm__("r0") = operation;
    register const void *block __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(result) : "r"(block) : "memory");
#endif
    return result;
}

static _Noreturn void stop(uintptr_t reason) {
    for (;;) semihost(SYS_EXIT, (const void *)reason);
}

static _Noreturn void fail(const char *message) {
    // The console may be in use for results, so this goes to the host's standard error.
    enum { APPEND = 8 };
    int errors = semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t) ":tt", APPEND, 3});
    for (; *message; message++) semihost(SYS_WRITE, (uintptr_t[]){errors, (uintptr_t)message, 1});
    stop(EXIT_FAILED);
}

void host_print(const char *text) { semihost(SYS_WRITE0, text); }

int host_open(const char *path, enum host_mode mode) {
    size_t length = 0;
    while (path[length]) length++;
    int file = semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t)path, mode, length});
    if (file == -1) fail("the firmware cannot open a file on the host\n");
    return file;
}

void host_read(int file, void *bytes, size_t length) {
    if (length && semihost(SYS_READ, (uintptr_t[]){file, (uintptr_t)bytes, length}))
        fail("the firmware cannot read a file on the host\n");
}

void host_write(int file, const void *bytes, size_t length) {
    if (length && semihost(SYS_WRITE, (uintptr_t[]){file, (uintptr_t)bytes, length}))
        fail("the firmware cannot write a file on the host\n");
}

_Noreturn void reset(void) {
#ifdef __ARM_FP
    // With hard float the compilers keep values in the FPU's registers, so it must be on.
    *(volatile uint32_t *)0xe000ed88 |= 0xf << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
#endif
    stop(main() == 0 ? EXIT_FINISHED : EXIT_FAILED);
}

__attribute__((aligned(4), used)) static void fault(void) { fail("the firmware faulted or panicked\n"); }

#ifdef __riscv
__attribute__((section(".start"), naked, used)) static void start(void) {
    __asm__(".option arch, +zicsr; la sp, stack_top; la t0, fault; csrw mtvec, t0; tail reset");
}
#else
// Reset, NMI and HardFault. The other faults are off, so they arrive as HardFault.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, fault, fault};
#endif
