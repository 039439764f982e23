/* Key management: making keys, and moving them in and out as raw bytes. */

#include "provider.h"

static size_t len_of(const struct key *key, goppa_item item) { return goppa_length(key->set, item); }

struct key *key_new(struct provider *provider, const goppa_set *set) {
    struct key *key = OPENSSL_zalloc(sizeof *key);
    if (key) key->provider = provider, key->set = set;
    return key;
}

static void clear(struct key *key) {
    OPENSSL_free(key->public);
    OPENSSL_secure_clear_free(key->secret, len_of(key, GOPPA_SECRET_KEY));
    key->public = key->secret = NULL;
}

void key_free(struct key *key) {
    if (key) clear(key);
    OPENSSL_free(key);
}

static int allocate(struct key *key, int has_secret) {
    clear(key);
    key->public = OPENSSL_malloc(len_of(key, GOPPA_PUBLIC_KEY));
    if (has_secret) key->secret = OPENSSL_secure_malloc(len_of(key, GOPPA_SECRET_KEY));
    return (key->public && (key->secret || !has_secret)) || succeeds(key->provider, GOPPA_ERROR_MEMORY);
}

int key_set(struct key *key, goppa_item item, const uint8_t *bytes, size_t len) {
    int is_secret = item == GOPPA_SECRET_KEY;
    struct key next = {.provider = key->provider, .set = key->set};
    goppa_bytes *checked = NULL;
    if (!allocate(&next, is_secret)) return clear(&next), 0;
    goppa_status status = is_secret ? goppa_public_key(key->set, next.public, len_of(key, GOPPA_PUBLIC_KEY), bytes, len)
                                    : goppa_key_encode(key->set, &checked, item, "raw", bytes, len, NULL, 0);
    goppa_bytes_free(checked);
    if (!succeeds(key->provider, status)) return clear(&next), 0;
    memcpy(is_secret ? next.secret : next.public, bytes, len);
    clear(key);
    *key = next;
    return 1;
}

static int has(const struct key *key, int selection) {
    return key && (key->secret || !(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)) &&
           (key->public || !(selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY));
}

/* Keys are checked as they come in. */
static int validate(const struct key *key, int selection, int kind) { return has(key, selection); }

static int match(const struct key *a, const struct key *b, int selection) {
    if (a->set != b->set || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return a->set == b->set;
    return a->public && b->public && memcmp(a->public, b->public, len_of(a, GOPPA_PUBLIC_KEY)) == 0;
}

static struct key *duplicate(const struct key *key, int selection) {
    struct key *copy = key_new(key->provider, key->set);
    int has_secret = key->secret && selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
    if (!copy || !key->public || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return copy;
    if (!allocate(copy, has_secret)) return key_free(copy), NULL;
    memcpy(copy->public, key->public, len_of(key, GOPPA_PUBLIC_KEY));
    if (has_secret) memcpy(copy->secret, key->secret, len_of(key, GOPPA_SECRET_KEY));
    return copy;
}

/* Takes over the key that a decoder has made. */
static struct key *load(struct key **reference, size_t len) {
    if (len != sizeof *reference || !succeeds((*reference)->provider, (*reference)->refusal)) return NULL;
    struct key *key = *reference;
    *reference = NULL;
    return key;
}

static int set_from(struct key *key, goppa_item item, const OSSL_PARAM *param) {
    const void *bytes;
    size_t len;
    return OSSL_PARAM_get_octet_string_ptr(param, &bytes, &len) && key_set(key, item, bytes, len);
}

static int import(struct key *key, int selection, const OSSL_PARAM params[]) {
    const OSSL_PARAM *public = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY);
    const OSSL_PARAM *secret = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY);
    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return 1;
    if (!secret || !(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY))
        return public ? set_from(key, GOPPA_PUBLIC_KEY, public) : refuse(key->provider, "no key was given");
    if (!set_from(key, GOPPA_SECRET_KEY, secret)) return 0;
    size_t len = len_of(key, GOPPA_PUBLIC_KEY);
    if (!public || (public->data_size == len && memcmp(public->data, key->public, len) == 0)) return 1;
    return clear(key), refuse(key->provider, "the two keys are not a pair");
}

static int export(struct key *key, int selection, OSSL_CALLBACK *take, void *argument) {
    OSSL_PARAM params[] = {OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END}, *next = params;
    if (key->public && selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, key->public, len_of(key, GOPPA_PUBLIC_KEY));
    if (key->secret && selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
        *next = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, key->secret, len_of(key, GOPPA_SECRET_KEY));
    return take(params, argument);
}

