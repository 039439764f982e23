//! The grid with AArch64's AES extension.
//!
//! Its `aese` adds a key first and does not mix columns, so it can add a row's part to a column's for
//! nothing.

use super::{Block, Grid, shuffles, tabulate};
use crate::backend::neon::{Quad, has_aes};
use core::arch::aarch64::*;
use core::mem::transmute;

pub(super) fn grid<'a>(
    key: Block,
    row_parts: &'a mut [Block],
    column_parts: &'a mut [Block],
) -> Grid<'a> {
    if !has_aes() {
        return shuffles::grid::<Quad<false>>(key, row_parts, column_parts);
    }
    Grid {
        // SAFETY: the CPU has the extension.
        round_keys: unsafe { tabulate_with_aes(key, row_parts, column_parts) },
        row_parts,
        column_parts,
        finish,
        fused: None,
        fused_left: None,
    }
}

#[inline(always)]
fn vector(block: Block) -> uint8x16_t {
    // SAFETY: both types are sixteen plain bytes.
    unsafe { transmute(block) }
}

#[inline(always)]
fn block(vector: uint8x16_t) -> Block {
    // SAFETY: both types are sixteen plain bytes.
    unsafe { transmute(vector) }
}

#[target_feature(enable = "aes")]
fn tabulate_with_aes(key: Block, rows: &mut [Block], columns: &mut [Block]) -> [Block; 11] {
    let substitute = |state| vaeseq_u8(vector(state), vdupq_n_u8(0));
    let round = |state| block(vaesmcq_u8(substitute(state)));
    tabulate(key, rows, columns, |it| block(substitute(it)), round)
}

/// The last eight rounds, on two blocks of four rows at a time.
#[target_feature(enable = "aes")]
fn finish(keys: &[Block; 11], rows: &[Block], columns: &[[Block; 2]], bytes: &mut [u8]) {
    let (keys, width) = (keys.map(vector), columns.len());
    let out: &mut [[Block; 2]] = bytemuck::cast_slice_mut(bytes);
    let groups = rows.as_chunks::<4>().0.iter();
    for (rows, out) in groups.zip(out.chunks_exact_mut(4 * width)) {
        let rows = rows.map(vector);
        for (j, pair) in columns.iter().enumerate() {
            let mut states = [[rows[0]; 2]; 4];
            for (states, row) in states.iter_mut().zip(rows) {
                *states = [
                    vaeseq_u8(vector(pair[0]), row),
                    vaeseq_u8(vector(pair[1]), row),
                ];
            }
            for &key in &keys[3..10] {
                for state in states.as_flattened_mut() {
                    *state = vaeseq_u8(vaesmcq_u8(*state), key);
                }
            }
            for (i, [left, right]) in states.into_iter().enumerate() {
                // SAFETY: `out` has four rows of `width` pairs.
                let place = unsafe { out.get_unchecked_mut(i * width + j) };
                *place = [
                    block(veorq_u8(left, keys[10])),
                    block(veorq_u8(right, keys[10])),
                ];
            }
        }
    }
}
