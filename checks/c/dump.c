/* Preloaded into a program whose memory `checks/src/bin/scan` searches.
 *
 * Nothing is ever freed, so no later use hides what a block held. Randomness comes from the file
 * `entropy`. At SIGUSR1 or at exit, all writable memory goes to the file `memory`. The kernel has by
 * then put the registers on the signal's own stack, and the dead stack is as the program left it. */

#define _GNU_SOURCE

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Shorter requests seed hash tables, which keep them. */
#define SHORTEST_SEED 32

void free(void *block) { (void)block; }

void *realloc(void *block, size_t len) {
    void *grown = malloc(len);
    size_t old_len = malloc_usable_size(block);
    if (grown && block) memcpy(grown, block, old_len < len ? old_len : len);
    return grown;
}

ssize_t getrandom(void *bytes, size_t len, unsigned flags) {
    if (len < SHORTEST_SEED) return syscall(SYS_getrandom, bytes, len, flags);
    static int file;
    if (!file) file = open("entropy", O_RDONLY);
    return read(file, bytes, len);
}

static void dump(int signal) {
    static char maps[1 << 18];
    int list = open("/proc/self/maps", O_RDONLY);
    int memory = open("memory", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ssize_t len = 0, got;
    while ((got = read(list, maps + len, sizeof maps - 1 - len)) > 0) len += got;
    for (char *line = maps; *line; line = strchr(line, '\n') + 1) {
        unsigned long start = strtoul(line, &line, 16), end = strtoul(line + 1, &line, 16);
        if (line[2] == 'w' && write(memory, (void *)start, end - start) != (ssize_t)(end - start))
            _exit(signal);
    }
    _exit(0);
}

__attribute__((constructor)) static void install(void) {
    static char stack[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = dump, .sa_flags = SA_ONSTACK}, NULL);
}

/* Rust's runtime takes the signal stack away at exit only if it made that stack itself. */
__attribute__((destructor)) static void at_exit(void) { raise(SIGUSR1); }