static const OSSL_PARAM gettable_params[] = {
    OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
    OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
    OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
    OSSL_PARAM_END,
};

static const OSSL_PARAM *gettable(void *provider) { return gettable_params; }
static const OSSL_PARAM *two_keys(int selection) { return gettable_params + 4; }

static int get(struct key *key, OSSL_PARAM params[]) {
    /* For Classic McEliece this is the lowest estimate of 2026, whatever the size. */
    int is_frodo = strstr(goppa_set_name(key->set), "FrodoKEM") != NULL;
    size_t security = is_frodo ? 8 * len_of(key, GOPPA_SHARED_SECRET) : 89;
    size_t numbers[] = {8 * len_of(key, GOPPA_PUBLIC_KEY), security, len_of(key, GOPPA_CIPHERTEXT)};
    for (size_t i = 0; gettable_params[i].key; i++) {
        OSSL_PARAM *param = OSSL_PARAM_locate(params, gettable_params[i].key);
        int is_secret = strcmp(gettable_params[i].key, OSSL_PKEY_PARAM_PRIV_KEY) == 0;
        const uint8_t *bytes = is_secret ? key->secret : key->public;
        size_t len = len_of(key, is_secret ? GOPPA_SECRET_KEY : GOPPA_PUBLIC_KEY);
        if (param && !(i < 3 ? OSSL_PARAM_set_int(param, (int)numbers[i]) : !bytes || OSSL_PARAM_set_octet_string(param, bytes, len)))
            return 0;
    }
    return 1;
}

static const OSSL_PARAM *settable(void *provider) {
    static const OSSL_PARAM all[] = {OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0), OSSL_PARAM_END};
    return all;
}

static int set(struct key *key, const OSSL_PARAM params[]) {
    const OSSL_PARAM *public = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY);
    return !public || set_from(key, GOPPA_PUBLIC_KEY, public);
}

/* A key generation that has been asked for. */
struct order {
    struct provider *provider;
    const goppa_set *set;
    int selection;
};

static struct order *order_new(struct provider *provider, size_t set, int selection) {
    return OPENSSL_memdup((&(struct order){provider, goppa_set_at(set), selection}), sizeof(struct order));
}

static void order_free(struct order *order) { OPENSSL_free(order); }

static struct key *generate(struct order *order, OSSL_CALLBACK *progress, void *argument) {
    struct key *key = key_new(order->provider, order->set);
    if (!key || !(order->selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return key;
    size_t public_len = len_of(key, GOPPA_PUBLIC_KEY), secret_len = len_of(key, GOPPA_SECRET_KEY);
    if (allocate(key, 1) && succeeds(key->provider, goppa_generate(key->set, key->public, public_len, key->secret, secret_len)))
        return key;
    return key_free(key), NULL;
}

#define FOR_SET(number) \
    static struct key *new_##number(struct provider *provider) { return key_new(provider, goppa_set_at(number)); } \
    static struct order *order_##number(struct provider *provider, int selection, const OSSL_PARAM params[]) { \
        return order_new(provider, number, selection); \
    } \
    static const OSSL_DISPATCH functions_##number[] = { \
        FUNCTION(KEYMGMT_NEW, new_##number), FUNCTION(KEYMGMT_FREE, key_free), FUNCTION(KEYMGMT_DUP, duplicate), \
        FUNCTION(KEYMGMT_GEN_INIT, order_##number), FUNCTION(KEYMGMT_GEN, generate), \
        FUNCTION(KEYMGMT_GEN_CLEANUP, order_free), FUNCTION(KEYMGMT_LOAD, load), \
        FUNCTION(KEYMGMT_HAS, has), FUNCTION(KEYMGMT_VALIDATE, validate), FUNCTION(KEYMGMT_MATCH, match), \
        FUNCTION(KEYMGMT_IMPORT, import), FUNCTION(KEYMGMT_IMPORT_TYPES, two_keys), \
        FUNCTION(KEYMGMT_EXPORT, export), FUNCTION(KEYMGMT_EXPORT_TYPES, two_keys), \
        FUNCTION(KEYMGMT_GET_PARAMS, get), FUNCTION(KEYMGMT_GETTABLE_PARAMS, gettable), \
        FUNCTION(KEYMGMT_SET_PARAMS, set), FUNCTION(KEYMGMT_SETTABLE_PARAMS, settable), END};
EACH_SET(FOR_SET)

#define TABLE(number) functions_##number,
const OSSL_DISPATCH *const key_functions[SETS] = {EACH_SET(TABLE)};
