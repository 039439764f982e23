// Two key exchanges in one image: Classic McEliece with its public key in flash, and FrodoKEM.

#include "board.h"
#include "goppa_firmware.h"

#define TRY(call) if ((call) != GOPPA_DONE) return 1

static int generator;

// QEMU's board has no generator, so this reads the host's. Use your chip's.
int randombytes(uint8_t *bytes, size_t length) {
    host_read(generator, bytes, length);
    return 0;
}

// Nor can it program flash, so RAM stands in. Put your chip's driver in these three.
enum { PAGE = 4096, KEY_ADDRESS = 0 };
static uint8_t chip[64 * PAGE];

static int erase_page(void *context, uint32_t address) {
    for (size_t i = 0; i < PAGE; i++) chip[address + i] = 0xff;
    return 0;
}

static int program(void *context, uint32_t address, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) chip[address + i] &= bytes[i];
    return 0;
}

static int read(void *context, uint32_t address, uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) bytes[i] = chip[address + i];
    return 0;
}

static const goppa_flash flash = {.page_bytes = PAGE, .word_bytes = 8, .erase = erase_page, .write = program, .read = read};

// The largest workspace serves every call.
static uint8_t workspace[GOPPA_MCELIECE348864F_GENERATE_TO_FLASH_WORKSPACE];
#define WORKSPACE workspace, sizeof workspace

static int differ(const uint8_t *a, const uint8_t *b, size_t len) {
    uint8_t difference = 0;
    for (size_t i = 0; i < len; i++) difference |= a[i] ^ b[i];
    return difference != 0;
}

static int with_mceliece(void) {
    static uint8_t sk[GOPPA_MCELIECE348864F_SECRET_KEY_BYTES], ct[GOPPA_MCELIECE348864F_CIPHERTEXT_BYTES];
    uint8_t sent[GOPPA_MCELIECE348864F_SHARED_SECRET_BYTES], received[sizeof sent];
    TRY(goppa_mceliece348864f_generate_to_flash(&flash, KEY_ADDRESS, sk, WORKSPACE));
    TRY(goppa_mceliece348864f_encapsulate_from_flash(ct, sent, &flash, KEY_ADDRESS, WORKSPACE));
    TRY(goppa_mceliece348864f_check_secret_key(sk, WORKSPACE));
    TRY(goppa_mceliece348864f_decapsulate(received, ct, sk, WORKSPACE));
    return differ(sent, received, sizeof sent);
}

static int with_frodo(void) {
    static uint8_t pk[GOPPA_FRODOKEM_640_AES_PUBLIC_KEY_BYTES], sk[GOPPA_FRODOKEM_640_AES_SECRET_KEY_BYTES];
    static uint8_t ct[GOPPA_FRODOKEM_640_AES_CIPHERTEXT_BYTES];
    uint8_t sent[GOPPA_FRODOKEM_640_AES_SHARED_SECRET_BYTES], received[sizeof sent];
    TRY(goppa_frodokem_640_aes_generate(pk, sk, WORKSPACE));
    TRY(goppa_frodokem_640_aes_encapsulate(ct, sent, pk, WORKSPACE));
    TRY(goppa_frodokem_640_aes_decapsulate(received, ct, sk, WORKSPACE));
    return differ(sent, received, sizeof sent);
}

int main(void) {
    generator = host_open("/dev/urandom", HOST_READ);
    if (with_mceliece() || with_frodo()) return 1;
    host_print("both sides have the same secret\n");
    return 0;
}
