/* Encapsulation and decapsulation. OpenSSL keeps the key alive for as long as its context. */

#include "provider.h"

struct context {
    struct key *key;
};

static struct context *context_new(void *provider) { return OPENSSL_zalloc(sizeof(struct context)); }
static struct context *context_copy(struct context *context) { return OPENSSL_memdup(context, sizeof *context); }
static void context_free(struct context *context) { OPENSSL_free(context); }

static int begin_encapsulation(struct context *context, struct key *key, const OSSL_PARAM params[]) {
    context->key = key;
    return key->public || refuse(key->provider, "encapsulation needs a public key");
}

static int begin_decapsulation(struct context *context, struct key *key, const OSSL_PARAM params[]) {
    context->key = key;
    return key->secret || refuse(key->provider, "decapsulation needs a secret key");
}

/* Sets `*len` to the item's length. Before that it gives the room in `buffer`, if there is one. */
static int fits(const struct key *key, goppa_item item, const uint8_t *buffer, size_t *len) {
    size_t needed = goppa_length(key->set, item);
    if (!len) return !buffer || refuse(key->provider, "a buffer needs its length");
    if (buffer && *len < needed) return refuse(key->provider, "a buffer has %zu bytes, and needs %zu", *len, needed);
    *len = needed;
    return 1;
}

static int encapsulate(struct context *context, uint8_t *ciphertext, size_t *ciphertext_len, uint8_t *shared, size_t *shared_len) {
    const struct key *key = context->key;
    if (!fits(key, GOPPA_CIPHERTEXT, ciphertext, ciphertext_len)) return 0;
    if (!fits(key, GOPPA_SHARED_SECRET, ciphertext ? shared : NULL, shared_len)) return 0;
    return !ciphertext || succeeds(key->provider, goppa_encapsulate(key->set, ciphertext, *ciphertext_len,
        shared, goppa_length(key->set, GOPPA_SHARED_SECRET), key->public, goppa_length(key->set, GOPPA_PUBLIC_KEY)));
}

static int decapsulate(struct context *context, uint8_t *shared, size_t *shared_len, const uint8_t *ciphertext, size_t len) {
    const struct key *key = context->key;
    if (!fits(key, GOPPA_SHARED_SECRET, shared, shared_len)) return 0;
    return !shared || succeeds(key->provider, goppa_decapsulate(key->set, shared, *shared_len, ciphertext, len,
        key->secret, goppa_length(key->set, GOPPA_SECRET_KEY)));
}

const OSSL_DISPATCH kem_functions[] = {
    FUNCTION(KEM_NEWCTX, context_new), FUNCTION(KEM_DUPCTX, context_copy), FUNCTION(KEM_FREECTX, context_free),
    FUNCTION(KEM_ENCAPSULATE_INIT, begin_encapsulation), FUNCTION(KEM_ENCAPSULATE, encapsulate),
    FUNCTION(KEM_DECAPSULATE_INIT, begin_decapsulation), FUNCTION(KEM_DECAPSULATE, decapsulate), END};
