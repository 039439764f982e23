/* Key files and the caller's generator. Each argument is a folder of another library's secret key, with
 * a ciphertext and its secret. */

#include "check.h"

#define BYTES(handle) goppa_bytes_data(handle), goppa_bytes_len(handle)
#define TEXT(literal) (const uint8_t *)literal, sizeof literal - 1

static buffer read_file(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    CHECK(file);
    buffer all = new_buffer(1 << 20);
    all.len = fread(all.bytes, 1, all.len, file);
    fclose(file);
    return all;
}

static int holds(const goppa_bytes *bytes, buffer expected) {
    return same((buffer){(uint8_t *)BYTES(bytes)}, expected);
}

static void *known_answer(void *folder) {
    buffer der = read_file(folder, "secret.der"), ciphertext = read_file(folder, "ciphertext.bin");
    buffer shared = read_file(folder, "shared.bin");
    const goppa_set *set = NULL, *other = find("FrodoKEM-640-AES", NULL), *none = NULL;
    goppa_bytes *key, *file, *again;
    EXPECT(GOPPA_ERROR_KEY_KIND, goppa_key_decode(&set, &key, GOPPA_PUBLIC_KEY, ARG(der), NULL, 0));
    EXPECT(GOPPA_ERROR_KEY_OF_OTHER_SET, goppa_key_decode(&other, &key, GOPPA_SECRET_KEY, ARG(der), NULL, 0));
    EXPECT(GOPPA_ERROR_KEY_FILE, goppa_key_decode(&set, &key, GOPPA_SECRET_KEY, der.bytes, 999, NULL, 0));
    CHECK(!set && !key);
    OK(goppa_key_decode(&set, &key, GOPPA_SECRET_KEY, ARG(der), NULL, 0));
    CHECK(strstr(folder, goppa_set_name(set)));
    scene s = new_scene(set, 1);
    OK(goppa_decapsulate(set, ARG(s.received), ARG(ciphertext), BYTES(key)));
    CHECK(same(s.received, shared));

    EXPECT(GOPPA_ERROR_SET_NEEDED, goppa_key_decode(&none, &again, GOPPA_SECRET_KEY, BYTES(key), NULL, 0));
    EXPECT(GOPPA_ERROR_UNKNOWN_FORMAT, goppa_key_encode(set, &file, GOPPA_SECRET_KEY, "jwk", BYTES(key), NULL, 0));
    OK(goppa_key_encode(set, &file, GOPPA_SECRET_KEY, "der", BYTES(key), NULL, 0));
    CHECK(holds(file, der));
    goppa_bytes_free(file);

    OK(goppa_key_encode(set, &file, GOPPA_SECRET_KEY, NULL, BYTES(key), TEXT("example")));
    EXPECT(GOPPA_ERROR_PASSPHRASE_NEEDED, goppa_key_decode(&set, &again, GOPPA_SECRET_KEY, BYTES(file), NULL, 0));
    EXPECT(GOPPA_ERROR_WRONG_PASSPHRASE, goppa_key_decode(&set, &again, GOPPA_SECRET_KEY, BYTES(file), TEXT("no")));
    OK(goppa_key_decode(&set, &again, GOPPA_SECRET_KEY, BYTES(file), TEXT("example")));
    CHECK(holds(again, (buffer){(uint8_t *)BYTES(key)}));
    goppa_bytes_free(file), goppa_bytes_free(again);

    /* An expanded key ends with s, as a raw one does. */
    goppa_status expansion = goppa_expand_for_hardware(set, &file, BYTES(key));
    CHECK(expansion == (strstr(goppa_set_name(set), "mceliece") ? GOPPA_OK : GOPPA_ERROR_UNSUPPORTED));
    CHECK(!file || !memcmp(goppa_bytes_data(file) + goppa_bytes_len(file) - 436,
                           goppa_bytes_data(key) + goppa_bytes_len(key) - 436, 436));
    goppa_bytes_free(file);
    EXPECT(GOPPA_ERROR_SECRET_KEY_LENGTH, goppa_expand_for_hardware(set, &file, goppa_bytes_data(key), 99));

    OK(goppa_public_key(set, ARG(s.public_key), BYTES(key)));
    OK(goppa_key_encode(set, &file, GOPPA_PUBLIC_KEY, "PEM", ARG(s.public_key), NULL, 0));
    OK(goppa_key_decode(&none, &again, GOPPA_PUBLIC_KEY, BYTES(file), NULL, 0));
    CHECK(none == set && holds(again, s.public_key));
    goppa_bytes_free(file), goppa_bytes_free(again), goppa_bytes_free(key);
    free_scene(s), free_buffer(der), free_buffer(ciphertext), free_buffer(shared);
    return NULL;
}

/* Not secure. With a state of zero it fails, and with one of one it writes nothing. */
static int noise(void *context, uint8_t *bytes, size_t len) {
    uint32_t *state = context;
    for (size_t i = 0; *state > 1 && i < len; i++) bytes[i] = (*state = *state * 1664525 + 1013904223) >> 24;
    return *state == 0;
}

static void own_generator(const char *name) {
    scene s = new_scene(find(name, NULL), 1), other = new_scene(s.set, 1);
    OK(goppa_generate_with(s.set, ARG(s.public_key), ARG(s.secret_key), noise, &(uint32_t){7}));
    noise(&(uint32_t){7}, ARG(s.seed));
    OK(goppa_generate_from_seed(s.set, ARG(other.public_key), ARG(other.secret_key), ARG(s.seed)));
    CHECK(same(s.secret_key, other.secret_key));

    goppa_stream *stream;
    OK(goppa_encapsulate_with(s.set, ARG(s.ciphertext), ARG(s.sent), ARG(s.public_key), noise, &(uint32_t){8}));
    OK(goppa_stream_new_with(s.set, &stream, noise, &(uint32_t){8}));
    OK(goppa_stream_absorb(stream, ARG(s.public_key)));
    OK(goppa_stream_finish(stream, ARG(other.ciphertext), ARG(other.sent)));
    goppa_stream_free(stream);
    CHECK(same(s.ciphertext, other.ciphertext) && same(s.sent, other.sent));

    EXPECT(GOPPA_ERROR_NULL, goppa_stream_new_with(s.set, &stream, NULL, NULL));
    for (uint32_t state = 0; state <= 1; state++) {
        EXPECT(GOPPA_ERROR_RANDOM, goppa_encapsulate_with(s.set, ARG(s.ciphertext), ARG(s.sent), ARG(s.public_key), noise, &state));
        EXPECT(GOPPA_ERROR_RANDOM, goppa_generate_with(s.set, ARG(other.public_key), ARG(other.secret_key), noise, &state));
        CHECK(all_are(0, s.sent) && all_are(0, other.secret_key));
    }
    free_scene(s), free_scene(other);
}

int main(int argc, char **argv) {
    CHECK(argc > 1);
    for (int i = 1; i < argc; i++) finish(start_on_small_stack(known_answer, argv[i]));
    own_generator("FrodoKEM-640-AES"), own_generator("mceliece348864f");
    return 0;
}
