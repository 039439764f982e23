//! Where the Cortex-M4's assembly takes the place of generic kernels. `V` is always `Word` here.

use crate::field::multiplier::Multiplier;
use crate::field::sliced::Sliced;
use crate::matrix::product::{Picked, Product};
use crate::matrix::{PANEL, ROW_MULTIPLE};
use crate::params::MAX_T;
use bytemuck::{cast_mut, cast_ref, cast_slice, cast_slice_mut};
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, Word, cortex_m4 as assembly};

#[inline(always)]
pub fn add_scaled<V: Vector, const M: usize>(
    sum: &mut Sliced<V, M>,
    a: &Sliced<V, M>,
    multiplier: &Multiplier<V>,
) {
    assembly::add_scaled::<M>(cast_mut(sum), cast_ref(a), cast_ref(multiplier));
}

#[inline(always)]
pub fn butterfly<V: Vector, const M: usize, const TRANSPOSED: bool>(
    low: &mut Sliced<V, M>,
    high: &mut Sliced<V, M>,
    points: &Multiplier<V>,
) {
    let (sum, operand) = if TRANSPOSED { (high, low) } else { (low, high) };
    assembly::butterfly::<M, TRANSPOSED>(cast_mut(sum), cast_mut(operand), cast_ref(points));
}

/// The dot products with `tail` of the whole triples of rows that begin `piece`, up to 24 rows, and
/// their number.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters)]
pub fn leading_parities<V>(piece: &[u8], tail: &[u8]) -> (u32, usize) {
    match (piece.len() / (3 * tail.len())).min(8) {
        0 => (0, 0),
        triples => (assembly::parities(piece, tail, triples), 3 * triples),
    }
}

#[inline(always)]
pub fn set_bits<V: Vector>(positions: &[V], error: &mut [V]) {
    let (tiles, rest) = cast_slice_mut::<V, Word>(error).as_chunks_mut();
    for (number, tile) in tiles.iter_mut().enumerate() {
        assembly::set_bits(tile, cast_slice(positions), number);
    }
    if !rest.is_empty() {
        let mut tile = [Word::zero(); 8];
        assembly::set_bits(&mut tile, cast_slice(positions), tiles.len());
        rest.copy_from_slice(&tile[..rest.len()]);
    }
}

/// Bits act as factors of 0 and 1 in the single-cycle multiplier.
pub struct ByMultiplies;

impl<V: Vector> Product<V> for ByMultiplies {
    fn add_rows(picked: &mut [Picked], strips: &[V], rows: &[u16; PANEL], first_row: usize) {
        let strips: &[Word] = cast_slice(strips);
        let (height, first) = (strips.len() / picked.len(), first_row / ROW_MULTIPLE);
        let mut selectors = [0; 13 * MAX_T / ROW_MULTIPLE];
        let selectors = &mut selectors[first..height / 8];
        for (quad, rows) in rows.as_chunks::<4>().0.iter().enumerate() {
            let rows = rows.map(u32::from);
            for (selector, run) in selectors.iter_mut().zip(first as u32..) {
                *selector = 0;
                unroll!(4, |i| {
                    let bit = 1 << (8 * i) << (rows[i] / 4 % 8);
                    *selector |= bit & Mask::equal(rows[i] / 32, run).bits();
                });
            }
            for (pair, strips) in picked
                .as_chunks_mut::<2>()
                .0
                .iter_mut()
                .zip(strips.chunks(2 * height))
            {
                let words = assembly::fetch_words(
                    &strips[8 * first..],
                    &strips[height + 8 * first..],
                    selectors,
                );
                unroll!(2, |side| {
                    unroll!(4, |i| {
                        pair[side][4 * quad + i] ^= (words[side][i] >> (rows[i] % 4 * 8)) as u8;
                    });
                });
            }
        }
    }

    fn add_product(strips: &mut [V], panel: &[V], picked: &[Picked]) {
        assembly::add_product(cast_slice_mut(strips), cast_slice(panel), picked);
    }
}
