/* Makes the calls that the host asks for, and counts their cycles. With the driver's api.h they run on
 * the core, and with the firmware library's they run in software. */

#include "api.h"
#include "system.h"

/* As in hw/tb/src/system/mod.rs. */
enum call { KEYPAIR, ENC, DEC, WAIT_BY, GENERATE, LOCK, LOAD, LOAD_EXPANDED, ENCAPSULATE, DECAPSULATE };

static volatile struct {
    uint32_t result, cycles, call, number;
    uint8_t *buffers[3];
} mailbox;

#ifdef GOPPA_CORE_H
static uint32_t call_driver(enum call call, uint32_t number, uint8_t *a, uint8_t *b, uint8_t *c) {
    static void (*sleep)(void *, uint32_t);
    goppa_core *core = &crypto_kem_core;
    switch (call) {
    case GENERATE: return goppa_core_generate(core, number, a);
    case LOCK: return goppa_core_lock(core);
    case LOAD: return goppa_core_load(core, a);
    case LOAD_EXPANDED: return goppa_core_load_expanded(core, a);
    case ENCAPSULATE: return goppa_core_encapsulate(core, number, a, b, c);
    case DECAPSULATE: return goppa_core_decapsulate(core, number, a, b);
    default:
        /* The number is a timeout. An odd one asks for interrupts. */
        if (core->sleep) sleep = core->sleep;
        core->sleep = number % 2 ? sleep : NULL;
        core->timeout = number;
        return 0;
    }
}
#else
#define call_driver(...) UINT32_MAX

int randombytes(uint8_t *bytes, size_t length) {
    return draw_entropy(bytes, length);
}
#endif

int main(void) {
    for (;;) {
        MISCELLANY->host = (uintptr_t)&mailbox;
        invalidate_cache();
        enum call call = mailbox.call;
        uint8_t *a = mailbox.buffers[0], *b = mailbox.buffers[1], *c = mailbox.buffers[2];

        uint32_t start = MISCELLANY->ticks;
        switch (call) {
        case KEYPAIR: mailbox.result = (uint32_t)crypto_kem_keypair(a, b); break;
        case ENC: mailbox.result = (uint32_t)crypto_kem_enc(a, b, c); break;
        case DEC: mailbox.result = (uint32_t)crypto_kem_dec(a, b, c); break;
        default: mailbox.result = call_driver(call, mailbox.number, a, b, c);
        }
        mailbox.cycles = MISCELLANY->ticks - start;
    }
}

__asm__(".section .start, \"ax\"; li sp, 0x100000; j main; .previous");
