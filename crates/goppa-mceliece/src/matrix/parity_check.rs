//! Columns of the parity-check matrix, made on demand: row im + u of column j is bit u of
//! a_j^i / g(a_j).
//!
//! Where r is not a multiple of [`ROW_MULTIPLE`], the matrix gets an identity block in its top
//! left corner, which elimination passes through without effect. Row and column numbers here
//! include that border.

use super::{ROW_MULTIPLE, row_place, transpose_tiles};
use crate::field::Gf;
use crate::field::sliced::{self, Sliced};
use crate::params::Params;
use goppa_arch::{Vector, kernel};

/// The number of rows, with the border.
pub const fn rows(params: Params) -> usize {
    params.r().next_multiple_of(ROW_MULTIPLE)
}

/// The size of the identity block.
pub const fn border(params: Params) -> usize {
    rows(params) - params.r()
}

/// Fills `strips`, a multiple of `V::BITS` columns, from column `first` on. Columns past the end
/// of the code are zero.
pub fn columns<V: Vector, const M: usize>(
    params: Params,
    goppa: &[Gf<M>],
    ordering: &[u16],
    first: usize,
    strips: &mut [V],
) {
    let (rows, border) = (rows(params), border(params));
    for (k, strips) in strips.chunks_exact_mut(rows).enumerate() {
        let start = first + k * V::BITS;
        let (mut support, mut real) = ([Gf::ZERO; 256], [0; 32]);
        for column in start.max(border)..(start + V::BITS).min(border + params.n()) {
            let place = column - start;
            support[place] = Gf::at_position(ordering[column - border]);
            real[place / 8] |= 1 << (place % 8);
        }
        write_rows::<V, M>(&goppa[..params.t()], &support, &real, strips);
        transpose_tiles(strips);

        let bytes: &mut [u8] = bytemuck::cast_slice_mut(strips);
        for column in start..border.min(start + V::BITS) {
            bytes[(column - start) / 8 * rows + column] = 1 << (column % 8);
        }
    }
}

/// `V::BITS` columns in row form, for the monic polynomial with the lower coefficients `goppa`.
fn write_rows<V: Vector, const M: usize>(
    goppa: &[Gf<M>],
    support: &[Gf<M>],
    real: &[u8],
    out: &mut [V],
) {
    kernel!(V, |out| {
        let mut points: Sliced<V, M> = [V::zero(); M];
        sliced::slice(support, &mut points);
        let mut multiplier = bytemuck::Zeroable::zeroed();
        sliced::prepare(&mut multiplier, &points);

        let mut entries = sliced::splat(Gf::ONE);
        for &coefficient in goppa.iter().rev() {
            let mut next = sliced::splat(coefficient);
            sliced::add_scaled(&mut next, &entries, &multiplier);
            entries = next;
        }
        sliced::invert(&mut entries);
        sliced::keep(&mut entries, V::load(real));

        let (height, border) = (out.len() / V::BYTES, out.len() - M * goppa.len());
        for row in 0..border {
            out[row_place::<V>(row, height)] = V::zero();
        }
        for i in 0..goppa.len() {
            unroll!(M, |u| {
                out[row_place::<V>(border + i * M + u, height)] = entries[u];
            });
            sliced::scale(&mut entries, &multiplier);
        }
    })
}
