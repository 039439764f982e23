//! The grid times eight columns, without storing the grid.
//!
//! AES rounds and multiplications each have only two of a CPU's four vector ports, and not the same
//! two. So the rounds for the next four vectors of a row alternate with the products of the last four.

use super::{Block, GROUP_COLUMNS};
use crate::Vector;
use crate::backend::x86::Ymm;
use crate::tile::x86::totals;
use core::arch::x86_64::*;

type Group = [__m256i; 4];
/// For each vector of a group, the same entries of the eight columns.
type Factors = [[[u16; 16]; 8]; 4];

/// `b += grid * s`, for the transpose of `s`. `panel` has room for that with padded rows.
#[target_feature(enable = "avx2,vaes")]
pub(super) fn add_product(
    keys: &[Block; 11],
    (rows, columns): (&[Block], &[Block]),
    s_transposed: &[u16],
    b: &mut [u16],
    panel: &mut [u16],
) {
    let columns = columns.as_chunks::<{ GROUP_COLUMNS / 8 }>().0;
    let panel: &mut [Factors] =
        bytemuck::cast_slice_mut(&mut panel[..8 * GROUP_COLUMNS * columns.len()]);
    bytemuck::fill_zeroes(panel);
    for (j, column) in s_transposed.chunks(rows.len()).enumerate() {
        for (vector, entries) in panel
            .as_flattened_mut()
            .iter_mut()
            .zip(column.as_chunks().0)
        {
            vector[j] = *entries;
        }
    }

    let zero = _mm256_setzero_si256();
    let mut ready = [zero; 4];
    step(
        keys,
        (&rows[0], &columns[0]),
        &mut ready,
        &panel[0],
        &mut [zero; 8],
    );
    for (i, b) in b.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let mut sums = [zero; 8];
        for (g, factors) in panel.iter().enumerate() {
            let next = match columns.get(g + 1) {
                Some(columns) => (&rows[i], columns),
                None => (rows.get(i + 1).unwrap_or(&rows[0]), &columns[0]),
            };
            step(keys, next, &mut ready, factors, &mut sums);
        }
        // SAFETY: `b` is sixteen bytes.
        unsafe {
            let b = b.as_mut_ptr().cast();
            _mm_storeu_si128(b, _mm_add_epi16(_mm_loadu_si128(b), totals(sums)));
        }
    }
}

/// Adds `ready` times `factors` to `sums`, and replaces it with the group that has those parts.
#[inline]
#[target_feature(enable = "avx2,vaes")]
fn step(
    keys: &[Block; 11],
    (row, columns): (&Block, &[Block; 8]),
    ready: &mut Group,
    factors: &Factors,
    sums: &mut [__m256i; 8],
) {
    // SAFETY: the load reads exactly the block.
    let repeat = |block: &Block| unsafe {
        _mm256_broadcastsi128_si256(_mm_loadu_si128(block.as_ptr().cast()))
    };
    // SAFETY: the load reads exactly the words.
    let load = |words: &[u16; 16]| unsafe { _mm256_loadu_si256(words.as_ptr().cast()) };
    // The barrier holds the instructions in this order.
    let settled = |vector| Ymm::<false>(vector).settle().0;

    let (keys, before) = (crate::reread(keys), crate::reread(ready));
    // SAFETY: eight blocks are four vectors.
    let mut states: Group = unsafe { columns.as_ptr().cast::<Group>().read_unaligned() };
    let row = repeat(row);
    for state in &mut states {
        *state = _mm256_xor_si256(*state, row);
    }
    macro_rules! rounds {
        ($($round:literal)*) => {$(
            let (key, entries) = (repeat(&keys[3 + $round]), before[$round / 2]);
            for (k, state) in states.iter_mut().enumerate() {
                *state = settled(match $round {
                    7 => _mm256_aesenclast_epi128(*state, key),
                    _ => _mm256_aesenc_epi128(*state, key),
                });
                let j = $round % 2 * 4 + k;
                let product = _mm256_mullo_epi16(entries, load(&factors[$round / 2][j]));
                sums[j] = settled(_mm256_add_epi16(sums[j], product));
            }
        )*};
    }
    rounds!(0 1 2 3 4 5 6 7);
    *ready = states;
}
