/* answers SET [BACKEND]: turns the files `seed` and `ciphertext` into `public`, `secret` and `shared`. */

#include "check.h"

static void load(const char *name, buffer into) {
    FILE *file = fopen(name, "rb");
    CHECK(file && fread(into.bytes, 1, into.len, file) == into.len && fgetc(file) == EOF);
    fclose(file);
}

static void save(const char *name, buffer from) {
    FILE *file = fopen(name, "wb");
    CHECK(file && fwrite(from.bytes, 1, from.len, file) == from.len && fclose(file) == 0);
}

int main(int argc, char **argv) {
    CHECK(argc == 2 || argc == 3);
    scene s = new_scene(find(argv[1], argv[2]), 1);
    CHECK(!argv[2] || strcmp(goppa_set_backend(s.set), argv[2]) == 0);
    load("seed", s.seed);
    load("ciphertext", s.ciphertext);
    OK(goppa_generate_from_seed(s.set, ARG(s.public_key), ARG(s.secret_key), ARG(s.seed)));
    OK(goppa_decapsulate(s.set, ARG(s.received), ARG(s.ciphertext), ARG(s.secret_key)));
    save("public", s.public_key);
    save("secret", s.secret_key);
    save("shared", s.received);
    return 0;
}
