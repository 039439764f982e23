/* QEMU's mps2-an386. It has more RAM than a microcontroller, which lets the harness see a call
 * that takes too much. For the other boards of cpus.txt, define code_start and ram_start. */
MEMORY {
    CODE : ORIGIN = DEFINED(code_start) ? code_start : 0x00000000, LENGTH = 4M
    RAM  : ORIGIN = DEFINED(ram_start) ? ram_start : 0x20000000, LENGTH = 4M
}

ENTRY(reset)

SECTIONS {
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
    /* RISC-V begins with code, and Cortex-M with its stack and its handlers. */
    .vectors : { KEEP(*(.start)) LONG(stack_top) KEEP(*(.vectors)) } > CODE
    .text    : { *(.text .text.*) } > CODE
    .rodata  : { *(.rodata .rodata.* .srodata*) } > CODE
    /* QEMU loads the one and zeroes the other. */
    .data    : { *(.data .data.* .sdata*) } > RAM
    .bss     : { *(.bss .bss.* .sbss*) } > RAM
    /DISCARD/ : { *(.ARM.exidx* .eh_frame*) }
}
