/* Two other ways to transpose S (n by l) and to add A S to E (m by l). */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

void plain_transpose(uint16_t *restrict to, const uint16_t *restrict s, size_t n, size_t l) {
    for (size_t k = 0; k < n; k++)
        for (size_t j = 0; j < l; j++) to[j * n + k] = s[k * l + j];
}

/* The order of loops that vectorises best. */
void plain_multiply_add(uint16_t *restrict e, const uint16_t *restrict a,
                        const uint16_t *restrict s, size_t m, size_t n, size_t l) {
    for (size_t i = 0; i < m; i++)
        for (size_t k = 0; k < n; k++)
            for (size_t j = 0; j < l; j++) e[i * l + j] += (unsigned)a[i * n + k] * s[k * l + j];
}

/* The method of Park, Seo, Kim, Park and Kim, from their description: S is transposed in blocks of
   8 by 8 by interleaving, and each entry of E is then a dot product, whose end is scalar. */

typedef uint16_t eight __attribute__((vector_size(16)));
/* With memcpy instead, GCC keeps the block on ARMv7's stack. */
typedef eight stored_eight __attribute__((aligned(2), may_alias));

/* Both sides are at least 8. */
void paper_transpose(uint16_t *restrict to, const uint16_t *restrict s, size_t n, size_t l) {
    const eight first = {0, 8, 1, 9, 2, 10, 3, 11}, last = first + 4;
    for (size_t row = 0; row < n; row += 8) {
        size_t k = row + 8 > n ? n - 8 : row;
        for (size_t column = 0; column < l; column += 8) {
            size_t j = column + 8 > l ? l - 8 : column;
            eight rows[4][8];
            for (size_t i = 0; i < 8; i++) rows[0][i] = *(const stored_eight *)&s[(k + i) * l + j];
            for (size_t step = 0; step < 3; step++)
                for (size_t i = 0; i < 4; i++) {
                    eight upper = rows[step][i], lower = rows[step][i + 4];
                    rows[step + 1][2 * i] = __builtin_shuffle(upper, lower, first);
                    rows[step + 1][2 * i + 1] = __builtin_shuffle(upper, lower, last);
                }
            for (size_t i = 0; i < 8; i++) *(stored_eight *)&to[(j + i) * n + k] = rows[3][i];
        }
    }
}

#ifdef __AVX2__
#define LANES 16
#else
#define LANES 8
#endif
typedef uint16_t vector __attribute__((vector_size(2 * LANES)));

void paper_multiply_add(uint16_t *restrict e, const uint16_t *restrict a,
                        const uint16_t *restrict transposed, size_t m, size_t n, size_t l) {
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < l; j++) {
            const uint16_t *row = &a[i * n], *column = &transposed[j * n];
            vector sums = {0};
            size_t k = 0;
            for (; k + LANES <= n; k += LANES) {
                vector x, y;
                memcpy(&x, &row[k], sizeof x);
                memcpy(&y, &column[k], sizeof y);
                sums += x * y;
            }
            uint16_t sum = e[i * l + j];
            for (size_t lane = 0; lane < LANES; lane++) sum += sums[lane];
            for (; k < n; k++) sum += (unsigned)row[k] * column[k];
            e[i * l + j] = sum;
        }
}
