/* How src/lib.rs calls a library in C or C++. Any failure aborts. */

#ifndef SIDE_H
#define SIDE_H

#include <stddef.h>
#include <stdint.h>

struct side {
    /* Takes a set's name and a raw secret key. Gives NULL if the library lacks the set. */
    void *(*load)(const char *set, const uint8_t *secret, size_t len);
    void (*generate)(void *state);
    /* Starts from the raw public key, so that no library has hashed it beforehand. */
    void (*encapsulate)(void *state, uint8_t *ciphertext, uint8_t *shared, const uint8_t *key, size_t len);
    void (*decapsulate)(void *state, uint8_t *shared, const uint8_t *ciphertext, size_t len);
};

#endif
