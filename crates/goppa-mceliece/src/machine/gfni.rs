//! CPUs that multiply every byte of a vector by an 8 by 8 bit matrix in one instruction.
//!
//! That instruction is a product of bit matrices, and a quarter of a field multiplication.

use super::{InShuffles, Machine};
use crate::decap::batch::{self, BatchDecoder};
use crate::field::row::{Block, ByteRow, Scaling};
use crate::field::{Gf, modulus_terms};
use crate::lanes::lane_numbers;
use crate::matrix::PANEL;
use crate::matrix::product::{MAX_STRIPS, Picked};
use core::marker::PhantomData;
use goppa_arch::{Gfni, kernel};
use goppa_base::keccak::InWideVectors;

pub struct WithGfni<V>(PhantomData<V>);

impl<V: Gfni> Machine for WithGfni<V> {
    type V = V;
    type Row<const M: usize> = ByteRow<ByMatrices<V>>;
    type Keccak = InWideVectors<V>;

    #[inline(always)]
    fn batch_decoder<const M: usize>() -> Option<BatchDecoder> {
        Some(batch::decap::<Self, ByMatrices<V>, M>)
    }

    #[inline(always)]
    fn transpose_bytes<const N: usize>(rows: &mut [V; N]) {
        InShuffles::transpose_bytes(rows);
    }

    fn add_rows(picked: &mut [Picked], strips: &[V], rows: &[u16; PANEL], first_row: usize) {
        InShuffles::add_rows(picked, strips, rows, first_row);
    }

    fn add_product(strips: &mut [V], panel: &[V], picked: &[Picked]) {
        let height = panel.len() / 2;
        kernel!(V, |strips, panel| {
            // Row i of `picked` is what bit i of a row of the panel adds.
            let mut matrices = [[V::zero(); 2]; MAX_STRIPS];
            for (matrices, picked) in matrices.iter_mut().zip(picked) {
                let rows = V::repeat(picked);
                *matrices = [matrix(rows, 0, 1), matrix(rows, 8, 1)];
            }
            let (matrices, mut k) = (&matrices[..picked.len()], 0);
            while k + 4 <= height {
                add_images::<V, 4>(strips, panel, matrices, k);
                k += 4;
            }
            while k < height {
                add_images::<V, 1>(strips, panel, matrices, k);
                k += 1;
            }
        })
    }
}

/// Updates vectors `first` to `first + N` of every strip, with the panel's held in registers.
#[inline(always)]
fn add_images<V: Gfni, const N: usize>(
    strips: &mut [V],
    panel: &[V],
    matrices: &[[V; 2]],
    first: usize,
) {
    let height = panel.len() / 2;
    let (mut left, mut right) = ([V::zero(); N], [V::zero(); N]);
    unroll!(N, |k| {
        (left[k], right[k]) = (panel[first + k], panel[height + first + k]);
    });
    let mut place = first;
    for matrices in matrices {
        let sums = &mut strips[place..place + N];
        unroll!(N, |k| {
            sums[k] ^= left[k].transform(matrices[0]) ^ right[k].transform(matrices[1]);
        });
        place += height;
    }
}

/// The matrix that takes bit i of a byte to byte `first + i * step` of `images`, in every eight bytes.
#[inline(always)]
fn matrix<V: Gfni>(images: V, first: u64, step: u64) -> V {
    // The images are its columns, and `transform` wants rows, with the last one first. So they are
    // gathered in that order, and then transposed by letting them act on the unit vectors.
    let places = first * 0x0101_0101_0101_0101 + step * 0x0001_0203_0405_0607;
    V::splat_u64(0x0102_0408_1020_4080).transform(images.permute_bytes(V::splat_u64(places)))
}

/// Scaling by four bit matrices, from each byte of the input to each byte of the output.
pub struct ByMatrices<V>(PhantomData<V>);

impl<V: Gfni> Scaling for ByMatrices<V> {
    type V = V;
    type Factor = [V; 4];

    #[inline(always)]
    fn factor<const M: usize>(element: Gf<M>) -> [V; 4] {
        // Lane i gets the element times z^i, and two reductions bring that below z^m.
        let mut multiples = V::splat(element.0.into()).shift_each_up(lane_numbers());
        unroll!(2, |_round| {
            let overflow = multiples.shift_down(M);
            multiples = multiples & V::splat(Gf::<M>::MASK.into());
            unroll!(modulus_terms(M).len(), |term| {
                multiples ^= overflow.shift_up(const { modulus_terms(M) }[term]);
            });
        });
        [
            matrix(multiples, 0, 4),
            matrix(multiples, 1, 4),
            matrix(multiples, 32, 4),
            matrix(multiples, 33, 4),
        ]
    }

    #[inline(always)]
    fn add_scaled<const M: usize>(sum: &mut Block<V>, matrices: &[V; 4], [low, high]: &Block<V>) {
        unroll!(2, |byte| {
            sum[byte] ^= low.transform(matrices[byte]) ^ high.transform(matrices[2 + byte]);
        });
    }
}
