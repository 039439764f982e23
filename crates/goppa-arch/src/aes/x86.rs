//! The grid with AES-NI, or with VAES on two blocks at once.

use super::fused::{with_avx2, with_vnni};
use super::{Block, Fused, Grid, tabulate};
use crate::{
    Backend, Cpu,
    backend::x86::cpu::{has_aes, has_avx2, has_vaes, has_vnni},
};
use core::arch::x86_64::*;
use core::mem::transmute;

pub(super) fn grid<'a>(
    cpu: Cpu,
    key: Block,
    row_parts: &'a mut [Block],
    column_parts: &'a mut [Block],
) -> Option<Grid<'a>> {
    // With VNNI, a product from the left is quicker on stored pairs of rows.
    let (fused, left): (Fused, Option<Fused>) = match cpu.backend() {
        Backend::Avx512 | Backend::Gfni if has_vnni() => (with_vnni::add_product, None),
        _ => (with_avx2::add_product, Some(with_avx2::add_left_product)),
    };
    (has_avx2() && has_aes()).then(|| Grid {
        // SAFETY: the CPU has AES-NI.
        round_keys: unsafe { tabulate_with_aes(key, row_parts, column_parts) },
        row_parts,
        column_parts,
        finish: if has_vaes() { with_vaes } else { with_aes },
        fused: has_vaes().then_some(fused),
        fused_left: left.filter(|_| has_vaes()),
    })
}

#[inline(always)]
pub(super) fn vector(block: Block) -> __m128i {
    // SAFETY: both types are sixteen plain bytes.
    unsafe { transmute(block) }
}

#[inline(always)]
fn block(vector: __m128i) -> Block {
    // SAFETY: both types are sixteen plain bytes.
    unsafe { transmute(vector) }
}

#[target_feature(enable = "aes")]
fn tabulate_with_aes(key: Block, rows: &mut [Block], columns: &mut [Block]) -> [Block; 11] {
    let zero = _mm_setzero_si128();
    let substitute = |state| block(_mm_aesenclast_si128(vector(state), zero));
    let round = |state| block(_mm_aesenc_si128(vector(state), zero));
    tabulate(key, rows, columns, substitute, round)
}

/// Defines the last eight rounds on eight rows at a time, which hides the instructions' latency.
macro_rules! finish {
    ($name:ident, $features:literal, $vector:ty, $repeat:path, $xor:ident, $round:ident, $last:ident) => {
        /// # Safety
        /// The CPU has the instructions, and `bytes` has room for a block for each row and column.
        #[target_feature(enable = $features)]
        unsafe fn $name(
            keys: &[Block; 11],
            rows: &[Block],
            columns: &[[Block; 2]],
            bytes: &mut [u8],
        ) {
            let width = size_of_val(columns) / size_of::<$vector>();
            let (columns, out) = (
                columns.as_ptr().cast::<$vector>(),
                bytes.as_mut_ptr().cast::<$vector>(),
            );
            for (i, rows) in rows.as_chunks::<8>().0.iter().enumerate() {
                for j in 0..width {
                    // SAFETY: `columns` holds `width` vectors.
                    let column = unsafe { columns.add(j).read_unaligned() };
                    let mut states = [column; 8];
                    for (state, row) in states.iter_mut().zip(crate::reread(rows)) {
                        *state = $xor(*state, $repeat(vector(*row)));
                    }
                    let keys = crate::reread(keys);
                    for key in &keys[3..10] {
                        for state in &mut states {
                            *state = $round(*state, $repeat(vector(*key)));
                        }
                    }
                    for (row, state) in (8 * i..).zip(states) {
                        let done = $last(state, $repeat(vector(keys[10])));
                        // SAFETY: `bytes` holds `width` vectors for each row.
                        unsafe { out.add(row * width + j).write_unaligned(done) };
                    }
                }
            }
        }
    };
}

#[rustfmt::skip]
finish!(
    with_aes, "avx2,aes", __m128i, core::convert::identity,
    _mm_xor_si128, _mm_aesenc_si128, _mm_aesenclast_si128
);
#[rustfmt::skip]
finish!(
    with_vaes, "avx2,vaes", __m256i, _mm256_broadcastsi128_si256,
    _mm256_xor_si256, _mm256_aesenc_epi128, _mm256_aesenclast_epi128
);
