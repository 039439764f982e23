// Makes the calls that the file `calls` lists, and writes all that each one did to `outcomes`.
// It judges nothing: xtask/src/cortex_m4/harness.rs is the other side.
//
// Every call has the same buffers and a freshly painted stack, so that runs on different secrets
// can be compared address by address.
//
// PREFIX and MACRO_PREFIX name the set. With NIST, the four calls that api.h has go through that.

#include "board.h"
#include "cpu.h"
#include "flash.h"

#define JOINED(a, b) a##_##b
#define JOIN(a, b) JOINED(a, b)
#define CALL(name) JOIN(PREFIX, name)
#define LEN(name) JOIN(MACRO_PREFIX, name)

enum operation {
    END,
    KEYGEN,
    ENCAP,
    DECAP,
    CHECK_SECRET,
    KEYGEN_TO_FLASH,
    ENCAP_FROM_FLASH,
    ENCAP_FROM_STREAM,
    DECAP_FASTEST,
    MISUSE,
    // Leaks of the shared secret that the call before left, to show that the checks can fail.
    PLANTED_BRANCH,
    PLANTED_INDEX,
    PLANTED_PRODUCT,
};

// Followed by that many bytes for each buffer. A buffer given none keeps what it holds.
struct call {
    uint32_t operation, flash_lifetime, public_len, secret_len, ciphertext_len, tape_len;
};

// Followed by the public key if the call made one, the other three buffers, the dead stack and the
// registers, each after its length.
struct outcome {
    uint32_t status, tape_used, operands;
};

enum { STACK_WORDS = 1 << 18, TAPE_BYTES = 1 << 16, PACKET_BYTES = 512 };
static const uint32_t PAINT = 0xa5c3e187;

// The flash's contents double as the public key's buffer.
#define public flash_contents
static _Alignas(8) uint8_t secret[LEN(SECRET_KEY_BYTES)];
static _Alignas(8) uint8_t ciphertext[LEN(CIPHERTEXT_BYTES)], shared[LEN(SHARED_SECRET_BYTES)];
static _Alignas(8) uint8_t tape[TAPE_BYTES];
static _Alignas(8) uint32_t stack[STACK_WORDS];
static size_t tape_len, tape_used;

// Plays the tape, and fails at its end. Copying and its few words of stack count towards a call.
int randombytes(uint8_t *bytes, size_t length) {
    typedef uint32_t __attribute__((aligned(1), may_alias)) word;
    if (length > tape_len - tape_used) return -1;
    const uint8_t *from = tape + tape_used, *end = from + length;
    tape_used += length;
    for (; end - from >= 4; from += 4, bytes += 4) *(word *)bytes = *(const word *)from;
    while (from < end) *bytes++ = *from++;
    return 0;
}

// Workspaces are on the stack, where painting finds them.
#define WITH_WORKSPACE(name) _Alignas(8) uint8_t workspace[LEN(name##_WORKSPACE)]
#define WORKSPACE workspace, sizeof workspace

#ifdef NIST
static int keygen(void) { return crypto_kem_keypair(public, secret); }
static int encap(void) { return crypto_kem_enc(ciphertext, shared, public); }
static int decap(void) { return crypto_kem_dec(shared, ciphertext, secret); }
static int check_secret(void) { return crypto_kem_check_secret_key(secret); }
#else
static int keygen(void) { WITH_WORKSPACE(GENERATE); return CALL(generate)(public, secret, WORKSPACE); }
static int encap(void) { WITH_WORKSPACE(ENCAPSULATE); return CALL(encapsulate)(ciphertext, shared, public, WORKSPACE); }
static int decap(void) { WITH_WORKSPACE(DECAPSULATE); return CALL(decapsulate)(shared, ciphertext, secret, WORKSPACE); }
static int check_secret(void) { WITH_WORKSPACE(DECAPSULATE); return CALL(check_secret_key)(secret, WORKSPACE); }
#endif

static int decap_fastest(void) {
    WITH_WORKSPACE(DECAPSULATE_FASTEST);
    return CALL(decapsulate)(shared, ciphertext, secret, WORKSPACE);
}

static int keygen_to_flash(void) {
    WITH_WORKSPACE(GENERATE_TO_FLASH);
    return CALL(generate_to_flash)(&flash, 0, secret, WORKSPACE);
}

static int encap_from_flash(void) {
    WITH_WORKSPACE(ENCAPSULATE_FROM_FLASH);
    return CALL(encapsulate_from_flash)(ciphertext, shared, &flash, 0, WORKSPACE);
}

static int encap_from_stream(void) {
    WITH_WORKSPACE(STREAM);
    _Alignas(4) uint8_t packet[PACKET_BYTES];
    goppa_stream stream;
    int status = CALL(stream_start)(&stream, WORKSPACE);
    for (size_t done = 0, len; !status && (len = driver_receive(packet, done, LEN(PUBLIC_KEY_BYTES), PACKET_BYTES)); done += len)
        status = CALL(stream_absorb)(&stream, packet, len);
    return status ? status : CALL(stream_finish)(&stream, ciphertext, shared);
}

