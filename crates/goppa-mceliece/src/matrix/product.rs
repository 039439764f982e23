//! The two kernels that key generation spends its time in: fetching rows from secret places, and
//! adding the product of a panel and sixteen rows to a matrix.

use super::PANEL;
use crate::params::MAX_T;
use crate::subset_sums::Sources;
use goppa_arch::ct::Mask;
use goppa_arch::{Shuffle, Vector, kernel};

/// The most strips in one call: 26 KiB at the largest size, which stay in the first-level cache.
pub const MAX_STRIPS: usize = 16;

/// A row number that stands for a row of zeros.
pub const NO_ROW: u16 = u16::MAX;

/// One strip of sixteen rows.
pub type Picked = [u8; PANEL];

/// Both functions take an even number of strips, and one [`Picked`] for each.
pub trait Product<V: Vector> {
    /// Adds row `rows[i]` of `strips` to row i of `picked`. The numbers are secret, but known to
    /// be at least `first_row`.
    fn add_rows(picked: &mut [Picked], strips: &[V], rows: &[u16; PANEL], first_row: usize);

    /// `strips += panel * picked`.
    fn add_product(strips: &mut [V], panel: &[V], picked: &[Picked]);
}

/// A masked XOR for each bit.
#[cfg_attr(cortex_m4, expect(dead_code))]
pub struct ByMasks;

impl<V: Vector> Product<V> for ByMasks {
    fn add_rows(picked: &mut [Picked], strips: &[V], rows: &[u16; PANEL], first_row: usize) {
        let height = strips.len() / picked.len();
        kernel!(V, |picked, strips| {
            for (i, &row) in rows.iter().enumerate() {
                let (vector, byte) = (
                    u32::from(row) / V::BYTES as u32,
                    u32::from(row) % V::BYTES as u32,
                );
                let mut sums = [V::zero(); MAX_STRIPS];
                for k in first_row / V::BYTES..height {
                    let here = V::splat(Mask::equal(vector, k as u32).bits());
                    for (sum, strip) in sums.iter_mut().zip(strips.chunks_exact(height)) {
                        *sum ^= strip[k] & here;
                    }
                }
                for (picked, sum) in picked.iter_mut().zip(&sums) {
                    for (k, value) in bytemuck::bytes_of(sum).iter().enumerate() {
                        picked[i] ^= value & Mask::equal(byte, k as u32).bits() as u8;
                    }
                }
            }
        })
    }

    fn add_product(strips: &mut [V], panel: &[V], picked: &[Picked]) {
        let height = panel.len() / 2;
        kernel!(V, |strips, panel| {
            let mut repeated = [[V::zero(); PANEL]; MAX_STRIPS];
            for (repeated, picked) in repeated.iter_mut().zip(picked) {
                unroll!(PANEL, |i| {
                    repeated[i] = V::splat(u32::from(picked[i]) * 0x0101_0101);
                });
            }
            for k in 0..height {
                let mut masks = [V::zero(); PANEL];
                unroll!(PANEL, |i| {
                    let bits = panel[i / 8 * height + k].shift_down(i % 8) & V::splat(0x0101_0101);
                    // 0x80 - 1 fills a byte without borrowing from its neighbour.
                    masks[i] = V::splat(0x8080_8080).minus(bits) ^ V::splat(0x8080_8080);
                });
                for (strip, repeated) in strips.chunks_exact_mut(height).zip(&repeated) {
                    let mut sum = strip[k];
                    unroll!(PANEL, |i| sum ^= masks[i] & repeated[i]);
                    strip[k] = sum;
                }
            }
        })
    }
}

/// The method of the Four Russians, with its tables in registers: one look-up for four bits.
pub struct ByLookUps;

impl<V: Shuffle> Product<V> for ByLookUps {
    fn add_rows(picked: &mut [Picked], strips: &[V], rows: &[u16; PANEL], first_row: usize) {
        let height = strips.len() / picked.len();
        let first = first_row / V::BYTES;
        kernel!(V, |picked, strips| {
            // A look-up fetches all the wanted rows among a half's sixteen, and zero for the others.
            let (mut halves, mut places) = ([0; PANEL], [0; PANEL]);
            for i in 0..PANEL {
                (halves[i], places[i]) = ((rows[i] / 16) as u8, (rows[i] % 16) as u8);
            }
            let (halves, places) = (V::repeat(&halves), V::repeat(&places));
            let mut indices = [[0; 16]; 13 * MAX_T / 16];
            let indices = &mut indices.as_flattened_mut()[..(height - first) * V::BYTES];
            for (k, index) in indices.chunks_exact_mut(V::BYTES).enumerate() {
                let this_half = V::load(&HALF_NUMBERS[(first + k) * V::BYTES..]);
                (places | !halves.equal_bytes(this_half)).store(index);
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
                    let sum = sums[side].fold_halves() ^ V::repeat(&picked[side]);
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
const HALF_NUMBERS: [u8; 13 * MAX_T] = {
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
