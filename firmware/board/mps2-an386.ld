/* QEMU's mps2-an386. It has more RAM than a microcontroller, which lets the harness see a call
 * that takes too much. */
MEMORY {
    CODE : ORIGIN = 0x00000000, LENGTH = 4M
    RAM  : ORIGIN = 0x20000000, LENGTH = 4M
}

ENTRY(reset)

SECTIONS {
    .vectors : { LONG(ORIGIN(RAM) + LENGTH(RAM)) KEEP(*(.vectors)) } > CODE
    .text    : { *(.text .text.*) } > CODE
    .rodata  : { *(.rodata .rodata.*) } > CODE
    /* QEMU loads the one and zeroes the other. */
    .data    : { *(.data .data.*) } > RAM
    .bss     : { *(.bss .bss.*) } > RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}
