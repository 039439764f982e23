/* NIST's interface on the hardware core. No call leaves a secret of its own in the core.
 * crypto_kem_keypair and crypto_kem_dec also erase any key that it held.
 *
 * The set is GOPPA_CORE_SIZE's `f` set, unless GOPPA_CORE_SET is defined as another `set` of
 * goppa_core.h. Each function returns 0, or -1 on failure. */

#ifndef GOPPA_CORE_API_H
#define GOPPA_CORE_API_H

#include "goppa_core.h"

#ifndef GOPPA_CORE_SET
#define GOPPA_CORE_SET GOPPA_CORE_FLAG_F
#endif

#define GOPPA_CORE_QUOTE(size) #size
#define GOPPA_CORE_NAME(size) "mceliece" GOPPA_CORE_QUOTE(size)

#if (GOPPA_CORE_SET) == 0
#define CRYPTO_ALGNAME GOPPA_CORE_NAME(GOPPA_CORE_SIZE)
#elif (GOPPA_CORE_SET) == GOPPA_CORE_FLAG_F
#define CRYPTO_ALGNAME GOPPA_CORE_NAME(GOPPA_CORE_SIZE) "f"
#elif (GOPPA_CORE_SET) == GOPPA_CORE_FLAG_PC
#define CRYPTO_ALGNAME GOPPA_CORE_NAME(GOPPA_CORE_SIZE) "pc"
#elif (GOPPA_CORE_SET) == (GOPPA_CORE_FLAG_PC | GOPPA_CORE_FLAG_F)
#define CRYPTO_ALGNAME GOPPA_CORE_NAME(GOPPA_CORE_SIZE) "pcf"
#else
#error "GOPPA_CORE_SET may hold only GOPPA_CORE_FLAG_F and GOPPA_CORE_FLAG_PC"
#endif

#define CRYPTO_PUBLICKEYBYTES GOPPA_CORE_PUBLIC_KEY_BYTES
#define CRYPTO_SECRETKEYBYTES GOPPA_CORE_SECRET_KEY_BYTES
#define CRYPTO_CIPHERTEXTBYTES GOPPA_CORE_CIPHERTEXT_BYTES(GOPPA_CORE_SET)
#define CRYPTO_BYTES GOPPA_CORE_SHARED_SECRET_BYTES

#ifdef __cplusplus
extern "C" {
#endif

/* You define this. */
extern goppa_core crypto_kem_core;

/* The core needs Export = 1, and must not be locked. After a failure pk and sk are zero. */
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);

/* After a failure ct and ss are zero. */
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);

/* After a failure every byte of ss is 0xFF. A ciphertext that does not decode is no failure. */
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#ifdef __cplusplus
}
#endif

#endif
