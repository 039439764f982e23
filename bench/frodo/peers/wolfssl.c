#include <wolfssl/options.h>

#include <stdlib.h>
#include <string.h>
#include <wolfssl/wolfcrypt/wc_frodokem.h>

#include "side.h"

struct state {
    WC_RNG random;
    FrodoKemKey secret, spare;
};

static void must(int status) {
    if (status != 0) abort();
}

static void *load(const char *set, const uint8_t *secret, size_t len) {
    int type = strstr(set, "640") ? WC_FRODOKEM_640 : strstr(set, "976") ? WC_FRODOKEM_976 : WC_FRODOKEM_1344;
    type |= (strstr(set, "AES") ? FRODOKEM_AES : 0) | (set[0] == 'e' ? FRODOKEM_EPHEMERAL : 0);
    struct state *state = aligned_alloc(64, (sizeof *state + 63) / 64 * 64);
    must(wolfCrypt_Init());
    must(wc_InitRng(&state->random));
    must(wc_FrodoKemKey_Init(&state->secret, type, NULL, INVALID_DEVID));
    must(wc_FrodoKemKey_Init(&state->spare, type, NULL, INVALID_DEVID));
    must(wc_FrodoKemKey_DecodePrivateKey(&state->secret, secret, len));
    return state;
}

static void generate(void *opaque) {
    struct state *state = opaque;
    must(wc_FrodoKemKey_MakeKey(&state->spare, &state->random));
}

static void encapsulate(void *opaque, uint8_t *ciphertext, uint8_t *shared, const uint8_t *key, size_t len) {
    struct state *state = opaque;
    must(wc_FrodoKemKey_DecodePublicKey(&state->spare, key, len));
    must(wc_FrodoKemKey_Encapsulate(&state->spare, ciphertext, shared, &state->random));
}

static void decapsulate(void *opaque, uint8_t *shared, const uint8_t *ciphertext, size_t len) {
    struct state *state = opaque;
    must(wc_FrodoKemKey_Decapsulate(&state->secret, shared, ciphertext, len));
}

const struct side wolfssl_side = {load, generate, encapsulate, decapsulate};
