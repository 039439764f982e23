/* What the C libraries' test programs share. Each exits with 0, or names the line that failed. */

#define _DEFAULT_SOURCE

#include <goppa.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define EXPECT(status, call) expect(status, call, __FILE__, __LINE__)
#define OK(call) EXPECT(GOPPA_OK, call)

/* A buffer as the two arguments that the library takes. */
#define ARG(buffer) (buffer).bytes, (buffer).len

typedef struct {
    uint8_t *bytes;
    size_t len;
} buffer;

/* Room for a key pair and `count` encapsulations. */
typedef struct {
    const goppa_set *set;
    buffer public_key, secret_key, seed, ciphertext, sent, received;
} scene;

static inline void fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: %s\n", file, line, what);
    exit(1);
}

static inline void expect(goppa_status wanted, goppa_status status, const char *file, int line) {
    if (status != wanted) fail(file, line, goppa_status_message(status));
}

/* Each starts at an odd address, ends where its allocation does, and holds junk. */
static inline buffer new_buffer(size_t len) {
    uint8_t *bytes = malloc(len + 1);
    CHECK(bytes);
    memset(bytes, 0xA5, len + 1);
    return (buffer){bytes + 1, len};
}

static inline void free_buffer(buffer old) { free(old.bytes - 1); }

static inline int same(buffer a, buffer b) {
    return a.len == b.len && memcmp(a.bytes, b.bytes, a.len) == 0;
}

static inline int all_are(uint8_t value, buffer b) {
    for (size_t i = 0; i < b.len; i++)
        if (b.bytes[i] != value) return 0;
    return 1;
}

/* One of the `count` items in a batch. */
static inline buffer item(buffer batch, size_t index, size_t count) {
    return (buffer){batch.bytes + batch.len / count * index, batch.len / count};
}

static inline const goppa_set *find(const char *name, const char *backend) {
    const goppa_set *set;
    OK(goppa_set_find(&set, name, backend));
    return set;
}

static inline scene new_scene(const goppa_set *set, size_t count) {
    return (scene){
        .set = set,
        .public_key = new_buffer(goppa_length(set, GOPPA_PUBLIC_KEY)),
        .secret_key = new_buffer(goppa_length(set, GOPPA_SECRET_KEY)),
        .seed = new_buffer(goppa_length(set, GOPPA_SEED)),
        .ciphertext = new_buffer(count * goppa_length(set, GOPPA_CIPHERTEXT)),
        .sent = new_buffer(count * goppa_length(set, GOPPA_SHARED_SECRET)),
        .received = new_buffer(count * goppa_length(set, GOPPA_SHARED_SECRET)),
    };
}

static inline void free_scene(scene s) {
    buffer all[] = {s.public_key, s.secret_key, s.seed, s.ciphertext, s.sent, s.received};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) free_buffer(all[i]);
}

/* The wide guard keeps a large frame from jumping over it into other memory. */
static inline pthread_t start_on_small_stack(void *(*work)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstacksize(&attributes, 128 << 10) == 0);
#ifndef _WIN32
    CHECK(pthread_attr_setguardsize(&attributes, 4 << 20) == 0);
#endif
    CHECK(pthread_create(&thread, &attributes, work, argument) == 0);
    CHECK(pthread_attr_destroy(&attributes) == 0);
    return thread;
}

static inline void finish(pthread_t thread) { CHECK(pthread_join(thread, NULL) == 0); }
