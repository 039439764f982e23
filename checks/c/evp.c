/* A program that knows only OpenSSL makes a key exchange with each algorithm that it is told. */

#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (ERR_print_errors_fp(stderr), fprintf(stderr, "line %d failed\n", __LINE__), exit(1)))

static unsigned char raw[2 << 20], ciphertext[1 << 16], sent[64], received[64];

static void exchange(const char *name) {
    EVP_PKEY *pair = NULL;
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, name, NULL);
    CHECK(maker && EVP_PKEY_keygen_init(maker) == 1 && EVP_PKEY_generate(maker, &pair) == 1);
    size_t len = sizeof raw, sent_len, received_len = sizeof received;
    CHECK(EVP_PKEY_get_raw_public_key(pair, raw, &len) == 1);
    CHECK(!EVP_PKEY_new_raw_public_key_ex(NULL, name, NULL, raw, len - 1));
    EVP_PKEY *public = EVP_PKEY_new_raw_public_key_ex(NULL, name, NULL, raw, len), *copy = EVP_PKEY_dup(pair);
    CHECK(EVP_PKEY_set1_encoded_public_key(copy, raw, 3) != 1);
    CHECK(public && EVP_PKEY_eq(public, copy) == 1);

    /* With no hint of its algorithm, DER meets the decoders of other sets first. */
    unsigned char *der = NULL;
    int der_len = i2d_PrivateKey(pair, &der);
    EVP_PKEY *back = NULL;
    OSSL_DECODER_CTX *decoder = OSSL_DECODER_CTX_new_for_pkey(&back, "DER", "PrivateKeyInfo", NULL, 0, NULL, NULL);
    if (der_len > 0) {
        CHECK(OSSL_DECODER_from_data(decoder, &(const unsigned char *){der}, &(size_t){der_len}) == 1);
        CHECK(EVP_PKEY_eq(back, pair) == 1);
    }
    CHECK(der_len > 0 || strstr(name, "640"));
    OSSL_DECODER_CTX_free(decoder), EVP_PKEY_free(back), OPENSSL_free(der);

    EVP_PKEY_CTX *sender = EVP_PKEY_CTX_new_from_pkey(NULL, public, NULL);
    CHECK(EVP_PKEY_decapsulate_init(sender, NULL) != 1);
    CHECK(EVP_PKEY_encapsulate_init(sender, NULL) == 1 && EVP_PKEY_encapsulate(sender, NULL, &len, NULL, &sent_len) == 1);
    CHECK(EVP_PKEY_encapsulate(sender, ciphertext, &(size_t){len - 1}, sent, &sent_len) != 1);
    CHECK(EVP_PKEY_encapsulate(sender, ciphertext, &len, sent, &sent_len) == 1);
    EVP_PKEY_CTX *receiver = EVP_PKEY_CTX_new_from_pkey(NULL, copy, NULL);
    CHECK(EVP_PKEY_decapsulate_init(receiver, NULL) == 1);
    CHECK(EVP_PKEY_decapsulate(receiver, received, &received_len, ciphertext, len) == 1);
    CHECK(received_len == sent_len && sent_len >= 16 && memcmp(sent, received, sent_len) == 0);
    ERR_clear_error();
    EVP_PKEY_CTX_free(maker), EVP_PKEY_CTX_free(sender), EVP_PKEY_CTX_free(receiver);
    EVP_PKEY_free(pair), EVP_PKEY_free(public), EVP_PKEY_free(copy);
}

int main(int argc, char **argv) {
    CHECK(argc > 1);
    for (int i = 1; i < argc; i++) exchange(argv[i]);
    return 0;
}
