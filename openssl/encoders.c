/* Writing keys: PKCS#8 and SubjectPublicKeyInfo as PEM or DER, and a description. */

#include "provider.h"

#include <openssl/evp.h>
#include <stdio.h>

struct encoder {
    struct provider *provider;
    /* Whether a cipher was asked for, and whether it is the one that Goppa writes. */
    int encrypts, is_aes_256_cbc;
};

static struct encoder *encoder_new(struct provider *provider) {
    return OPENSSL_memdup((&(struct encoder){provider, 0, 0}), sizeof(struct encoder));
}

static void encoder_free(struct encoder *encoder) { OPENSSL_free(encoder); }

static const OSSL_PARAM *settable(void *provider) {
    static const OSSL_PARAM all[] = {OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_CIPHER, NULL, 0), OSSL_PARAM_END};
    return all;
}

static int set(struct encoder *encoder, const OSSL_PARAM params[]) {
    const OSSL_PARAM *cipher = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_CIPHER);
    const char *name = NULL;
    if (!cipher) return 1;
    if (cipher->data && !OSSL_PARAM_get_utf8_string_ptr(cipher, &name)) return 0;
    encoder->encrypts = name != NULL;
    encoder->is_aes_256_cbc = name && EVP_get_cipherbyname(name) == EVP_aes_256_cbc();
    return 1;
}

static int put(struct provider *provider, OSSL_CORE_BIO *out, const void *bytes, size_t len) {
    size_t written;
    return provider->write(out, bytes, len, &written) && written == len;
}

static int encode(struct encoder *encoder, OSSL_CORE_BIO *out, const struct key *key, goppa_item item, const char *format,
                  OSSL_PASSPHRASE_CALLBACK *ask, void *argument) {
    int is_secret = item == GOPPA_SECRET_KEY, encrypts = is_secret && encoder->encrypts;
    const uint8_t *raw = !key ? NULL : is_secret ? key->secret : key->public;
    if (!raw) return refuse(encoder->provider, "there is no such key to write");
    if (encrypts && !encoder->is_aes_256_cbc) return refuse(encoder->provider, "keys are encrypted only with AES-256-CBC");
    char passphrase[1024];
    size_t len = 0;
    goppa_bytes *file = NULL;
    int is_done = (!encrypts || ask(passphrase, sizeof passphrase, &len, NULL, argument)) &&
        succeeds(encoder->provider, goppa_key_encode(key->set, &file, item, format, raw, goppa_length(key->set, item),
                                                     encrypts ? (const uint8_t *)passphrase : NULL, len)) &&
        put(encoder->provider, out, goppa_bytes_data(file), goppa_bytes_len(file));
    goppa_wipe(passphrase, sizeof passphrase);
    goppa_bytes_free(file);
    return is_done;
}

/* A secret is never printed. */
static int describe(struct encoder *encoder, OSSL_CORE_BIO *out, const struct key *key, const OSSL_PARAM abstract[],
                    int selection, OSSL_PASSPHRASE_CALLBACK *ask, void *argument) {
    if (!key) return 0;
    char line[100];
    int is_secret = key->secret && selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
    int len = snprintf(line, sizeof line, "%s %s key, %zu bytes\n", goppa_set_name(key->set), is_secret ? "secret" : "public",
                       goppa_length(key->set, is_secret ? GOPPA_SECRET_KEY : GOPPA_PUBLIC_KEY));
    return put(encoder->provider, out, line, (size_t)len);
}

static int takes_secret(void *provider, int selection) { return !selection || selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY; }

static int takes_public(void *provider, int selection) {
    return !selection || (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}

#define ENCODER(name, item, format, takes) \
    static int encode_##name(struct encoder *encoder, OSSL_CORE_BIO *out, const struct key *key, const OSSL_PARAM abstract[], \
                             int selection, OSSL_PASSPHRASE_CALLBACK *ask, void *argument) { \
        return encode(encoder, out, key, item, format, ask, argument); \
    } \
    static const OSSL_DISPATCH name[] = { \
        FUNCTION(ENCODER_NEWCTX, encoder_new), FUNCTION(ENCODER_FREECTX, encoder_free), \
        FUNCTION(ENCODER_SET_CTX_PARAMS, set), FUNCTION(ENCODER_SETTABLE_CTX_PARAMS, settable), \
        FUNCTION(ENCODER_DOES_SELECTION, takes), FUNCTION(ENCODER_ENCODE, encode_##name), END};
ENCODER(secret_pem, GOPPA_SECRET_KEY, "pem", takes_secret)
ENCODER(secret_der, GOPPA_SECRET_KEY, "der", takes_secret)
ENCODER(public_pem, GOPPA_PUBLIC_KEY, "pem", takes_public)
ENCODER(public_der, GOPPA_PUBLIC_KEY, "der", takes_public)

static const OSSL_DISPATCH text[] = {
    FUNCTION(ENCODER_NEWCTX, encoder_new), FUNCTION(ENCODER_FREECTX, encoder_free), FUNCTION(ENCODER_ENCODE, describe), END};

void list_encoders(OSSL_ALGORITHM rows[ENCODERS], const char *names) {
    rows[0] = (OSSL_ALGORITHM){names, "provider=goppa,output=pem,structure=PrivateKeyInfo", secret_pem, NULL};
    rows[1] = (OSSL_ALGORITHM){names, "provider=goppa,output=der,structure=PrivateKeyInfo", secret_der, NULL};
    rows[2] = (OSSL_ALGORITHM){names, "provider=goppa,output=pem,structure=SubjectPublicKeyInfo", public_pem, NULL};
    rows[3] = (OSSL_ALGORITHM){names, "provider=goppa,output=der,structure=SubjectPublicKeyInfo", public_der, NULL};
    rows[4] = (OSSL_ALGORITHM){names, "provider=goppa,output=text", text, NULL};
}
