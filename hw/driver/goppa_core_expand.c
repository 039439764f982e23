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

static uint32_t swap_bits(uint32_t word, uint32_t mask, int level) {
    uint32_t difference = (word ^ word >> (1 << level)) & mask;
    return word ^ difference ^ difference << (1 << level);
}

/* The five layers at either end, which pair elements within a group. Each word is loaded once for all
 * five. `control` is at the outermost, and `step` leads to the next one in. */
static void switch_within(uint32_t planes[][PLANES], const uint8_t *control, int step, uint32_t masks[5]) {
    for (int group = 0; group < GROUPS; group++, control += 2) {
        for (int level = 0; level < 5; level++) {
            uint32_t mask = load16(control + level * step);
            for (int bit = 3; bit >= level; bit--) mask = (mask | mask << (1 << bit)) & LOWER[bit];
            masks[level] = mask;
        }
        const uint32_t a = masks[0], b = masks[1], c = masks[2], d = masks[3], e = masks[4];
        for (uint32_t *word = planes[group]; word < planes[group] + M; word++) {
            if (step > 0) *word = swap_bits(swap_bits(swap_bits(swap_bits(swap_bits(*word, a, 0), b, 1), c, 2), d, 3), e, 4);
            else *word = swap_bits(swap_bits(swap_bits(swap_bits(swap_bits(*word, e, 4), d, 3), c, 2), b, 1), a, 0);
        }
    }
}

/* A layer that pairs whole groups. */
static void switch_between(uint32_t planes[][PLANES], const uint8_t *control, int stride) {
    for (int group = 0; group < GROUPS; group = (group + stride + 1) & ~stride) {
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
        for (int i = 0; i < PLANES; i = (i + stride + 1) & ~stride) {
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
    enum { LAYER_BYTES = 2 * GROUPS, LAST = 2 * M - 2 };
    uint32_t spare[PLANES];
    list_field(expansion->planes);
    switch_within(expansion->planes, control, LAYER_BYTES, spare);
    for (int layer = 5; layer <= LAST - 5; layer++) {
        int level = layer < M ? layer : LAST - layer;
        switch_between(expansion->planes, control + layer * LAYER_BYTES, 1 << (level - 5));
    }
    switch_within(expansion->planes, control + LAST * LAYER_BYTES, -LAYER_BYTES, spare);
    for (int group = 0; 32 * group < N; group++) unslice(expansion->planes[group], spare);
    goppa_core_fill(spare, 0, sizeof spare);

    const uint8_t *rejection = control + GOPPA_CORE_CONTROL_BYTES;
    for (int i = 0; i < 2 * T; i++) expansion->bytes[2 * N + i] = polynomial[i];
    for (int i = 0; i < N / 8; i++) expansion->bytes[2 * N + 2 * T + i] = rejection[i];
}
