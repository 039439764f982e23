/* Goppa: post-quantum key encapsulation. The manual is docs/c.md.
 *
 * - Outputs come before inputs, and each buffer is followed by its length in bytes. That length must be
 *   exactly what goppa_length gives for the set. Any alignment works. NULL is an empty buffer.
 * - Ask the set for every length, that of a shared secret and of a seed too. What a set cannot do
 *   is GOPPA_ERROR_UNSUPPORTED.
 * - Keys are the specification's raw bytes.
 * - After a failure the outputs mean nothing, and a handle that was to be returned is NULL.
 * - Every function is thread-safe, works after fork, and runs on a 128 KiB stack. Only a stream must
 *   not be used by two threads at once.
 * - The library wipes its own memory. Secrets in your buffers are yours to wipe. */

#ifndef GOPPA_H
#define GOPPA_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define GOPPA_MUST_CHECK __attribute__((warn_unused_result))
#else
#define GOPPA_MUST_CHECK
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Statuses ---- */

/* GOPPA_OK or an error. Later versions may add errors. */
typedef int goppa_status;

enum {
    GOPPA_OK = 0,
    GOPPA_ERROR_NULL = 1,
    GOPPA_ERROR_OVERLAP = 2,
    GOPPA_ERROR_UNKNOWN_SET = 3,
    GOPPA_ERROR_UNKNOWN_BACKEND = 4,
    GOPPA_ERROR_BACKEND_UNAVAILABLE = 5,
    GOPPA_ERROR_PUBLIC_KEY_LENGTH = 6,
    GOPPA_ERROR_SECRET_KEY_LENGTH = 7,
    GOPPA_ERROR_CIPHERTEXT_LENGTH = 8,
    GOPPA_ERROR_SHARED_SECRET_LENGTH = 9,
    GOPPA_ERROR_SEED_LENGTH = 10,
    GOPPA_ERROR_INVALID_PUBLIC_KEY = 11,
    GOPPA_ERROR_INVALID_SECRET_KEY = 12,
    GOPPA_ERROR_INVALID_CIPHERTEXT = 13,
    GOPPA_ERROR_STREAM_FINISHED = 14,
    GOPPA_ERROR_UNSUPPORTED = 15,
    GOPPA_ERROR_RANDOM = 16,
    GOPPA_ERROR_MEMORY = 17,
    GOPPA_ERROR_INTERNAL = 18,
    GOPPA_ERROR_WRONG_SET = 19,
    GOPPA_ERROR_WEAK_SEED = 20,
    GOPPA_ERROR_SALT_NEEDED = 21,
    GOPPA_ERROR_KEY_FILE = 22,
    GOPPA_ERROR_KEY_KIND = 23,
    GOPPA_ERROR_KEY_OF_OTHER_SET = 24,
    GOPPA_ERROR_SET_NEEDED = 25,
    GOPPA_ERROR_PASSPHRASE_NEEDED = 26,
    GOPPA_ERROR_WRONG_PASSPHRASE = 27,
    GOPPA_ERROR_ENCRYPTION = 28,
    GOPPA_ERROR_UNKNOWN_FORMAT = 29,
    GOPPA_ERROR_SEEDLESS = 30
};

/* The cause in English: a static string, never NULL. */
const char *goppa_status_message(goppa_status status);

/* ---- Parameter sets ---- */

/* A parameter set on a back end. It is static: never free it. */
typedef struct goppa_set goppa_set;

/* Finds a set by a name such as "mceliece6688128f", "Classic-McEliece-6688128f" or "FrodoKEM-976-AES",
 * in any letter case. An eFrodoKEM key is for fewer than 256 ciphertexts in its life.
 * `backend` is NULL for the fastest that this CPU runs, or one of "portable", "avx2", "avx512", "gfni"
 * and "neon". */
GOPPA_MUST_CHECK goppa_status goppa_set_find(const goppa_set **set, const char *name, const char *backend);

/* Lists the sets: NULL once `index` is past the last. The order may change between versions. */
const goppa_set *goppa_set_at(size_t index);

/* The names of the set and of its back end: static strings, or NULL if `set` is. */
const char *goppa_set_name(const goppa_set *set);
const char *goppa_set_backend(const goppa_set *set);

typedef int goppa_item;

enum {
    GOPPA_PUBLIC_KEY = 1,
    GOPPA_SECRET_KEY = 2,
    GOPPA_CIPHERTEXT = 3,
    GOPPA_SHARED_SECRET = 4,
    GOPPA_SEED = 5
};

