/* The STM32L4R5's sizes, at the addresses of QEMU's mps2-an386. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 2M
    RAM   : ORIGIN = 0x20000000, LENGTH = 640K
}

/* The stack gets what the statics leave. */
ASSERT(ORIGIN(RAM) + LENGTH(RAM) - __sheap >= 16K, "too little RAM is left for the stack");
