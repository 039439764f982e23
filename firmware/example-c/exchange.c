// A key exchange through NIST's interface.

#include "api.h"
#include "board.h"

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static int generator;

// QEMU's board has no generator, so this reads the host's. Use your chip's.
int randombytes(uint8_t *bytes, size_t length) {
    host_read(generator, bytes, length);
    return 0;
}

int main(void) {
    uint8_t ct[CRYPTO_CIPHERTEXTBYTES], sent[CRYPTO_BYTES], received[CRYPTO_BYTES];
    generator = host_open("/dev/urandom", HOST_READ);

    host_print(CRYPTO_ALGNAME "\n");
    if (crypto_kem_keypair(pk, sk) != 0) return 1;
    if (crypto_kem_enc(ct, sent, pk) != 0) return 1;
    if (crypto_kem_dec(received, ct, sk) != 0) return 1;

    uint8_t difference = 0;
    for (size_t i = 0; i < CRYPTO_BYTES; i++) difference |= sent[i] ^ received[i];
    if (difference) return 1;
    host_print("both sides have the same secret\n");
    return 0;
}