/* The item's length in bytes, or 0 if `set` is NULL or the item is unknown. */
size_t goppa_length(const goppa_set *set, goppa_item item);

/* ---- Keys ---- */

/* Generates a key pair with the operating system's generator. */
GOPPA_MUST_CHECK goppa_status goppa_generate(const goppa_set *set,
    uint8_t *public_key, size_t public_key_len,
    uint8_t *secret_key, size_t secret_key_len);

/* Generates the key pair that follows from `seed`, which must be as secret and as random as a key.
 * Text and one byte repeated are GOPPA_ERROR_WEAK_SEED. */
GOPPA_MUST_CHECK goppa_status goppa_generate_from_seed(const goppa_set *set,
    uint8_t *public_key, size_t public_key_len,
    uint8_t *secret_key, size_t secret_key_len,
    const uint8_t *seed, size_t seed_len);

/* Fails unless the key is whole and of this set. Call it once, where you load a key for
 * goppa_decapsulate. The other calls that take a secret key check it themselves. */
GOPPA_MUST_CHECK goppa_status goppa_check_secret_key(const goppa_set *set,
    const uint8_t *secret_key, size_t secret_key_len);

/* Rebuilds a secret key's public key. */
GOPPA_MUST_CHECK goppa_status goppa_public_key(const goppa_set *set,
    uint8_t *public_key, size_t public_key_len,
    const uint8_t *secret_key, size_t secret_key_len);

/* Zeroes a buffer in a way that the compiler cannot drop. */
void goppa_wipe(void *bytes, size_t len);

/* ---- Key exchange ---- */

/* Makes a shared secret, and the ciphertext that carries it to the owner of the public key. */
GOPPA_MUST_CHECK goppa_status goppa_encapsulate(const goppa_set *set,
    uint8_t *ciphertext, size_t ciphertext_len,
    uint8_t *shared, size_t shared_len,
    const uint8_t *public_key, size_t public_key_len);

/* Likewise for as many ciphertexts as fill their buffer, back to back, and as many secrets.
 * For eFrodoKEM, a batch of 256 or more is GOPPA_ERROR_SALT_NEEDED. */
GOPPA_MUST_CHECK goppa_status goppa_encapsulate_batch(const goppa_set *set,
    uint8_t *ciphertexts, size_t ciphertexts_len,
    uint8_t *shared, size_t shared_len,
    const uint8_t *public_key, size_t public_key_len);

/* Recovers the shared secret. A well-formed ciphertext that does not decode is no error: it gives a
 * pseudorandom secret, and nothing tells the two cases apart. It takes any bytes for a key, as the
 * specification does: see goppa_check_secret_key. */
GOPPA_MUST_CHECK goppa_status goppa_decapsulate(const goppa_set *set,
    uint8_t *shared, size_t shared_len,
    const uint8_t *ciphertext, size_t ciphertext_len,
    const uint8_t *secret_key, size_t secret_key_len);

/* ---- Your own generator ---- */

/* Fills `bytes` from a secure generator and returns 0. Anything else is GOPPA_ERROR_RANDOM. It is called
 * only during the call that it is given to, and must return. */
typedef int (*goppa_random)(void *context, uint8_t *bytes, size_t len);

/* As goppa_generate. */
GOPPA_MUST_CHECK goppa_status goppa_generate_with(const goppa_set *set,
    uint8_t *public_key, size_t public_key_len,
    uint8_t *secret_key, size_t secret_key_len,
    goppa_random random, void *context);

/* As goppa_encapsulate_batch, so for one ciphertext or for many. */
GOPPA_MUST_CHECK goppa_status goppa_encapsulate_with(const goppa_set *set,
    uint8_t *ciphertexts, size_t ciphertexts_len,
    uint8_t *shared, size_t shared_len,
    const uint8_t *public_key, size_t public_key_len,
    goppa_random random, void *context);

/* ---- Key files ---- */

/* The calls of this section abort the process if memory runs out. */

/* Bytes that the library has allocated. Freeing wipes any secret. NULL is allowed, and is empty. */
typedef struct goppa_bytes goppa_bytes;

const uint8_t *goppa_bytes_data(const goppa_bytes *bytes);
size_t goppa_bytes_len(const goppa_bytes *bytes);
void goppa_bytes_free(goppa_bytes *bytes);

/* Reads and checks the GOPPA_PUBLIC_KEY or GOPPA_SECRET_KEY in a file's content, and gives the raw key.
 * If `*set` is NULL it becomes the file's set, which a raw file does not name. Otherwise the file must
 * agree with it. `passphrase` may be NULL. A certificate gives its public key, and is not verified. */
