//! The Cortex-M4: 32-bit words, with assembly for the hottest kernels.

use super::Machine;
use crate::field::multiplier::{Multiplier, top};
use crate::field::row::BitRow;
use crate::field::sliced::Sliced;
use crate::matrix::PANEL;
use crate::matrix::product::Picked;
use crate::params::MAX_T;
use core::marker::PhantomData;
use goppa_arch::CortexM4;
use goppa_arch::ct::Mask;
use goppa_base::keccak::InAssembly;

/// The rows that one selector of [`CortexM4::fetch_words`] covers: eight words of four.
const RUN: usize = 32;

pub struct OnCortexM4<V>(PhantomData<V>);

impl<V: CortexM4> Machine for OnCortexM4<V> {
    type V = V;
    type Row<const M: usize> = BitRow<Self>;
    type Keccak = InAssembly<V>;

    const HAS_OWN_MULTIPLIER: bool = true;

    /// The assembly cuts the matrix only once. It takes the antidiagonals of B, of A + B and of B + C.
    #[inline(never)]
    fn prepare<const M: usize>(multiplier: &mut Multiplier<V>, b: &Sliced<V, M>) {
        let (side, mut tops) = (M.div_ceil(2), [V::zero(); 26]);
        unroll!(2, |half| {
            unroll!(M, |i| {
                let k = half * M + i;
                tops[k] = top(b, &tops, k);
                if k >= side && k < 3 * side - 1 {
                    multiplier[k - side] = tops[k];
                    multiplier[13 + k - side] = tops[k] ^ tops[k - side];
                }
                if k >= 2 * side && k < 2 * M - 1 {
                    multiplier[26 + k - 2 * side] = tops[k] ^ tops[k - side];
                }
            });
        });
    }

    #[inline(always)]
    fn scale<const M: usize>(a: &mut Sliced<V, M>, multiplier: &Multiplier<V>) {
        let factor = *a;
        unroll!(M, |i| a[i] = V::zero().settle());
        V::add_scaled(a, &factor, diagonals(multiplier));
    }

    #[inline(always)]
    fn add_scaled<const M: usize>(
        sum: &mut Sliced<V, M>,
        a: &Sliced<V, M>,
        multiplier: &Multiplier<V>,
    ) {
        V::add_scaled(sum, a, diagonals(multiplier));
    }

    #[inline(always)]
    fn butterfly<const M: usize, const TRANSPOSED: bool>(
        low: &mut Sliced<V, M>,
        high: &mut Sliced<V, M>,
        points: &Multiplier<V>,
    ) {
        let (sum, operand) = if TRANSPOSED { (high, low) } else { (low, high) };
        V::butterfly::<M, TRANSPOSED>(sum, operand, diagonals(points));
    }

    /// Fetches the words that hold the rows, four rows at a time, and shifts each row out of its word.
    fn add_rows(picked: &mut [Picked], strips: &[V], rows: &[u16; PANEL], first_row: usize) {
        let (height, first) = (strips.len() / picked.len(), first_row / RUN);
        let mut selectors = [0; 13 * MAX_T / RUN];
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
                let words = V::fetch_words(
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
        V::add_product(strips, panel, picked);
    }

    #[inline(always)]
    fn leading_parities(piece: &[u8], tail: &[u8]) -> (u32, usize) {
        match (piece.len() / (3 * tail.len())).min(8) {
            0 => (0, 0),
            triples => (V::parities(piece, tail, triples), 3 * triples),
        }
    }

    #[inline(always)]
    fn parity(bytes: &[u8], tail: &[u8]) -> u32 {
        V::parity(bytes, tail)
    }

    #[inline(always)]
    fn set_bits(t: usize, positions: &[V], error: &mut [V]) {
        let (positions, (tiles, rest)) = (&positions[..t], error.as_chunks_mut());
        for (number, tile) in tiles.iter_mut().enumerate() {
            V::set_bits(tile, positions, number);
        }
        if !rest.is_empty() {
            let mut tile = [V::zero(); 8];
            V::set_bits(&mut tile, positions, tiles.len());
            rest.copy_from_slice(&tile[..rest.len()]);
        }
    }
}

#[inline(always)]
fn diagonals<V>(multiplier: &Multiplier<V>) -> &[V; 39] {
    multiplier.first_chunk().expect("three runs of thirteen")
}
