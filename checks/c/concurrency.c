/* Threads share a set, a public key and a prepared key, and the process forks while they work. */

#include "check.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

enum { THREADS = 4, FORKS = 8, BATCH = 70, SECONDS_TO_HANG = 120 };

static scene keys;
static goppa_prepared *prepared;
static atomic_int stop;
static pthread_barrier_t all_started;

static void exchange_batch(scene s) {
    OK(goppa_encapsulate_batch(s.set, ARG(s.ciphertext), ARG(s.sent), ARG(keys.public_key)));
    OK(goppa_prepared_decapsulate_batch(prepared, ARG(s.received), ARG(s.ciphertext)));
    CHECK(same(s.sent, s.received));
}

static void *keep_exchanging(void *unused) {
    scene s = new_scene(keys.set, BATCH);
    pthread_barrier_wait(&all_started);
    do exchange_batch(s);
    while (!stop);
    free_scene(s);
    return unused;
}

static void fork_and_compare(scene ours, buffer theirs) {
    pid_t child = fork();
    CHECK(child >= 0);
    alarm(SECONDS_TO_HANG);
    exchange_batch(ours);
    if (child == 0) {
        memcpy(theirs.bytes, ARG(ours.ciphertext));
        /* A child has the other threads' memory but not the threads, so it cannot free it all. */
        VALGRIND_CLO_CHANGE("--leak-check=no");
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);

    for (size_t i = 0; i < BATCH; i++) {
        CHECK(!all_are(0, item(theirs, i, BATCH)));
        for (size_t j = 0; j < BATCH; j++)
            CHECK(!same(item(theirs, i, BATCH), item(ours.ciphertext, j, BATCH)));
    }
    memset(theirs.bytes, 0, theirs.len);
}

int main(void) {
    keys = new_scene(find("mceliece348864f", NULL), 1);
    OK(goppa_generate(keys.set, ARG(keys.public_key), ARG(keys.secret_key)));
    OK(goppa_prepared_new(keys.set, &prepared, ARG(keys.secret_key)));
    scene ours = new_scene(keys.set, BATCH);
    size_t len = ours.ciphertext.len;
    buffer theirs = {mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), len};
    CHECK(theirs.bytes != MAP_FAILED);

    /* Any generator or pool that the library kept would now exist. Alone, no other thread could
     * advance such a generator and so hide the repeat. */
    exchange_batch(ours);
    fork_and_compare(ours, theirs);

    pthread_t threads[THREADS];
    CHECK(pthread_barrier_init(&all_started, NULL, THREADS + 1) == 0);
    for (int i = 0; i < THREADS; i++) threads[i] = start_on_small_stack(keep_exchanging, NULL);
    pthread_barrier_wait(&all_started);
    for (int i = 0; i < FORKS; i++) fork_and_compare(ours, theirs);
    stop = 1;
    for (int i = 0; i < THREADS; i++) finish(threads[i]);
    goppa_prepared_free(prepared);
    free_scene(ours);
    free_scene(keys);
    return 0;
}
