//! The grid times eight columns, or eight rows times the grid, without storing the grid.
//!
//! AES rounds and multiplications each have only two of a CPU's four vector ports, and not the same
//! two. So the rounds for the next four vectors alternate with the products of the last four.

use super::{Block, x86::vector};
use crate::Vector;
use crate::backend::x86::Ymm;
use crate::tile::x86::{add_dots_512, totals};
use core::arch::x86_64::*;

/// Defines `add_product` in a module that has its vector type `V` and the operations on it.
macro_rules! add_product {
    ($features:literal) => {
        const WORDS: usize = size_of::<V>() / 2;
        /// The blocks in a group of four vectors.
        const BLOCKS: usize = WORDS / 2;
        /// For each vector of a group, the same entries of the eight columns.
        type Factors = [[[u16; WORDS]; 8]; 4];

        /// `b += grid * s`, for the transpose of `s`. `panel` has room for that with padded rows.
        #[target_feature(enable = $features)]
        pub(in super::super) fn add_product(
            keys: &[Block; 11],
            (rows, columns): (&[Block], &[Block]),
            s_transposed: &[u16],
            b: &mut [u16],
            panel: &mut [u16],
        ) {
            let groups = rows.len().div_ceil(4 * WORDS);
            let columns = &columns.as_chunks::<BLOCKS>().0[..groups];
            let panel: &mut [Factors] =
                bytemuck::cast_slice_mut(&mut panel[..groups * size_of::<Factors>() / 2]);
            bytemuck::fill_zeroes(panel);
            for (j, column) in s_transposed.chunks(rows.len()).enumerate() {
                let (whole, rest) = column.as_chunks();
                let vectors = panel.as_flattened_mut();
                for (vector, entries) in vectors.iter_mut().zip(whole) {
                    vector[j] = *entries;
                }
                if let Some(last) = vectors.get_mut(whole.len()) {
                    last[j][..rest.len()].copy_from_slice(rest);
                }
            }

            let zero = repeat(&[0; 16]);
            let mut ready = finished(keys, start(&rows[0], &columns[0]));
            for (i, b) in b.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let mut sums = [zero; 8];
                for (g, factors) in panel.iter().enumerate() {
                    let next = match columns.get(g + 1) {
                        Some(columns) => (&rows[i], columns),
                        None => (rows.get(i + 1).unwrap_or(&rows[0]), &columns[0]),
                    };
                    add_product!(@step keys, start(next.0, next.1), ready, factors, sums);
                }
                // SAFETY: `b` is sixteen bytes.
                unsafe {
                    let b = b.as_mut_ptr().cast();
                    _mm_storeu_si128(b, _mm_add_epi16(_mm_loadu_si128(b), total(sums)));
                }
            }
        }

        /// A group's states after two rounds.
        #[inline]
        #[target_feature(enable = $features)]
        fn start(row: &Block, columns: &[Block; BLOCKS]) -> [V; 4] {
            // SAFETY: the blocks are four vectors.
            let mut states = unsafe { columns.as_ptr().cast::<[V; 4]>().read_unaligned() };
            let row = repeat(row);
            for state in &mut states {
                *state = xor(*state, row);
            }
            states
        }

        /// The last eight rounds.
        #[inline]
        #[target_feature(enable = $features)]
        fn finished(keys: &[Block; 11], mut states: [V; 4]) -> [V; 4] {
            for state in &mut states {
                for key in &keys[3..10] {
                    *state = round(*state, repeat(key));
                }
                *state = last_round(*state, repeat(&keys[10]));
            }
            states
        }
    };
    // Adds `ready` times `factors` to `sums`, and replaces it with what becomes of the states `next`.
    // A function would not be inlined twice, and its sums would go through memory.
    (@step $keys:ident, $next:expr, $ready:ident, $factors:ident, $sums:ident) => {{
        // SAFETY: the load reads exactly the words.
        let load = |words: &[u16; WORDS]| unsafe { words.as_ptr().cast::<V>().read_unaligned() };
        let (keys, before) = (crate::reread($keys), crate::reread(&$ready));
        let mut states = $next;
        add_product!(@rounds keys before states $factors $sums load, 0 1 2 3 4 5 6 7);
        $ready = states;
    }};
    (@rounds $keys:ident $before:ident $states:ident $factors:ident $sums:ident $load:ident, $($round:literal)*) => {$(
        let (key, entries) = (repeat(&$keys[3 + $round]), $before[$round / 2]);
        for (k, state) in $states.iter_mut().enumerate() {
            // The barriers hold the instructions in this order.
            *state = settled(if $round == 7 { last_round(*state, key) } else { round(*state, key) });
            let j = $round % 2 * 4 + k;
            $sums[j] = settled(multiply_add($sums[j], entries, $load(&$factors[$round / 2][j])));
        }
    )*};
}

