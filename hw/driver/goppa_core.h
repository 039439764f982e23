/* A freestanding driver for Goppa's hardware core. The manual is docs/soc.md.
 *
 * - Compile with -DGOPPA_CORE_SIZE=348864, or whichever size the core has.
 * - Keys are the specification's raw bytes. Buffers have exactly the lengths below.
 * - Each call returns 0, or error bits: the core's, from goppa_core_map.h, or those here.
 *   After an error the outputs are zero.
 * - One caller at a time may use a core. */

#ifndef GOPPA_CORE_H
#define GOPPA_CORE_H

#include <stddef.h>
#include <stdint.h>

#include "goppa_core_map.h"

#if GOPPA_CORE_SIZE == 348864 || GOPPA_CORE_SIZE == 460896
#define GOPPA_CORE_N (GOPPA_CORE_SIZE / 100)
#define GOPPA_CORE_T (GOPPA_CORE_SIZE % 100)
#elif GOPPA_CORE_SIZE == 6688128 || GOPPA_CORE_SIZE == 6960119 || GOPPA_CORE_SIZE == 8192128
#define GOPPA_CORE_N (GOPPA_CORE_SIZE / 1000)
#define GOPPA_CORE_T (GOPPA_CORE_SIZE % 1000)
#else
#error "GOPPA_CORE_SIZE must be 348864, 460896, 6688128, 6960119 or 8192128"
#endif

#define GOPPA_CORE_M (GOPPA_CORE_N <= 4096 ? 12 : 13)
#define GOPPA_CORE_ROWS (GOPPA_CORE_M * GOPPA_CORE_T)
#define GOPPA_CORE_ROW_BYTES ((GOPPA_CORE_N - GOPPA_CORE_ROWS + 7) / 8)
#define GOPPA_CORE_CONTROL_BYTES ((2 * GOPPA_CORE_M - 1) << (GOPPA_CORE_M - 4))

/* A `set` is 0, GOPPA_CORE_FLAG_F, GOPPA_CORE_FLAG_PC, or the two or-ed together. */
#define GOPPA_CORE_PUBLIC_KEY_BYTES (GOPPA_CORE_ROWS * GOPPA_CORE_ROW_BYTES)
#define GOPPA_CORE_SECRET_KEY_BYTES (40 + 2 * GOPPA_CORE_T + GOPPA_CORE_CONTROL_BYTES + GOPPA_CORE_N / 8)
#define GOPPA_CORE_EXPANDED_KEY_BYTES (2 * GOPPA_CORE_N + 2 * GOPPA_CORE_T + GOPPA_CORE_N / 8)
#define GOPPA_CORE_CIPHERTEXT_BYTES(set) ((GOPPA_CORE_ROWS + 7) / 8 + ((set) & GOPPA_CORE_FLAG_PC ? 32 : 0))
#define GOPPA_CORE_SHARED_SECRET_BYTES 32

/* The core has another size, or is not there. */
#define GOPPA_CORE_ERROR_WRONG_CORE 0x1u
/* `random` failed. */
#define GOPPA_CORE_ERROR_RANDOM 0x2u
/* After these two the driver has wiped the core, so its key is gone. */
#define GOPPA_CORE_ERROR_TIMEOUT 0x4u
#define GOPPA_CORE_ERROR_TRANSFER 0x8u

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t goppa_core_errors;

typedef enum {
    GOPPA_CORE_NOT_RECEIVING,
    GOPPA_CORE_RECEIVING,
    /* A bus error, or a packet whose last beat had no bytes. */
    GOPPA_CORE_TRANSFER_FAILED
} goppa_core_transfer;

/* How the driver reaches a core. Each function is given `context`. */
typedef struct {
    void *context;

    /* The core's registers, by their offsets. A write must reach the core before the next read. */
    uint32_t (*read)(void *context, uint32_t offset);
    void (*write)(void *context, uint32_t offset, uint32_t value);

    /* These two start a transfer of one packet, and need not wait. Buffers have any alignment, and some
     * are on the stack. A packet is received by columns: beat i continues row i % rows, and bytes past
     * a row's end are dropped. Only a public key has more than one row. */
    void (*send)(void *context, const uint8_t *bytes, size_t len);
    void (*receive)(void *context, uint8_t *bytes, size_t rows, size_t row_bytes);
    goppa_core_transfer (*poll)(void *context);
    /* Ends both transfers, even in mid-packet, and empties any FIFO on their way. Forgets a failure, and
     * makes what was received visible to the CPU. */
    void (*stop)(void *context);

    /* A clock in any unit, which may wrap, and the longest that one command may take by it. Waiting
     * for the core beforehand, and wiping it after a timeout, may each take as long again. */
    uint32_t (*ticks)(void *context);
    uint32_t timeout;
    /* NULL to poll. Otherwise it returns once the core is idle, or a packet has been received since
     * it last returned, or `ticks` have passed. It may return sooner. */
    void (*sleep)(void *context, uint32_t ticks);

    /* Fills `bytes` with secret random bytes and returns 0. Only key generation calls it. */
    int (*random)(void *context, uint8_t *bytes, size_t len);
} goppa_core;

/* Generates a key pair. The secret key stays in the core. */
goppa_core_errors goppa_core_generate(const goppa_core *core, uint32_t set, uint8_t *public_key);

/* Copies out the key that was generated last. The core needs Export = 1, and must not be locked. */
goppa_core_errors goppa_core_export(const goppa_core *core, uint8_t *secret_key);

/* Forbids exports until the core is reset. */
goppa_core_errors goppa_core_lock(const goppa_core *core);

/* Puts a key in the core, for any number of decapsulations. It takes any bytes for a key, and
 * sizeof(goppa_core_expansion) of stack. */
goppa_core_errors goppa_core_load(const goppa_core *core, const uint8_t *secret_key);

/* Likewise from an expanded key, which is much faster. */
goppa_core_errors goppa_core_load_expanded(const goppa_core *core, const uint8_t *expanded_key);

/* Its randomness comes from the core's entropy port. */
goppa_core_errors goppa_core_encapsulate(const goppa_core *core, uint32_t set,
    uint8_t *ciphertext, uint8_t *shared, const uint8_t *public_key);

/* With the key in the core. A ciphertext that does not decode gives a pseudorandom secret. */
goppa_core_errors goppa_core_decapsulate(const goppa_core *core, uint32_t set,
    uint8_t *shared, const uint8_t *ciphertext);

/* Erases every secret in the core. */
goppa_core_errors goppa_core_wipe(const goppa_core *core);

/* An expanded key, and the room that making it takes. It is secret. */
typedef union {
    uint8_t bytes[GOPPA_CORE_EXPANDED_KEY_BYTES];
    uint32_t planes[(1 << GOPPA_CORE_M) / 32][16];
} goppa_core_expansion;

void goppa_core_expand(goppa_core_expansion *expansion, const uint8_t *secret_key);

/* As memset, but the compiler cannot drop it. */
static inline void goppa_core_fill(void *bytes, uint8_t value, size_t len) {
    for (size_t i = 0; i < len; i++) ((volatile uint8_t *)bytes)[i] = value;
}

#ifdef __cplusplus
}
#endif

#endif
