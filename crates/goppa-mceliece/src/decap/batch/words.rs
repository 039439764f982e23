//! A group's words, transposed so that a vector holds the same eight bits of many, and what the FFT
//! reads from them and writes to them.

use crate::fft::across::{RUN, parts};
use crate::field::Gf;
use crate::field::row::Block;
use crate::field::sliced::{self, Sliced};
use crate::machine::Machine;
use crate::matrix::load_tile;
use crate::params::GROUP;
use goppa_arch::{Shuffle, Vector, WIDEST, kernel};

/// Writes the bitsliced weights as a list of elements.
pub fn list_weights<V: Vector, const M: usize>(sliced: &[u8], list: &mut [[u8; 2]]) {
    let mut elements = [Gf::<M>::ZERO; 8 * WIDEST];
    for (bytes, list) in sliced.chunks(M * V::BYTES).zip(list.chunks_mut(V::BITS)) {
        let block: Sliced<V, M> = bytemuck::pod_read_unaligned(bytes);
        sliced::unslice(&block, &mut elements);
        Gf::write_all(&elements, list.as_flattened_mut());
    }
}

/// Transposes a matrix of bytes whose rows have `row_len` of them.
pub fn transpose<K: Machine>(from: &[K::V], row_len: usize, to: &mut [K::V]) {
    let (from, side): (&[u8], _) = (bytemuck::cast_slice(from), K::V::BYTES);
    let height = from.len() / row_len / side;
    for (tile, rows) in from.chunks(side * row_len).enumerate() {
        for column in (0..row_len).step_by(side) {
            load_tile::<K>(
                &rows[column..],
                row_len,
                &mut to[column * height + tile..],
                height,
            );
        }
    }
}

/// The FFT's position of each point in the run that begins at `x`. They share their low bits.
#[inline(always)]
fn positions<const M: usize>(x: usize) -> (usize, impl Iterator<Item = usize>) {
    const REVERSED: [u8; RUN] = {
        let (mut reversed, mut i) = ([0; RUN], 0);
        while i < RUN {
            reversed[i] = (i as u8).reverse_bits();
            i += 1;
        }
        reversed
    };
    let first = usize::from(Gf::<M>::at_position(x as u16).0);
    let position = move |&high: &u8| first | usize::from(high) << (M - 8);
    (first, REVERSED.iter().map(position))
}

/// The weight of each point in the run that begins at `x` where a word has a one, and zero elsewhere.
pub fn weigh<V: Shuffle, const M: usize>(
    strips: &[V],
    weights: &[[u8; 2]],
    x: usize,
    values: &mut [Block<V>],
) {
    kernel!(V, |strips, weights, values| {
        let (parts, (first, positions)) = (parts::<V>(), positions::<M>(x));
        let bit = V::splat_byte(1 << (first % 8));
        for (entry, position) in values.chunks_exact_mut(parts).zip(positions) {
            let (bytes, [low, high]) =
                (&strips[position / 8 * parts..][..parts], weights[position]);
            unroll!(self::parts::<V>(), |k| {
                let ones = (bytes[k] & bit).equal_bytes(bit);
                entry[k] = [ones & V::splat_byte(low), ones & V::splat_byte(high)];
            });
        }
    })
}

/// Flips each word at the points, in the run that begins at `x`, where its value is zero.
pub fn flip_at_zeros<V: Shuffle, const M: usize>(strips: &mut [V], x: usize, values: &[Block<V>]) {
    kernel!(V, |strips, values| {
        let (parts, (first, positions)) = (parts::<V>(), positions::<M>(x));
        let bit = V::splat_byte(1 << (first % 8));
        for (entry, position) in values.chunks_exact(parts).zip(positions) {
            let bytes = &mut strips[position / 8 * parts..][..parts];
            unroll!(self::parts::<V>(), |k| {
                bytes[k] ^= (entry[k][0] | entry[k][1]).equal_bytes(V::zero()) & bit;
            });
        }
    })
}

/// For each polynomial, the OR of all the bytes of its coefficients.
pub fn any_bits<V: Vector>(entries: &[Block<V>]) -> [u8; GROUP] {
    kernel!(V, |entries| {
        let mut bytes = [0; GROUP];
        for entry in entries.chunks_exact(parts::<V>()) {
            for (bytes, [low, high]) in bytes.chunks_exact_mut(V::BYTES).zip(entry) {
                (V::load(bytes) | *low | *high).store(bytes);
            }
        }
        bytes
    })
}
