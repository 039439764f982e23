/* The core's commands. */

#include "goppa_core.h"

enum { SEED_BYTES = 32, WIDEST_BEAT_BYTES = 32 };

typedef struct {
    uint8_t *bytes;
    size_t rows, row_bytes;
} output;

static uint32_t read_status(const goppa_core *core) {
    return core->read(core->context, GOPPA_CORE_AT_STATUS);
}

static int is_ours(const goppa_core *core) {
    return core->read(core->context, GOPPA_CORE_AT_SIZE) == GOPPA_CORE_SIZE;
}

/* It is read before the core is, so a caller that was held up still gets one more look. */
static uint32_t time_left(const goppa_core *core, uint32_t start) {
    uint32_t elapsed = core->ticks(core->context) - start;
    return elapsed < core->timeout ? core->timeout - elapsed : 0;
}

/* Sleeps, if it can. Returns 0 if no time is left. */
static int keeps_waiting(const goppa_core *core, uint32_t left) {
    if (left && core->sleep) core->sleep(core->context, left);
    return left != 0;
}

/* Waits until the core is idle and none of `also` is set. The rest of a packet that a wipe cut is
 * taken and erased, or the next command would get it. */
static goppa_core_errors settle(const goppa_core *core, uint32_t also) {
    const uint32_t unsettled = GOPPA_CORE_STATUS_BUSY | GOPPA_CORE_STATUS_OUTPUT_CUT | also;
    uint32_t status = read_status(core) & unsettled;
    if (!status) return 0;

    uint8_t rest[WIDEST_BEAT_BYTES];
    uint32_t start = core->ticks(core->context), left;
    do {
        left = time_left(core, start);
        int is_receiving = core->poll(core->context) == GOPPA_CORE_RECEIVING;
        status = read_status(core) & unsettled;
        if (status & GOPPA_CORE_STATUS_OUTPUT_CUT && !is_receiving) {
            core->receive(core->context, rest, 1, sizeof rest);
        }
    } while (status && keeps_waiting(core, left));
    core->stop(core->context);
    goppa_core_fill(rest, 0, sizeof rest);
    return status ? GOPPA_CORE_ERROR_TIMEOUT : 0;
}

/* Takes a running command's packets, and waits for its end. */
static goppa_core_errors collect(const goppa_core *core, const output *next, size_t count) {
    uint32_t start = core->ticks(core->context);
    for (;;) {
        uint32_t left = time_left(core, start);
        goppa_core_transfer transfer = core->poll(core->context);
        uint32_t status = read_status(core);
        int is_idle = !(status & GOPPA_CORE_STATUS_BUSY);

        if (transfer == GOPPA_CORE_TRANSFER_FAILED) return GOPPA_CORE_ERROR_TRANSFER;
        if (is_idle && status & GOPPA_CORE_ERRORS) return status & GOPPA_CORE_ERRORS;
        if (transfer == GOPPA_CORE_NOT_RECEIVING && count > 0) {
            core->receive(core->context, next->bytes, next->rows, next->row_bytes);
            next++, count--;
        } else if (transfer == GOPPA_CORE_NOT_RECEIVING && is_idle) {
            return 0;
        } else if (!keeps_waiting(core, left)) {
            return GOPPA_CORE_ERROR_TIMEOUT;
        }
    }
}

static goppa_core_errors attempt(const goppa_core *core, uint32_t command,
    const uint8_t *input, size_t input_len, const output *outputs, size_t count) {
    if (!is_ours(core)) return GOPPA_CORE_ERROR_WRONG_CORE;
    goppa_core_errors errors = settle(core, 0);
    if (!errors) {
        core->write(core->context, GOPPA_CORE_AT_COMMAND, command);
        /* A command that was accepted cannot end before its packets have moved. */
        uint32_t status = read_status(core);
        if (!(status & GOPPA_CORE_STATUS_BUSY) && status & GOPPA_CORE_ERRORS) return status & GOPPA_CORE_ERRORS;
        if (input) core->send(core->context, input, input_len);
        errors = collect(core, outputs, count);
    }
    if (errors & (GOPPA_CORE_ERROR_TIMEOUT | GOPPA_CORE_ERROR_TRANSFER)) {
        /* A wiped core lets transfers run to their ends, but one that failed has none. */
        int has_failed = errors == GOPPA_CORE_ERROR_TRANSFER;
        if (has_failed) core->stop(core->context);
        core->write(core->context, GOPPA_CORE_AT_COMMAND, GOPPA_CORE_COMMAND_WIPE);
        (void)settle(core, has_failed ? 0 : GOPPA_CORE_STATUS_INPUT_CUT);
    }
    core->stop(core->context);
    return errors;
}

static void erase(const output *outputs, size_t count) {
    for (size_t i = 0; i < count; i++) goppa_core_fill(outputs[i].bytes, 0, outputs[i].rows * outputs[i].row_bytes);
}

