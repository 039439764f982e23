/* The driver on a mock, whose core is busy for two reads of its status after each command. */

#include <assert.h>

#include "goppa_core.h"

static struct mock {
    /* The status once the command has ended, and how long the caller is held up during it. */
    uint32_t size, outcome, delay;
    int fails;
    uint32_t now, command, busy_reads;
} mock;

static uint32_t read(void *context, uint32_t offset) {
    if (offset == GOPPA_CORE_AT_SIZE) return mock.size;
    if (mock.busy_reads == 0) return mock.outcome;
    if (--mock.busy_reads == 0) mock.now += mock.delay;
    return GOPPA_CORE_STATUS_BUSY;
}

static void write(void *context, uint32_t offset, uint32_t value) {
    mock.command = value;
    mock.busy_reads = value ? 2 : 0;
    if (!value) mock.outcome = GOPPA_CORE_ERROR_UNKNOWN_COMMAND;
}

static void send(void *context, const uint8_t *bytes, size_t len) {}

static void receive(void *context, uint8_t *bytes, size_t rows, size_t row_bytes) {
    assert(!mock.fails);
}

static goppa_core_transfer poll(void *context) {
    return mock.fails ? GOPPA_CORE_TRANSFER_FAILED : GOPPA_CORE_NOT_RECEIVING;
}

static void stop(void *context) {
    mock.fails = 0;
}

static uint32_t ticks(void *context) {
    return mock.now++;
}

static int random(void *context, uint8_t *bytes, size_t len) {
    return 1;
}

int main(void) {
    const goppa_core core = {NULL, read, write, send, receive, poll, stop, ticks, 1000, NULL, random};
    static uint8_t key[GOPPA_CORE_PUBLIC_KEY_BYTES], shared[32] = {1};

    mock = (struct mock){.size = 460896};
    assert(goppa_core_load_expanded(&core, key) == GOPPA_CORE_ERROR_WRONG_CORE && mock.command == 0);

    /* Held up past the timeout, while the core finished and the clock wrapped. */
    mock = (struct mock){.size = 348864, .outcome = GOPPA_CORE_STATUS_HAS_KEY, .delay = 5000, .now = UINT32_MAX - 9};
    assert(goppa_core_load_expanded(&core, key) == 0);
    assert(goppa_core_generate(&core, 0, key) == GOPPA_CORE_ERROR_RANDOM);

    /* Wiped from elsewhere. */
    mock = (struct mock){.size = 348864};
    assert(goppa_core_load_expanded(&core, key) == GOPPA_CORE_ERROR_NO_KEY);

    /* A bus error, after which the packet never ends. */
    mock = (struct mock){.size = 348864, .outcome = GOPPA_CORE_STATUS_INPUT_CUT, .fails = 1};
    assert(goppa_core_decapsulate(&core, 0, shared, key) == GOPPA_CORE_ERROR_TRANSFER);
    assert(mock.command == GOPPA_CORE_COMMAND_WIPE && mock.now < core.timeout && shared[0] == 0);

    assert(goppa_core_decapsulate(&core, 1, shared, key) == GOPPA_CORE_ERROR_UNKNOWN_COMMAND);
    return 0;
}
