/* All that the driver needs of the reference system. A port to another chip rewrites this file. */

#include "api.h"
#include "system.h"

static uint32_t read(void *context, uint32_t offset) {
    return CORE[offset / 4];
}

static void write(void *context, uint32_t offset, uint32_t value) {
    CORE[offset / 4] = value;
}

static void send(void *context, const uint8_t *bytes, size_t len) {
    DMA->send_address = (uintptr_t)bytes;
    DMA->send_len = len;
}

static void receive(void *context, uint8_t *bytes, size_t rows, size_t row_bytes) {
    DMA->receive_address = (uintptr_t)bytes;
    DMA->receive_rows = rows;
    DMA->receive_row_bytes = row_bytes;
}

static goppa_core_transfer poll(void *context) {
    uint32_t state = DMA->stop;
    if (state & DMA_RECEIVING) return GOPPA_CORE_RECEIVING;
    return state & DMA_FAILED ? GOPPA_CORE_TRANSFER_FAILED : GOPPA_CORE_NOT_RECEIVING;
}

static void stop(void *context) {
    DMA->stop = 1;
    invalidate_cache();
}

static uint32_t ticks(void *context) {
    return MISCELLANY->ticks;
}

/* An interrupt that is enabled ends `wfi` even while the CPU takes none, so no handler is needed. */
static void sleep(void *context, uint32_t ticks) {
    enum { TIMER = 1 << 7, EXTERNAL = 1 << 11, EXTERNAL_MASK_CSR = 0xbc0 };
    MISCELLANY->alarm = ticks;
    __asm__ volatile("csrw %0, %1" : : "i"(EXTERNAL_MASK_CSR), "r"(IRQ_CORE_IDLE | IRQ_RECEIVED));
    __asm__ volatile("csrw mie, %0; wfi" : : "r"(TIMER | EXTERNAL));
    MISCELLANY->acknowledge = 1;
}

static int random(void *context, uint8_t *bytes, size_t len) {
    return draw_entropy(bytes, len);
}

goppa_core crypto_kem_core = {
    .read = read,
    .write = write,
    .send = send,
    .receive = receive,
    .poll = poll,
    .stop = stop,
    .ticks = ticks,
    /* Key generation without `f` has no bound. It needs this long less than once in 2^128 times. */
    .timeout = 20000000,
    .sleep = sleep,
    .random = random,
};
