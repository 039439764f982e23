/* One image at 0, with its zeros in it. The stack ends at 1 MiB, and the host has the rest. */
SECTIONS {
    .text 0 : { KEEP(*(.start)) *(.text .text.*) }
    .data : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.* .sbss .sbss.* .bss .bss.*) }
    /DISCARD/ : { *(.eh_frame) }
}