GOPPA_MUST_CHECK goppa_status goppa_key_decode(const goppa_set **set,
    goppa_bytes **key, goppa_item item,
    const uint8_t *file, size_t file_len,
    const uint8_t *passphrase, size_t passphrase_len);

/* Gives a raw key's file. `format` is "pem", "der", "raw", "botan" or "botan-pem", or NULL for PEM where
 * the set has it. A `passphrase` that is not NULL encrypts a secret key. */
GOPPA_MUST_CHECK goppa_status goppa_key_encode(const goppa_set *set,
    goppa_bytes **file, goppa_item item, const char *format,
    const uint8_t *key, size_t key_len,
    const uint8_t *passphrase, size_t passphrase_len);

/* Gives a Classic McEliece secret key as the hardware core loads it. */
GOPPA_MUST_CHECK goppa_status goppa_expand_for_hardware(const goppa_set *set,
    goppa_bytes **expanded,
    const uint8_t *secret_key, size_t secret_key_len);

/* Gives the OIDs that name the set in files: dotted, with colons between, and without a terminator. */
GOPPA_MUST_CHECK goppa_status goppa_set_oids(const goppa_set *set, goppa_bytes **oids);

/* ---- Prepared keys ---- */

/* A secret key with the work that all its decapsulations share already done. Threads may share it. */
typedef struct goppa_prepared goppa_prepared;

/* The prepared key does not refer to `secret_key` afterwards. */
GOPPA_MUST_CHECK goppa_status goppa_prepared_new(const goppa_set *set,
    goppa_prepared **prepared,
    const uint8_t *secret_key, size_t secret_key_len);

/* Gives the same bytes as goppa_decapsulate. */
GOPPA_MUST_CHECK goppa_status goppa_prepared_decapsulate(const goppa_prepared *prepared,
    uint8_t *shared, size_t shared_len,
    const uint8_t *ciphertext, size_t ciphertext_len);

/* Likewise for any number of ciphertexts, back to back. A malformed one fails the whole batch. */
GOPPA_MUST_CHECK goppa_status goppa_prepared_decapsulate_batch(const goppa_prepared *prepared,
    uint8_t *shared, size_t shared_len,
    const uint8_t *ciphertexts, size_t ciphertexts_len);

/* Wipes and frees the key. NULL is allowed. */
void goppa_prepared_free(goppa_prepared *prepared);

/* Likewise a public key. Only FrodoKEM gains from it. */
typedef struct goppa_prepared_public goppa_prepared_public;

/* The prepared key does not refer to `public_key` afterwards. */
GOPPA_MUST_CHECK goppa_status goppa_prepared_public_new(const goppa_set *set,
    goppa_prepared_public **prepared,
    const uint8_t *public_key, size_t public_key_len);

/* As goppa_encapsulate_batch. A batch of one costs no more than a single call. */
GOPPA_MUST_CHECK goppa_status goppa_prepared_public_encapsulate_batch(const goppa_prepared_public *prepared,
    uint8_t *ciphertexts, size_t ciphertexts_len,
    uint8_t *shared, size_t shared_len);

/* Frees the key. NULL is allowed. */
void goppa_prepared_public_free(goppa_prepared_public *prepared);

/* ---- Streamed encapsulation ---- */

/* One encapsulation to a public key that arrives in pieces. Classic McEliece never stores the key. */
typedef struct goppa_stream goppa_stream;

/* Draws all the randomness, so after a fork only one process may go on with an open stream. */
GOPPA_MUST_CHECK goppa_status goppa_stream_new(const goppa_set *set, goppa_stream **stream);
GOPPA_MUST_CHECK goppa_status goppa_stream_new_with(const goppa_set *set, goppa_stream **stream,
    goppa_random random, void *context);

/* Takes the key's next piece, of any size. Going past the key's end fails for good. */
GOPPA_MUST_CHECK goppa_status goppa_stream_absorb(goppa_stream *stream,
    const uint8_t *piece, size_t piece_len);

/* Writes the results once the whole key is absorbed. Whatever it returns, only freeing remains. */
GOPPA_MUST_CHECK goppa_status goppa_stream_finish(goppa_stream *stream,
    uint8_t *ciphertext, size_t ciphertext_len,
    uint8_t *shared, size_t shared_len);

/* Wipes and frees the stream, finished or not. NULL is allowed. */
void goppa_stream_free(goppa_stream *stream);

#ifdef __cplusplus
}
#endif

#endif