// Gives the line of the first mistake that does not get its status. It needs two encapsulations' tape.
static int misuse(void) {
#define EXPECT(status, call) if ((call) != (status)) return __LINE__
    WITH_WORKSPACE(ENCAPSULATE_FROM_FLASH);
    static goppa_stream stream;
    EXPECT(GOPPA_BAD_STREAM, CALL(stream_absorb)(&stream, public, 1));
    static const goppa_flash unwritable = {.page_bytes = 4096, .word_bytes = 8, .erase = driver_erase};
    EXPECT(GOPPA_BAD_FLASH, CALL(generate_to_flash)(&unwritable, 0, secret, WORKSPACE));
    EXPECT(GOPPA_BAD_LENGTH, CALL(encapsulate)(ciphertext, shared, public, workspace, 99));
    EXPECT(GOPPA_BAD_LENGTH, CALL(decapsulate)(shared, ciphertext, secret, 0, 1 << 20));
    EXPECT(GOPPA_BAD_PLACE, CALL(generate_to_flash)(&flash, 8, secret, WORKSPACE));
    static const goppa_flash wide = {.page_bytes = 4096, .word_bytes = 2 * GOPPA_FLASH_WORD_BYTES}, none;
    EXPECT(GOPPA_BAD_PLACE, CALL(generate_to_flash)(&wide, 0, secret, WORKSPACE));
    EXPECT(GOPPA_BAD_PLACE, CALL(generate_to_flash)(&none, 0, secret, WORKSPACE));
    EXPECT(GOPPA_BAD_FLASH, CALL(encapsulate_from_flash)(ciphertext, shared, &none, 0, WORKSPACE));
    EXPECT(GOPPA_DONE, CALL(stream_start)(&stream, WORKSPACE));
    EXPECT(GOPPA_DONE, CALL(stream_absorb)(&stream, 0, 0));
    EXPECT(GOPPA_BAD_LENGTH, CALL(stream_absorb)(&stream, public, LEN(PUBLIC_KEY_BYTES) + 1));
    goppa_stream_abandon(&stream);
    for (size_t i = 0; i < LEN(STREAM_WORKSPACE) - 128; i++) EXPECT(0, workspace[i]);
    EXPECT(GOPPA_BAD_STREAM, CALL(stream_finish)(&stream, ciphertext, shared));
    EXPECT(GOPPA_BAD_RANDOM, CALL(stream_start)(&stream, WORKSPACE));
    EXPECT(GOPPA_BAD_STREAM, CALL(stream_absorb)(&stream, public, 1));
    return 0;
}

// The comparison of traces looks for the module `plant`, so these have Rust's names.
int plant_branch(void) __asm__("_ZN5plant6branchE");
int plant_index(void) __asm__("_ZN5plant5indexE");

int plant_branch(void) {
    if (shared[0] & 1) __asm__ volatile(".rept 8; nop; .endr");
    return 0;
}

int plant_index(void) { return ((volatile uint8_t *)tape)[shared[0]]; }

static int plant_product(void) { return (uint64_t)shared[0] * *(volatile const uint32_t *)&PAINT >> 32; }

static int (*const operations[])(void) = {
    0, keygen, encap, decap, check_secret, keygen_to_flash, encap_from_flash, encap_from_stream, decap_fastest,
    misuse, plant_branch, plant_index, plant_product,
};

int main(void) {
    int calls = host_open("calls", HOST_READ), outcomes = host_open("outcomes", HOST_WRITE);
    size_t untouched = 0;
    for (;;) {
        struct call call;
        host_read(calls, &call, sizeof call);
        if (call.operation == END) return 0;
        host_read(calls, public, call.public_len);
        host_read(calls, secret, call.secret_len);
        host_read(calls, ciphertext, call.ciphertext_len);
        host_read(calls, tape, tape_len = call.tape_len);
        tape_used = operands = 0;
        flash_lifetime = call.flash_lifetime;

        for (size_t i = untouched; i < STACK_WORDS; i++) stack[i] = PAINT;
        int status = call_on(operations[call.operation], stack + STACK_WORDS);
        for (untouched = 0; untouched < STACK_WORDS && stack[untouched] == PAINT;) untouched++;

        host_print("region call\n");
        struct outcome outcome = {status, tape_used, operands};
        host_write(outcomes, &outcome, sizeof outcome);
        int made_key = call.operation == KEYGEN || call.operation == KEYGEN_TO_FLASH;
        uint32_t lens[] = {made_key ? LEN(PUBLIC_KEY_BYTES) : 0, sizeof secret, sizeof ciphertext,
                           sizeof shared, 4 * (STACK_WORDS - untouched), sizeof registers};
        const void *buffers[] = {public, secret, ciphertext, shared, stack + untouched, registers};
        for (size_t i = 0; i < sizeof lens / sizeof *lens; i++) {
            host_write(outcomes, &lens[i], 4);
            host_write(outcomes, buffers[i], lens[i]);
        }
    }
}