static goppa_core_errors run(const goppa_core *core, uint32_t command,
    const uint8_t *input, size_t input_len, const output *outputs, size_t count) {
    goppa_core_errors errors = attempt(core, command, input, input_len, outputs, count);
    if (errors) erase(outputs, count);
    return errors;
}

/* For a `set` that is none, a word that the core refuses. */
static uint32_t flagged(uint32_t command, uint32_t set, uint32_t flag) {
    return set & ~(GOPPA_CORE_FLAG_F | GOPPA_CORE_FLAG_PC) ? 0 : command | (set & flag);
}

/* A wipe or a reset from elsewhere also leaves the core idle and without errors. */
static goppa_core_errors expect_key(const goppa_core *core, goppa_core_errors errors) {
    return errors || read_status(core) & GOPPA_CORE_STATUS_HAS_KEY ? errors : GOPPA_CORE_ERROR_NO_KEY;
}

goppa_core_errors goppa_core_generate(const goppa_core *core, uint32_t set, uint8_t *public_key) {
    const output key = {public_key, GOPPA_CORE_ROWS, GOPPA_CORE_ROW_BYTES};
    const uint32_t command = flagged(GOPPA_CORE_COMMAND_GENERATE, set, GOPPA_CORE_FLAG_F);
    uint8_t seed[SEED_BYTES];
    /* The core refuses this as stuck if `random` writes nothing. */
    goppa_core_fill(seed, 0, sizeof seed);
    goppa_core_errors errors = GOPPA_CORE_ERROR_RANDOM;
    if (core->random(core->context, seed, sizeof seed) == 0) errors = attempt(core, command, seed, sizeof seed, &key, 1);
    goppa_core_fill(seed, 0, sizeof seed);
    errors = expect_key(core, errors);
    if (errors) erase(&key, 1);
    return errors;
}

goppa_core_errors goppa_core_export(const goppa_core *core, uint8_t *secret_key) {
    const output key = {secret_key, 1, GOPPA_CORE_SECRET_KEY_BYTES};
    return run(core, GOPPA_CORE_COMMAND_EXPORT_KEY, NULL, 0, &key, 1);
}

goppa_core_errors goppa_core_lock(const goppa_core *core) {
    if (!is_ours(core)) return GOPPA_CORE_ERROR_WRONG_CORE;
    core->write(core->context, GOPPA_CORE_AT_COMMAND, GOPPA_CORE_COMMAND_LOCK);
    return read_status(core) & GOPPA_CORE_STATUS_LOCKED ? 0 : GOPPA_CORE_ERROR_WRONG_CORE;
}

goppa_core_errors goppa_core_load_expanded(const goppa_core *core, const uint8_t *expanded_key) {
    const size_t len = GOPPA_CORE_EXPANDED_KEY_BYTES;
    return expect_key(core, run(core, GOPPA_CORE_COMMAND_LOAD_KEY, expanded_key, len, NULL, 0));
}

goppa_core_errors goppa_core_load(const goppa_core *core, const uint8_t *secret_key) {
    goppa_core_expansion expansion;
    goppa_core_expand(&expansion, secret_key);
    goppa_core_errors errors = goppa_core_load_expanded(core, expansion.bytes);
    /* By words, since this is a good part of the call's time. */
    for (size_t i = 0; i < sizeof expansion / 4; i++) ((volatile uint32_t *)&expansion)[i] = 0;
    return errors;
}

goppa_core_errors goppa_core_encapsulate(const goppa_core *core, uint32_t set,
    uint8_t *ciphertext, uint8_t *shared, const uint8_t *public_key) {
    const output outputs[] = {
        {ciphertext, 1, GOPPA_CORE_CIPHERTEXT_BYTES(set)},
        {shared, 1, GOPPA_CORE_SHARED_SECRET_BYTES},
    };
    const uint32_t command = flagged(GOPPA_CORE_COMMAND_ENCAPSULATE, set, GOPPA_CORE_FLAG_PC);
    return run(core, command, public_key, GOPPA_CORE_PUBLIC_KEY_BYTES, outputs, 2);
}

goppa_core_errors goppa_core_decapsulate(const goppa_core *core, uint32_t set,
    uint8_t *shared, const uint8_t *ciphertext) {
    const output secret = {shared, 1, GOPPA_CORE_SHARED_SECRET_BYTES};
    const uint32_t command = flagged(GOPPA_CORE_COMMAND_DECAPSULATE, set, GOPPA_CORE_FLAG_PC);
    return run(core, command, ciphertext, GOPPA_CORE_CIPHERTEXT_BYTES(set), &secret, 1);
}

goppa_core_errors goppa_core_wipe(const goppa_core *core) {
    if (!is_ours(core)) return GOPPA_CORE_ERROR_WRONG_CORE;
    core->write(core->context, GOPPA_CORE_AT_COMMAND, GOPPA_CORE_COMMAND_WIPE);
    return settle(core, 0);
}
