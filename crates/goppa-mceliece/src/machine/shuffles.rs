//! CPUs where a look-up in a table of sixteen bytes is one constant-time instruction.
//!
//! That makes the method of the Four Russians safe for secret matrices: the sixteen sums of four rows
//! stay in a register, and one look-up serves four bits of many rows.

use super::Machine;
use crate::decap::batch::{self, BatchDecoder};
use crate::field::row::{ByTables, ByteRow};
use crate::field::subset_sums::Sources;
use crate::matrix::PANEL;
use crate::matrix::product::{MAX_STRIPS, Picked};
use crate::params::MAX_T;
use core::marker::PhantomData;
use goppa_arch::{Shuffle, kernel};
use goppa_base::keccak::InVectors;

pub struct InShuffles<V>(PhantomData<V>);

impl<V: Shuffle> Machine for InShuffles<V> {
    type V = V;
    type Row<const M: usize> = ByteRow<ByTables<V>>;
    type Keccak = InVectors<V>;

    #[inline(always)]
    fn batch_decoder<const M: usize>() -> Option<BatchDecoder> {
        Some(batch::decap::<Self, ByTables<V>, M>)
    }

    #[inline(always)]
    fn transpose_bytes<const N: usize>(rows: &mut [V; N]) {
        // Each zip moves one bit of the row's number into the column's, from the top down.
        unroll!(4, |level| {
            let distance = 8 >> level;
            unroll!(N, |i| {
                if i & distance == 0 {
                    (rows[i], rows[i + distance]) = rows[i].zip_bytes(rows[i + distance]);
                }
            });
        });
    }

    fn add_rows(picked: &mut [Picked], strips: &[V], rows: &[u16; PANEL], first_row: usize) {
        let height = strips.len() / picked.len();
        let first = first_row / V::BYTES;
        kernel!(V, |picked, strips| {
            // A look-up fetches all the wanted rows among a part's sixteen, and zero for the others.
            let (mut parts, mut places) = ([0; PANEL], [0; PANEL]);
            for i in 0..PANEL {
                (parts[i], places[i]) = ((rows[i] / 16) as u8, (rows[i] % 16) as u8);
            }
            let (parts, places) = (V::repeat(&parts), V::repeat(&places));
            let mut indices = [[0; 16]; 13 * MAX_T / 16];
            let indices = &mut indices.as_flattened_mut()[..(height - first) * V::BYTES];
            for (k, index) in indices.chunks_exact_mut(V::BYTES).enumerate() {
                let this_part = V::load(&PART_NUMBERS[(first + k) * V::BYTES..]);
                (places | !parts.equal_bytes(this_part)).store(index);
            }

            let indices: &[V::Unaligned] = bytemuck::cast_slice(indices);
            for (k, picked) in picked.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                let left = &strips[2 * k * height + first..][..indices.len()];
                let right = &strips[(2 * k + 1) * height + first..][..indices.len()];
                let mut sums = [V::zero(); 2];
                for i in 0..indices.len() {
                    sums[0] ^= left[i].look_up(V::read(&indices[i]));
                    sums[1] ^= right[i].look_up(V::read(&indices[i]));
                }
                unroll!(2, |side| {
                    let sum = sums[side].fold_parts() ^ V::repeat(&picked[side]);
                    picked[side].copy_from_slice(&bytemuck::bytes_of(&sum)[..PANEL]);
                });
            }
        })
    }

    fn add_product(strips: &mut [V], panel: &[V], picked: &[Picked]) {
        const LEFT: Sources = Sources::new([[0, 1, 2, 3], [4, 5, 6, 7]]);
        const RIGHT: Sources = Sources::new([[8, 9, 10, 11], [12, 13, 14, 15]]);
        let height = panel.len() / 2;
        kernel!(V, |strips, panel| {
            let mut tables = [[[V::zero(); 2]; 2]; MAX_STRIPS];
            for (tables, picked) in tables.iter_mut().zip(picked) {
                *tables = [
                    LEFT.tables(V::repeat(picked)),
                    RIGHT.tables(V::repeat(picked)),
                ];
            }
            let tables = &tables[..picked.len()];
            let mut k = 0;
            while V::MANY_REGISTERS && k + 4 <= height {
                add_look_ups::<V, 4>(strips, panel, tables, k);
                k += 4;
            }
            while k + 2 <= height {
                add_look_ups::<V, 2>(strips, panel, tables, k);
                k += 2;
            }
            if k < height {
                add_look_ups::<V, 1>(strips, panel, tables, k);
            }
        })
    }
}

/// Each byte of a strip, numbered by its run of sixteen.
const PART_NUMBERS: [u8; 13 * MAX_T] = {
    let (mut numbers, mut row) = ([0; 13 * MAX_T], 0);
    while row < numbers.len() {
        numbers[row] = (row / 16) as u8;
        row += 1;
    }
    numbers
};

/// Updates vectors `first` to `first + N` of every strip, with their indices held in registers.
#[inline(always)]
fn add_look_ups<V: Shuffle, const N: usize>(
    strips: &mut [V],
    panel: &[V],
    tables: &[[[V; 2]; 2]],
    first: usize,
) {
    let height = panel.len() / 2;
    let mut indices = [[[V::zero(); 2]; 2]; N];
    unroll!(N, |k| {
        unroll!(2, |side| {
            indices[k][side] = panel[side * height + first + k].nibbles();
        });
    });
    let mut place = first;
    for tables in tables {
        let sums = &mut strips[place..place + N];
        unroll!(N, |k| {
            let mut sum = sums[k];
            unroll!(4, |i| {
                sum ^= tables[i / 2][i % 2].look_up(indices[k][i / 2][i % 2]);
            });
            sums[k] = sum;
        });
        place += height;
    }
}
