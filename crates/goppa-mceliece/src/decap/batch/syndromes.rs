//! A group's syndromes, as one matrix product.
//!
//! A received word has ones only in its first r places. So its 2t syndromes are a sum of some of r
//! columns, of a^i / g(a)^2. Making those columns costs as much as thirty syndromes do by the FFT, and
//! each syndrome then costs a third.

use crate::decap::Code;
use crate::field::berlekamp_massey::across::Plane;
use crate::field::sliced::{self, Sliced};
use crate::machine::Machine;
use crate::matrix::{PANEL, row_place, transpose_tiles};
use crate::params::{GROUP, Params};
use crate::permutation::{benes, ordering};
use bytemuck::Zeroable;
use goppa_arch::{Vector, WIDEST, kernel};
use goppa_base::transpose::transpose_byte_square;
use goppa_base::workspace::{Workspace, largest, room};

/// Strips in the product, each for eight ciphertexts.
const STRIPS: usize = GROUP / 8;

/// The matrix's rows, in whole vectors of `vector_len` bytes. Row im + u has bit u of syndrome i.
const fn rows(params: Params, vector_len: usize) -> usize {
    (2 * params.r()).next_multiple_of(vector_len)
}

/// Bytes in a row of the matrix.
const fn row_len(params: Params, vector_len: usize) -> usize {
    params.syndrome_len().next_multiple_of(vector_len)
}

pub const fn matrix_len(params: Params) -> usize {
    rows(params, WIDEST) * row_len(params, WIDEST)
}

/// The scratch of either function here.
pub const fn syndromes_room(params: Params) -> usize {
    let columns = params.m() * row_len(params, WIDEST);
    largest(&[
        room(&[params.q() / 8, columns, columns]),
        room(&[STRIPS * rows(params, WIDEST)]),
    ])
}

/// Writes the columns, as strips.
pub fn make_matrix<K: Machine, const M: usize>(
    code: &Code,
    matrix: &mut [K::V],
    mut workspace: Workspace,
) {
    let (params, slabs) = (code.params, row_len(code.params, K::V::BYTES) / K::V::BYTES);
    let word: &mut [K::V] = workspace.take_bytes((1 << M) / 8);
    let [points, weights]: [&mut [Sliced<K::V, M>]; 2] = [(); 2].map(|()| workspace.take(slabs));
    // The points and their weights are brought into the support's order, one plane at a time.
    let all_weights: &[[<K::V as Vector>::Unaligned; M]] = bytemuck::cast_slice(code.weights);
    for u in 0..M {
        ordering::bit_of_each::<K::V, M>(code.control, M - 1 - u, word);
        points
            .iter_mut()
            .zip(&*word)
            .for_each(|(block, &bits)| block[u] = bits);
        word.iter_mut()
            .zip(all_weights)
            .for_each(|(bits, block)| *bits = K::V::read(&block[u]));
        benes::forward::<K::V, M>(word, code.control);
        weights
            .iter_mut()
            .zip(&*word)
            .for_each(|(block, &bits)| block[u] = bits);
    }

    let rows = rows(params, K::V::BYTES);
    for ((slab, points), weights) in matrix.chunks_exact_mut(rows).zip(&*points).zip(&*weights) {
        let out = &mut *slab;
        kernel!(K::V, |out, points, weights| {
            let (mut entries, mut multiplier) = (sliced::square(weights), Zeroable::zeroed());
            sliced::prepare::<K, M>(&mut multiplier, points);
            for i in 0..2 * params.t() {
                unroll!(M, |u| out
                    [row_place::<K::V>(i * M + u, rows / K::V::BYTES)] =
                    entries[u]);
                K::scale(&mut entries, &multiplier);
            }
        });
        transpose_tiles::<K>(slab);
    }
}

/// Writes the syndromes of up to a group of `ciphertexts` to `planes`, the last syndrome first.
/// Ciphertext 8g + s has bit g of byte s of each word.
pub fn multiply<K: Machine, const M: usize>(
    params: Params,
    matrix: &[K::V],
    ciphertexts: &[u8],
    planes: &mut [Plane; M],
    mut workspace: Workspace,
) {
    let (rows, len, syndrome_len) = (
        rows(params, K::V::BYTES),
        params.ciphertext_len(),
        params.syndrome_len(),
    );
    let product: &mut [K::V] = workspace.take_bytes(STRIPS * rows);
    bytemuck::fill_zeroes(product);
    let panels = matrix.chunks(2 * rows / K::V::BYTES);
    for (first, panel) in (0..syndrome_len).step_by(PANEL / 8).zip(panels) {
        let mut picked = [[[0; 8]; PANEL / 8]; STRIPS];
        for (item, c) in ciphertexts.chunks(len).enumerate() {
            for (square, &byte) in picked[item % 8].iter_mut().zip(&c[first..syndrome_len]) {
                square[item / 8] = byte;
            }
        }
        for square in picked.as_flattened_mut() {
            *square = transpose_byte_square(*square);
        }
        K::add_product(product, panel, bytemuck::cast_slice(&picked));
    }

    bytemuck::fill_zeroes(planes);
    for (s, strip) in bytemuck::cast_slice(product).chunks(rows).enumerate() {
        let syndromes = strip[..2 * params.r()].as_chunks::<M>().0;
        for (place, syndrome) in syndromes.iter().rev().enumerate() {
            unroll!(M, |u| planes[u].as_flattened_mut()[STRIPS * place + s] =
                syndrome[u]);
        }
    }
}
