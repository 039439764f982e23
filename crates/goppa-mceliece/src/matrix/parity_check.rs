//! Columns of the parity-check matrix, made on demand: row im + u of column j is bit u of
//! a_j^i / g(a_j).
//!
//! Where the rows are [padded](padded_rows), the extra rows go on top, and as many extra columns go
//! on the left. This *border* holds an identity block and zeros, so elimination passes through it
//! without effect. Row and column numbers here include the border.

use super::{padded_rows, row_place, transpose_tiles};
use crate::field::Gf;
use crate::field::sliced::{self, Sliced};
use crate::machine::Machine;
use crate::params::Params;
use goppa_arch::{Vector, WIDEST, kernel};

/// The number of rows, with the border.
pub const fn rows<V: Vector>(params: Params) -> usize {
    padded_rows(params.r(), V::BYTES)
}

/// The size of the identity block.
pub const fn border<V: Vector>(params: Params) -> usize {
    rows::<V>(params) - params.r()
}

/// Fills `strips`, a multiple of `V::BITS` columns, from column `first` on. Columns past the end
/// of the code are zero.
pub fn columns<K: Machine, const M: usize>(
    params: Params,
    goppa: &[Gf<M>],
    ordering: &[u16],
    first: usize,
    strips: &mut [K::V],
) {
    let (rows, border) = (rows::<K::V>(params), border::<K::V>(params));
    for (k, strips) in strips.chunks_exact_mut(rows).enumerate() {
        let start = first + k * K::V::BITS;
        let (mut support, mut real) = ([Gf::ZERO; 8 * WIDEST], [0; WIDEST]);
        for column in start.max(border)..(start + K::V::BITS).min(border + params.n()) {
            let place = column - start;
            support[place] = Gf::at_position(ordering[column - border]);
            real[place / 8] |= 1 << (place % 8);
        }
        write_rows::<K, M>(&goppa[..params.t()], &support, &real, strips);
        transpose_tiles::<K>(strips);

        let bytes: &mut [u8] = bytemuck::cast_slice_mut(strips);
        for column in start..border.min(start + K::V::BITS) {
            bytes[(column - start) / 8 * rows + column] = 1 << (column % 8);
        }
    }
}

/// Writes `V::BITS` columns in row form, for the monic polynomial with the lower coefficients
/// `goppa`. `real` has a one for each column that belongs to the code, and the other columns become
/// zero.
fn write_rows<K: Machine, const M: usize>(
    goppa: &[Gf<M>],
    support: &[Gf<M>],
    real: &[u8],
    out: &mut [K::V],
) {
    kernel!(K::V, |out| {
        let mut points: Sliced<K::V, M> = [K::V::zero(); M];
        sliced::slice(support, &mut points);
        let mut multiplier = bytemuck::Zeroable::zeroed();
        sliced::prepare::<K, M>(&mut multiplier, &points);

        let mut entries = sliced::splat(Gf::ONE);
        for &coefficient in goppa.iter().rev() {
            let mut next = sliced::splat(coefficient);
            K::add_scaled(&mut next, &entries, &multiplier);
            entries = next;
        }
        sliced::invert::<K, M>(&mut entries, &mut bytemuck::Zeroable::zeroed());
        sliced::keep(&mut entries, K::V::load(real));

        let (height, border) = (out.len() / K::V::BYTES, out.len() - M * goppa.len());
        for row in 0..border {
            out[row_place::<K::V>(row, height)] = K::V::zero();
        }
        for i in 0..goppa.len() {
            unroll!(M, |u| {
                out[row_place::<K::V>(border + i * M + u, height)] = entries[u];
            });
            K::scale(&mut entries, &multiplier);
        }
    })
}
