/* The provider's entry, its list of algorithms and its errors. */

#include "provider.h"

#include <stdio.h>

int refuse(struct provider *provider, const char *format, ...) {
    va_list values;
    va_start(values, format);
    provider->new_error(provider->handle);
    provider->vset_error(provider->handle, 1, format, values);
    va_end(values);
    return 0;
}

int succeeds(struct provider *provider, goppa_status status) {
    return status == GOPPA_OK || refuse(provider, "%s", goppa_status_message(status));
}

static const OSSL_ITEM *reasons(void *provider) {
    static const OSSL_ITEM all[] = {{1, "refused by Goppa"}, {0, NULL}};
    return all;
}

static const OSSL_ALGORITHM *query(struct provider *provider, int operation, int *no_store) {
    *no_store = 0;
    switch (operation) {
    case OSSL_OP_KEYMGMT: return provider->keys;
    case OSSL_OP_KEM: return provider->kems;
    case OSSL_OP_ENCODER: return provider->encoders;
    case OSSL_OP_DECODER: return provider->decoders;
    default: return NULL;
    }
}

static const OSSL_PARAM *gettable(void *provider) {
    static const OSSL_PARAM all[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0), OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL), OSSL_PARAM_END};
    return all;
}

static int get(void *provider, OSSL_PARAM params[]) {
    OSSL_PARAM *name = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_NAME);
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
    return (!name || OSSL_PARAM_set_utf8_ptr(name, "Goppa")) && (!status || OSSL_PARAM_set_int(status, 1));
}

static void teardown(void *provider) { OPENSSL_free(provider); }

/* OpenSSL picks a file's decoder by its OID, so those are names of the set too. */
static int list_algorithms(struct provider *provider) {
    if (!goppa_set_at(SETS - 1) || goppa_set_at(SETS)) return 0;
    for (size_t i = 0; i < SETS; i++) {
        goppa_bytes *oids;
        if (goppa_set_oids(goppa_set_at(i), &oids) != GOPPA_OK) return 0;
        char *names = provider->names[i];
        int len = (int)goppa_bytes_len(oids);
        snprintf(names, sizeof provider->names[i], "%s%s%.*s", goppa_set_name(goppa_set_at(i)), len ? ":" : "", len,
                 len ? (const char *)goppa_bytes_data(oids) : "");
        goppa_bytes_free(oids);
        provider->keys[i] = (OSSL_ALGORITHM){names, "provider=goppa", key_functions[i], NULL};
        provider->kems[i] = (OSSL_ALGORITHM){names, "provider=goppa", kem_functions, NULL};
        list_encoders(&provider->encoders[i * ENCODERS], names);
        list_decoders(&provider->decoders[i * DECODERS], names, i);
    }
    return 1;
}

__attribute__((visibility("default")))
int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in, const OSSL_DISPATCH **out, void **context) {
    static const OSSL_DISPATCH functions[] = {
        FUNCTION(PROVIDER_QUERY_OPERATION, query), FUNCTION(PROVIDER_GET_REASON_STRINGS, reasons),
        FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable), FUNCTION(PROVIDER_GET_PARAMS, get),
        FUNCTION(PROVIDER_TEARDOWN, teardown), END};
    struct provider *provider = OPENSSL_zalloc(sizeof *provider);
    if (!provider || !list_algorithms(provider)) return teardown(provider), 0;
    provider->handle = handle;
    for (; in->function_id; in++) {
        switch (in->function_id) {
        case OSSL_FUNC_CORE_NEW_ERROR: provider->new_error = OSSL_FUNC_core_new_error(in); break;
        case OSSL_FUNC_CORE_VSET_ERROR: provider->vset_error = OSSL_FUNC_core_vset_error(in); break;
        case OSSL_FUNC_BIO_READ_EX: provider->read = OSSL_FUNC_BIO_read_ex(in); break;
        case OSSL_FUNC_BIO_WRITE_EX: provider->write = OSSL_FUNC_BIO_write_ex(in); break;
        }
    }
    *out = functions, *context = provider;
    return 1;
}
