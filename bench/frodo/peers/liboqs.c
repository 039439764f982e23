#include <oqs/oqs.h>
#include <stdlib.h>
#include <string.h>

#include "side.h"

struct state {
    OQS_KEM *kem;
    uint8_t *secret, *spare_public, *spare_secret;
};

static void must(OQS_STATUS status) {
    if (status != OQS_SUCCESS) abort();
}

/* This version's FrodoKEM is round 3's, which is now called eFrodoKEM. */
static void *load(const char *set, const uint8_t *secret, size_t len) {
    if (set[0] != 'e') return NULL;
    OQS_init();
    struct state *state = malloc(sizeof *state);
    *state = (struct state){OQS_KEM_new(set + 1), malloc(len), malloc(len), malloc(len)};
    memcpy(state->secret, secret, len);
    return state;
}

static void generate(void *opaque) {
    struct state *state = opaque;
    must(OQS_KEM_keypair(state->kem, state->spare_public, state->spare_secret));
}

static void encapsulate(void *opaque, uint8_t *ciphertext, uint8_t *shared, const uint8_t *key, size_t len) {
    struct state *state = opaque;
    if (len != state->kem->length_public_key) abort();
    must(OQS_KEM_encaps(state->kem, ciphertext, shared, key));
}

static void decapsulate(void *opaque, uint8_t *shared, const uint8_t *ciphertext, size_t len) {
    struct state *state = opaque;
    if (len != state->kem->length_ciphertext) abort();
    must(OQS_KEM_decaps(state->kem, shared, ciphertext, state->secret));
}

const struct side liboqs_side = {load, generate, encapsulate, decapsulate};
