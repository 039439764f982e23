/* `wiping SET BACKEND OPERATION`: one use of the C libraries by a caller who wipes their own buffers.
 * `checks/src/bin/scan` gives it its files, and searches what it leaves. */

#include "check.h"

#include <fcntl.h>
#include <mceliece.h>
#include <signal.h>
#include <unistd.h>

/* The kernel does the copying, so no secret passes through this program's registers. */
static void load(const char *name, buffer to) {
    CHECK(read(open(name, O_RDONLY), ARG(to)) == (ssize_t)to.len);
}

static void save(const char *name, buffer from) {
    CHECK(write(open(name, O_WRONLY | O_CREAT, 0600), ARG(from)) == (ssize_t)from.len);
}

int main(int count, char **arguments) {
    CHECK(count == 4);
    const goppa_set *set = find(arguments[1], arguments[2]);
    scene s = new_scene(set, 2);
    buffer ciphertext = item(s.ciphertext, 0, 2), shared = item(s.sent, 0, 2);
    goppa_prepared *prepared;
    goppa_stream *stream;
    load("entropy", s.seed);
    load("public", s.public_key);
    load("secret", s.secret_key);
    load("ciphertexts", s.ciphertext);

#define ON(operation) (strcmp(arguments[3], operation) == 0)
    if (ON("generate")) {
        OK(goppa_generate(set, ARG(s.public_key), ARG(s.secret_key)));
    } else if (ON("seeded")) {
        OK(goppa_generate_from_seed(set, ARG(s.public_key), ARG(s.secret_key), ARG(s.seed)));
    } else if (ON("rebuild")) {
        OK(goppa_public_key(set, ARG(s.public_key), ARG(s.secret_key)));
    } else if (ON("encapsulate")) {
        OK(goppa_encapsulate(set, ARG(ciphertext), ARG(shared), ARG(s.public_key)));
    } else if (ON("batch")) {
        OK(goppa_encapsulate_batch(set, ARG(s.ciphertext), ARG(s.sent), ARG(s.public_key)));
    } else if (ON("decapsulate")) {
        OK(goppa_decapsulate(set, ARG(shared), ARG(ciphertext), ARG(s.secret_key)));
    } else if (ON("prepared")) {
        OK(goppa_prepared_new(set, &prepared, ARG(s.secret_key)));
        OK(goppa_prepared_decapsulate(prepared, ARG(shared), ARG(ciphertext)));
        OK(goppa_prepared_decapsulate_batch(prepared, ARG(s.sent), ARG(s.ciphertext)));
        goppa_prepared_free(prepared);
    } else if (ON("errors")) {
        OK(goppa_prepared_new(set, &prepared, ARG(s.secret_key)));
        CHECK(goppa_prepared_decapsulate(prepared, ARG(shared), ciphertext.bytes, 1) != GOPPA_OK);
        goppa_prepared_free(prepared);
        memset(s.secret_key.bytes + 40, 0, 256);
        EXPECT(GOPPA_ERROR_INVALID_SECRET_KEY,
               goppa_public_key(set, ARG(s.public_key), ARG(s.secret_key)));
    } else if (ON("stream") || ON("short-stream")) {
        OK(goppa_stream_new(set, &stream));
        OK(goppa_stream_absorb(stream, s.public_key.bytes, s.public_key.len - ON("short-stream")));
        CHECK((goppa_stream_finish(stream, ARG(ciphertext), ARG(shared)) == GOPPA_OK) == ON("stream"));
        goppa_stream_free(stream);
    } else if (ON("stand-in-generate")) {
        mceliece348864f_keypair(s.public_key.bytes, s.secret_key.bytes);
    } else if (ON("stand-in-encapsulate")) {
        CHECK(mceliece348864f_enc(ciphertext.bytes, shared.bytes, s.public_key.bytes) == 0);
    } else if (ON("stand-in-decapsulate")) {
        CHECK(mceliece348864f_dec(shared.bytes, ciphertext.bytes, s.secret_key.bytes) == 0);
    } else {
        CHECK(ON("planted"));
        load("secret", s.public_key = new_buffer(s.secret_key.len));
        free_buffer(s.public_key);
    }

    save("outputs", s.sent);
    goppa_wipe(ARG(s.seed));
    goppa_wipe(ARG(s.secret_key));
    goppa_wipe(ARG(s.sent));
    raise(SIGUSR1);
}