/// Sums are 16-bit words.
pub(super) mod with_avx2 {
    use super::{totals as total, *};
    use core::arch::x86_64::{
        __m256i as V, _mm256_aesenc_epi128 as round, _mm256_aesenclast_epi128 as last_round,
        _mm256_xor_si256 as xor,
    };

    add_product!("avx2,vaes");

    /// `b += s * grid`, for eight rows. Here a group is the same sixteen columns of four rows, and
    /// a factor is one entry of `s` in every word. `panel` has room for [`ROWS`] rows of those.
    #[target_feature(enable = "avx2,vaes")]
    pub(in super::super) fn add_left_product(
        keys: &[Block; 11],
        (rows, columns): (&[Block], &[Block]),
        s: &[u16],
        b: &mut [u16],
        panel: &mut [u16],
    ) {
        let side = rows.len();
        let columns = &columns.as_chunks::<2>().0[..side / WORDS];
        let start = |rows: &[Block; 4], column: &[Block; 2]| {
            let mut states: [V; 4] = [bytemuck::cast::<_, Ymm<false>>(*column).0; 4];
            for (state, row) in states.iter_mut().zip(rows) {
                *state = xor(*state, repeat(row));
            }
            states
        };
        for (rows, top) in rows.chunks(ROWS).zip((0..).step_by(ROWS)) {
            let groups = rows.as_chunks::<4>().0;
            let panel: &mut [Factors] =
                bytemuck::cast_slice_mut(&mut panel[..rows.len() * 8 * WORDS]);
            for (k, s) in s.chunks(side).enumerate() {
                for (vectors, &entry) in panel.as_flattened_mut().iter_mut().zip(&s[top..]) {
                    vectors[k] = [entry; WORDS];
                }
            }
            let mut ready = finished(keys, start(&groups[0], &columns[0]));
            for (j, column) in columns.iter().enumerate() {
                let mut sums = [_mm256_setzero_si256(); 8];
                for (g, factors) in panel.iter().enumerate() {
                    let next = match groups.get(g + 1) {
                        Some(rows) => (rows, column),
                        None => (&groups[0], columns.get(j + 1).unwrap_or(column)),
                    };
                    add_product!(@step keys, start(next.0, next.1), ready, factors, sums);
                }
                for (k, sum) in sums.into_iter().enumerate() {
                    let place = b[k * side + j * WORDS..][..WORDS].as_mut_ptr().cast();
                    // SAFETY: the slice is one vector.
                    unsafe {
                        _mm256_storeu_si256(place, _mm256_add_epi16(_mm256_loadu_si256(place), sum))
                    };
                }
            }
        }
    }

    /// Their factors fill half of the first-level cache.
    const ROWS: usize = 64;

    #[inline]
    #[target_feature(enable = "avx2")]
    fn repeat(block: &Block) -> V {
        _mm256_broadcastsi128_si256(vector(*block))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn multiply_add(sums: V, a: V, b: V) -> V {
        _mm256_add_epi16(sums, _mm256_mullo_epi16(a, b))
    }

    #[inline(always)]
    fn settled(vector: V) -> V {
        Ymm::<false>(vector).settle().0
    }
}

/// Sums are 32-bit lanes, of which the low half counts.
pub(super) mod with_vnni {
    use super::*;
    use core::arch::x86_64::{
        __m512i as V, _mm512_aesenc_epi128 as round, _mm512_aesenclast_epi128 as last_round,
        _mm512_xor_si512 as xor,
    };

    add_product!("avx512f,avx512vnni,vaes");

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn repeat(block: &Block) -> V {
        _mm512_broadcast_i32x4(vector(*block))
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512vnni")]
    fn multiply_add(sums: V, a: V, b: V) -> V {
        // SAFETY: the CPU has VNNI.
        unsafe { add_dots_512(sums, a, b) }
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn settled(mut vector: V) -> V {
        // SAFETY: the template is a comment.
        unsafe {
            core::arch::asm!("/* {} */", inout(zmm_reg) vector, options(nomem, nostack, preserves_flags));
        }
        vector
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn total(sums: [V; 8]) -> __m128i {
        let mut words = [_mm256_setzero_si256(); 8];
        for (words, lanes) in words.iter_mut().zip(sums) {
            *words = _mm512_cvtepi32_epi16(lanes);
        }
        totals(words)
    }
}
