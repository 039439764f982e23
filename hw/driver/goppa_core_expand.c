/* From a raw secret key to the form that the core loads.
 *
 * The control bits permute the field. Its elements are bitsliced in groups of 32, with bit p of each
 * in plane p, so a switch is a mask: no branch or address depends on the key. */

#include "goppa_core.h"

enum { M = GOPPA_CORE_M, N = GOPPA_CORE_N, T = GOPPA_CORE_T, GROUPS = (1 << M) / 32, PLANES = 16 };

/* LOWER[b] has the places in a word whose own bit b is 0. */
static const uint32_t LOWER[5] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};

static uint32_t load16(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

/* Element i is i with its bits reversed. */
static void list_field(uint32_t planes[][PLANES]) {
    for (uint32_t group = 0; group < GROUPS; group++) {
        for (int bit = 0; bit < 5; bit++) planes[group][M - 1 - bit] = ~LOWER[bit];
        for (int bit = 5; bit < M; bit++) planes[group][M - 1 - bit] = -(group >> (bit - 5) & 1);
        for (int plane = M; plane < PLANES; plane++) planes[group][plane] = 0;
    }
}

/* A layer that pairs elements 2^level apart, within each group. */
static void switch_within(uint32_t planes[][PLANES], const uint8_t *control, int level) {
    const int stride = 1 << level;
    for (int group = 0; group < GROUPS; group++, control += 2) {
        uint32_t mask = load16(control);
        for (int bit = 3; bit >= level; bit--) mask = (mask | mask << (1 << bit)) & LOWER[bit];
        for (int plane = 0; plane < M; plane++) {
            uint32_t word = planes[group][plane], difference = (word ^ word >> stride) & mask;
            planes[group][plane] = word ^ difference ^ difference << stride;
        }
    }
}

/* A layer that pairs whole groups. */
static void switch_between(uint32_t planes[][PLANES], const uint8_t *control, int stride) {
    for (int group = 0; group < GROUPS; group++) {
        if (group & stride) continue;
        uint32_t mask = load16(control) | load16(control + 2) << 16;
        control += 4;
        for (int plane = 0; plane < M; plane++) {
            uint32_t lower = planes[group][plane], upper = planes[group + stride][plane];
            uint32_t difference = (lower ^ upper) & mask;
            planes[group][plane] = lower ^ difference;
            planes[group + stride][plane] = upper ^ difference;
        }
    }
}

/* Turns a group's planes into its elements, as little-endian bytes in the same place. */
static void unslice(uint32_t group[PLANES], uint32_t spare[PLANES]) {
    for (int bit = 3; bit >= 0; bit--) {
        const int stride = 1 << bit;
        const uint32_t *from = bit == 3 ? group : spare;
        for (int i = 0; i < PLANES; i++) {
            if (i & stride) continue;
            uint32_t difference = (from[i] >> stride ^ from[i + stride]) & LOWER[bit];
            spare[i] = from[i] ^ difference << stride;
            spare[i + stride] = from[i + stride] ^ difference;
        }
    }
    /* Word i now has element i, and above it element i + 16. */
    uint8_t *bytes = (uint8_t *)group;
    for (int i = 0; i < PLANES; i++, bytes += 2) {
        uint32_t pair = spare[i];
        bytes[0] = (uint8_t)pair;
        bytes[1] = (uint8_t)(pair >> 8);
        bytes[32] = (uint8_t)(pair >> 16);
        bytes[33] = (uint8_t)(pair >> 24);
    }
}

void goppa_core_expand(goppa_core_expansion *expansion, const uint8_t *secret_key) {
    const uint8_t *polynomial = secret_key + 40, *control = polynomial + 2 * T;
    list_field(expansion->planes);
    for (int layer = 0; layer < 2 * M - 1; layer++, control += 2 * GROUPS) {
        int level = layer < M ? layer : 2 * M - 2 - layer;
        if (level < 5) switch_within(expansion->planes, control, level);
        else switch_between(expansion->planes, control, 1 << (level - 5));
    }

    uint32_t spare[PLANES];
    for (int group = 0; 32 * group < N; group++) unslice(expansion->planes[group], spare);
    goppa_core_fill(spare, 0, sizeof spare);

    const uint8_t *rejection = control;
    for (int i = 0; i < 2 * T; i++) expansion->bytes[2 * N + i] = polynomial[i];
    for (int i = 0; i < N / 8; i++) expansion->bytes[2 * N + 2 * T + i] = rejection[i];
}
