/* Every call on a 128 KiB stack: for the sets named, or for all of them. */

#include "check.h"

/* Past the 64 that the library takes at a time. */
enum { BATCH = 67 };

static void keys(scene s) {
    scene other = new_scene(s.set, 1);
    for (size_t i = 0; i < s.seed.len; i++) s.seed.bytes[i] = (uint8_t)i;
    OK(goppa_generate_from_seed(s.set, ARG(other.public_key), ARG(other.secret_key), ARG(s.seed)));
    OK(goppa_generate(s.set, ARG(s.public_key), ARG(s.secret_key)));
    CHECK(!same(s.public_key, other.public_key));
    OK(goppa_check_secret_key(s.set, ARG(s.secret_key)));
    OK(goppa_public_key(s.set, ARG(other.public_key), ARG(s.secret_key)));
    CHECK(same(s.public_key, other.public_key));
    goppa_wipe(ARG(other.secret_key));
    CHECK(all_are(0, other.secret_key));
    free_scene(other);
}

static void single(scene s, const goppa_prepared *prepared) {
    OK(goppa_encapsulate(s.set, ARG(s.ciphertext), ARG(s.sent), ARG(s.public_key)));
    OK(goppa_decapsulate(s.set, ARG(s.received), ARG(s.ciphertext), ARG(s.secret_key)));
    CHECK(same(s.sent, s.received));

    s.ciphertext.bytes[0] ^= 1;
    OK(goppa_prepared_decapsulate(prepared, ARG(s.received), ARG(s.ciphertext)));
    CHECK(!same(s.sent, s.received));
    OK(goppa_decapsulate(s.set, ARG(s.sent), ARG(s.ciphertext), ARG(s.secret_key)));
    CHECK(same(s.sent, s.received));
}

static void streamed(scene s, const goppa_prepared *prepared) {
    goppa_stream *stream;
    OK(goppa_stream_new(s.set, &stream));
    OK(goppa_stream_absorb(stream, NULL, 0));
    for (size_t done = 0, len = 1; done < s.public_key.len; done += len, len += 37) {
        if (len > s.public_key.len - done) len = s.public_key.len - done;
        OK(goppa_stream_absorb(stream, s.public_key.bytes + done, len));
    }
    OK(goppa_stream_finish(stream, ARG(s.ciphertext), ARG(s.sent)));
    goppa_stream_free(stream);
    OK(goppa_prepared_decapsulate(prepared, ARG(s.received), ARG(s.ciphertext)));
    CHECK(same(s.sent, s.received));
}

static void batch(scene s, const goppa_prepared *prepared) {
    scene many = new_scene(s.set, BATCH);
    OK(goppa_encapsulate_batch(s.set, ARG(many.ciphertext), ARG(many.sent), ARG(s.public_key)));
    OK(goppa_prepared_decapsulate_batch(prepared, ARG(many.received), ARG(many.ciphertext)));
    CHECK(same(many.sent, many.received));
    for (size_t i = 1; i < BATCH; i++)
        CHECK(!same(item(many.sent, 0, BATCH), item(many.sent, i, BATCH)));
    OK(goppa_encapsulate_batch(s.set, NULL, 0, NULL, 0, ARG(s.public_key)));
    OK(goppa_prepared_decapsulate_batch(prepared, NULL, 0, NULL, 0));
    free_scene(many);
}

static void to_a_prepared_key(scene s, const goppa_prepared *prepared) {
    goppa_prepared_public *to = (goppa_prepared_public *)&s;
    EXPECT(GOPPA_ERROR_PUBLIC_KEY_LENGTH, goppa_prepared_public_new(s.set, &to, ARG(s.ciphertext)));
    CHECK(!to);
    EXPECT(GOPPA_ERROR_NULL, goppa_prepared_public_encapsulate_batch(to, ARG(s.ciphertext), ARG(s.sent)));
    OK(goppa_prepared_public_new(s.set, &to, ARG(s.public_key)));
    goppa_wipe(ARG(s.public_key));
    for (size_t count = 1; count <= 3; count += 2) {
        scene some = new_scene(s.set, count);
        OK(goppa_prepared_public_encapsulate_batch(to, ARG(some.ciphertext), ARG(some.sent)));
        OK(goppa_prepared_decapsulate_batch(prepared, ARG(some.received), ARG(some.ciphertext)));
        CHECK(same(some.sent, some.received));
        free_scene(some);
    }
    goppa_prepared_public_free(to);
}

static void *every_call(void *set) {
    scene s = new_scene(set, 1);
    keys(s);

    /* The prepared key must outlive the bytes that it was made from. */
    goppa_prepared *prepared;
    buffer copy = new_buffer(s.secret_key.len);
    memcpy(copy.bytes, ARG(s.secret_key));
    OK(goppa_prepared_new(s.set, &prepared, ARG(copy)));
    goppa_wipe(ARG(copy));
    free_buffer(copy);

    single(s, prepared);
    streamed(s, prepared);
    batch(s, prepared);
    to_a_prepared_key(s, prepared);
    goppa_prepared_free(prepared);
    free_scene(s);
    return NULL;
}

static void run(const goppa_set *set) { finish(start_on_small_stack(every_call, (void *)set)); }

int main(int argc, char **argv) {
    size_t count = 0;
    for (; count + 1 < (size_t)argc; count++) run(find(argv[count + 1], NULL));
    for (const goppa_set *set; argc == 1 && (set = goppa_set_at(count)); count++) {
        CHECK(find(goppa_set_name(set), goppa_set_backend(set)) == set);
        run(set);
    }
    CHECK(count > 0);
    printf("  sets: %zu, back end: %s\n", count, goppa_set_backend(goppa_set_at(0)));
    return 0;
}
