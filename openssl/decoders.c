/* Reading keys from DER. OpenSSL's default provider takes off PEM and any encryption first. */

#include "provider.h"

#include <openssl/core_object.h>

/* More than any key's DER. */
enum { ROOM = 2 << 20 };

/* A decoder's context is an empty key of its set. It returns 1 without a key for a file that is not
 * its own, so that the next decoder gets a turn. */
static int decode(const struct key *blank, OSSL_CORE_BIO *in, goppa_item item, OSSL_CALLBACK *take, void *argument) {
    uint8_t *file = OPENSSL_malloc(ROOM);
    if (!file) return 0;
    size_t len = 0;
    for (size_t more; len < ROOM && blank->provider->read(in, file + len, ROOM - len, &more) && more;) len += more;
    const goppa_set *set = NULL;
    goppa_bytes *raw = NULL;
    /* Other bytes of a raw key's length must not pass for one, so the set is given only to DER. */
    goppa_status status = GOPPA_ERROR_KEY_FILE;
    if (len != goppa_length(blank->set, item) && len && file[0] == 0x30) {
        set = blank->set;
        status = goppa_key_decode(&set, &raw, item, file, len, NULL, 0);
    }
    OPENSSL_clear_free(file, len);
    int is_damaged = status == GOPPA_ERROR_INVALID_SECRET_KEY || status == GOPPA_ERROR_INVALID_PUBLIC_KEY ||
                     status == GOPPA_ERROR_WRONG_SET;
    if (status != GOPPA_OK && !is_damaged) return 1;

    int type = OSSL_OBJECT_PKEY;
    struct key *key = key_new(blank->provider, blank->set);
    if (key) key->refusal = status;
    OSSL_PARAM params[] = {
        OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &type),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, (char *)goppa_set_name(blank->set), 0),
        OSSL_PARAM_construct_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &key, sizeof key),
        OSSL_PARAM_END,
    };
    int is_done = key && (is_damaged || key_set(key, item, goppa_bytes_data(raw), goppa_bytes_len(raw))) &&
                  take(params, argument);
    goppa_bytes_free(raw);
    key_free(key);
    return is_done;
}

#define KIND(name, item, part) \
    static int decode_##name(const struct key *blank, OSSL_CORE_BIO *in, int selection, OSSL_CALLBACK *take, \
                             void *argument, OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) { \
        return decode(blank, in, item, take, argument); \
    } \
    static int gives_##name(void *provider, int selection) { return !selection || selection & part; }
KIND(secret, GOPPA_SECRET_KEY, OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
KIND(public, GOPPA_PUBLIC_KEY, OSSL_KEYMGMT_SELECT_PUBLIC_KEY)

#define DECODER(name, number) \
    {FUNCTION(DECODER_NEWCTX, new_##number), FUNCTION(DECODER_FREECTX, key_free), \
     FUNCTION(DECODER_DOES_SELECTION, gives_##name), FUNCTION(DECODER_DECODE, decode_##name), END}
#define NEW(number) \
    static struct key *new_##number(struct provider *provider) { return key_new(provider, goppa_set_at(number)); }
#define BOTH(number) {DECODER(secret, number), DECODER(public, number)},
EACH_SET(NEW)
static const OSSL_DISPATCH functions[SETS][DECODERS][5] = {EACH_SET(BOTH)};

void list_decoders(OSSL_ALGORITHM rows[DECODERS], const char *names, size_t set) {
    rows[0] = (OSSL_ALGORITHM){names, "provider=goppa,input=der,structure=PrivateKeyInfo", functions[set][0], NULL};
    rows[1] = (OSSL_ALGORITHM){names, "provider=goppa,input=der,structure=SubjectPublicKeyInfo", functions[set][1], NULL};
}
