/* What the provider's files share. The manual is docs/openssl.md. */

#ifndef PROVIDER_H
#define PROVIDER_H

#include <goppa.h>
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <string.h>

#define FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}
#define END {0, NULL}

/* OpenSSL does not tell a function which algorithm it was fetched for. So each set needs functions of
 * its own, which pass on its number in goppa_set_at. */
enum { SETS = 32 };
#define EACH_SET(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) \
    X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)

/* The kinds of file that are written and read for each set. */
enum { ENCODERS = 5, DECODERS = 2 };

struct provider {
    const OSSL_CORE_HANDLE *handle;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_vset_error_fn *vset_error;
    OSSL_FUNC_BIO_read_ex_fn *read;
    OSSL_FUNC_BIO_write_ex_fn *write;
    char names[SETS][160];
    OSSL_ALGORITHM keys[SETS + 1], kems[SETS + 1], encoders[SETS * ENCODERS + 1], decoders[SETS * DECODERS + 1];
};

/* Raw keys that have been checked. A secret one always has its public one. */
struct key {
    struct provider *provider;
    const goppa_set *set;
    uint8_t *public, *secret;
    /* Why a decoder left it empty. OpenSSL drops a decoder's errors, but reports those of loading. */
    goppa_status refusal;
};

/* Each gives OpenSSL's 1 or 0, and on a failure puts the cause in its queue of errors. */
int refuse(struct provider *provider, const char *format, ...);
int succeeds(struct provider *provider, goppa_status status);

struct key *key_new(struct provider *provider, const goppa_set *set);
void key_free(struct key *key);
/* Checks a raw GOPPA_PUBLIC_KEY or GOPPA_SECRET_KEY, and puts it in place of what `key` holds. */
int key_set(struct key *key, goppa_item item, const uint8_t *bytes, size_t len);

extern const OSSL_DISPATCH *const key_functions[SETS];
extern const OSSL_DISPATCH kem_functions[];
/* These write the rows of one set. */
void list_encoders(OSSL_ALGORITHM rows[ENCODERS], const char *names);
void list_decoders(OSSL_ALGORITHM rows[DECODERS], const char *names, size_t set);

#endif
