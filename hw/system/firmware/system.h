/* The reference system's memory map. RAM is at 0. */

#ifndef SYSTEM_H
#define SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#define CORE ((volatile uint32_t *)0x80000000)

/* Reading any of these gives DMA_RECEIVING and DMA_FAILED. */
struct dma {
    uint32_t send_address, send_len, receive_address, receive_rows, receive_row_bytes, stop;
};
#define DMA ((volatile struct dma *)0x80000020)
enum { DMA_RECEIVING = 1, DMA_FAILED = 2 };

struct miscellany {
    /* Clock cycles since the reset. */
    uint32_t ticks;
    /* Counts down to 0, and there raises the timer's interrupt. */
    uint32_t alarm;
    /* A write lowers IRQ_RECEIVED. */
    uint32_t acknowledge;
    /* A read waits for 16 random bits. */
    uint32_t entropy;
    /* A write waits until the host has served it. */
    uint32_t host;
};
#define MISCELLANY ((volatile struct miscellany *)0x80000040)

/* The external interrupts. */
enum { IRQ_CORE_IDLE = 1, IRQ_RECEIVED = 2 };

/* The data cache writes through, and does not see what others write. This is VexRiscv's flush. */
static inline void invalidate_cache(void) {
    __asm__ volatile(".insn 0x500f" ::: "memory");
}

static inline int draw_entropy(uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i += 2) {
        uint32_t sample = MISCELLANY->entropy;
        bytes[i] = (uint8_t)sample;
        if (i + 1 < len) bytes[i + 1] = (uint8_t)(sample >> 8);
    }
    return 0;
}

#endif
