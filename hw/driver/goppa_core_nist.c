/* NIST's three calls. */

#include "api.h"

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    goppa_core_errors errors = goppa_core_generate(&crypto_kem_core, GOPPA_CORE_SET, pk);
    if (!errors) errors = goppa_core_export(&crypto_kem_core, sk);
    errors |= goppa_core_wipe(&crypto_kem_core);
    if (!errors) return 0;
    goppa_core_fill(pk, 0, CRYPTO_PUBLICKEYBYTES);
    goppa_core_fill(sk, 0, CRYPTO_SECRETKEYBYTES);
    return -1;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return goppa_core_encapsulate(&crypto_kem_core, GOPPA_CORE_SET, ct, ss, pk) ? -1 : 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    goppa_core_errors errors = goppa_core_load(&crypto_kem_core, sk);
    if (!errors) errors = goppa_core_decapsulate(&crypto_kem_core, GOPPA_CORE_SET, ss, ct);
    errors |= goppa_core_wipe(&crypto_kem_core);
    if (!errors) return 0;
    goppa_core_fill(ss, 0xff, CRYPTO_BYTES);
    return -1;
}
