//! Decap for a group of 64 ciphertexts at once, with one ciphertext in each lane.
//!
//! The steps are those of [`kem::decap`](crate::kem::decap) and its Decode. What changes is the layout.
//! Each word goes through the Benes network by itself, and the group's words are then transposed, so
//! that a vector holds the same eight bits of many words. From there on every constant of the FFT is
//! shared by a whole vector, and so is every inversion of Berlekamp-Massey.

use super::{Code, replace_unless, weight};
use crate::fft::across::{self, RUN, entries_len, parts, transform_room};
use crate::field::Gf;
use crate::field::berlekamp_massey::across::{self as recurrences, shortest_recurrences};
use crate::field::row::{Block, Scaling};
use crate::field::sliced::{self, Sliced};
use crate::kem::{ACCEPTED, CONFIRMATION};
use crate::machine::Machine;
use crate::matrix::load_tile;
use crate::params::{CONFIRMATION_LEN, GROUP, Params, SHARED_SECRET_LEN};
use crate::permutation::benes;
use goppa_arch::ct::Mask;
use goppa_arch::{Shuffle, Vector, WIDEST, kernel};
use goppa_base::shake::hash_each;
use goppa_base::workspace::{Workspace, largest};

/// A group costs the same however few it has, and with fewer than this, single decodings cost less.
pub const SMALLEST_GROUP: usize = 28;

/// Takes the code, s, the ciphertexts, room for their session keys, and a [`GroupRoom`].
pub type BatchDecoder = fn(&Code, &[u8], &[u8], &mut [u8], Workspace);

layout! {
    /// The memory of a batch, whatever its length.
    pub struct GroupRoom<'a, V> for params: Params {
        /// 1/g(a) at each position of the FFT, and then its square.
        weights: &'a mut [[u8; 2]] = 2 * 2 * params.q(),
        /// The words being corrected: byte 0 of each, then byte 1 of each, and so on.
        strips: &'a mut [V] = GROUP * params.q() / 8,
        /// The syndromes, then the locators, then the parity checks.
        polynomials: &'a mut [Block<V>] = entries_len(2 * params.t()),
        /// The words one after another, at the start and at the end. In between, each step's scratch.
        steps: Workspace<'a> = largest(&[
            GROUP * params.q() / 8,
            transform_room(2 * params.t()),
            recurrences::room(params.t()),
        ]),
    }
}

/// A [`BatchDecoder`].
pub fn decap<K: Machine<V: Shuffle>, S: Scaling<V = K::V>, const M: usize>(
    code: &Code,
    s: &[u8],
    ciphertexts: &[u8],
    shared: &mut [u8],
    workspace: Workspace,
) {
    let mut room = GroupRoom::cut(code.params, workspace);
    list_weights::<K::V, M>(code.weights, room.weights);
    let groups = ciphertexts.chunks(GROUP * code.params.ciphertext_len());
    for (c, k) in groups.zip(shared.as_chunks_mut().0.chunks_mut(GROUP)) {
        decap_group::<K, S, M>(code, s, c, k, &mut room);
    }
}

fn decap_group<K: Machine<V: Shuffle>, S: Scaling<V = K::V>, const M: usize>(
    code: &Code,
    s: &[u8],
    ciphertexts: &[u8],
    shared: &mut [[u8; SHARED_SECRET_LEN]],
    room: &mut GroupRoom<K::V>,
) {
    let (params, count) = (code.params, shared.len());
    let (len, word_len, e_len) = (params.ciphertext_len(), params.q() / 8, params.n() / 8);
    let c = |i: usize| &ciphertexts[i * len..][..len];
    let (mut b, errors) = decode::<K, S, M>(code, ciphertexts, room);

    if params.confirmation {
        let expected: &mut [[u8; CONFIRMATION_LEN]] = shared;
        let message = |i: usize| [&[CONFIRMATION], &errors[i * word_len..][..e_len]];
        hash_each::<K::Keccak, 2>(message, expected);
        for i in 0..count {
            b[i] &= Mask::same_bytes(&expected[i], &c(i)[params.syndrome_len()..]);
        }
    }
    let mut prefixes = [[0]; GROUP];
    for i in 0..count {
        replace_unless::<K>(b[i], &mut errors[i * word_len..][..e_len], s);
        prefixes[i] = [ACCEPTED & b[i].bits() as u8];
    }
    let message = |i: usize| [&prefixes[i], &errors[i * word_len..][..e_len], c(i)];
    hash_each::<K::Keccak, 3>(message, shared);
}

/// Decode. Returns whether each succeeded, and the error vectors, each in q bits.
fn decode<'r, K: Machine<V: Shuffle>, S: Scaling<V = K::V>, const M: usize>(
    code: &Code,
    ciphertexts: &[u8],
    GroupRoom { weights, strips, polynomials, steps }: &'r mut GroupRoom<K::V>,
) -> ([Mask; GROUP], &'r mut [u8]) {
    let (params, t, word_len) = (code.params, code.params.t(), (1 << M) / 8);
    let (weights, squares) = weights.split_at(1 << M);
    let received = ciphertexts.chunks(params.ciphertext_len()).map(|c| &c[..params.syndrome_len()]);

    // Step 1: v is C, extended with zeros.
    let words: &mut [K::V] = steps.lend().take(strips.len());
    bytemuck::fill_zeroes(words);
    for (word, c) in words.chunks_mut(word_len / K::V::BYTES).zip(received.clone()) {
        bytemuck::cast_slice_mut(word)[..c.len()].copy_from_slice(c);
        benes::backward::<K::V, M>(word, code.control);
    }
    transpose::<K>(words, word_len, strips);

    // Steps 2 and 3: the locator's roots turn v into a codeword, if there is one within distance t.
    let weighed = |x, values: &mut _| weigh::<K::V, M>(strips, squares, x, values);
    across::power_sums::<S, M>(polynomials, 2 * t, steps.lend(), weighed);
    shortest_recurrences::<K, M>(t, polynomials, steps.lend());
    let correct = |x, values: &_| flip_at_zeros::<K::V, M>(strips, x, values);
    across::evaluate::<S, M>(polynomials, t + 1, steps.lend(), correct);

    // Step 4: the result must be a codeword, and e, its sum with v, must have weight t.
    let weighed = |x, values: &mut _| weigh::<K::V, M>(strips, weights, x, values);
    across::split_sums::<S, M>(polynomials, t, steps.lend(), weighed);
    let failed_checks = any_bits(&polynomials[..t * parts::<K::V>()]);

    let (words, mut succeeded) = (steps.lend().take(strips.len()), [!Mask::TRUE; GROUP]);
    transpose::<K>(strips, GROUP, words);
    for (i, (word, c)) in words.chunks_mut(word_len / K::V::BYTES).zip(received).enumerate() {
        benes::forward::<K::V, M>(word, code.control);
        let e = code.first_n_bits(word);
        e.iter_mut().zip(c).for_each(|(e, c)| *e ^= c);
        succeeded[i] = Mask::zero(failed_checks[i].into()) & Mask::equal(weight::<K::V>(e), t as u32);
    }
    (succeeded, bytemuck::cast_slice_mut(words))
}

/// Writes the bitsliced weights as a list of elements, and after it the list of their squares.
fn list_weights<V: Vector, const M: usize>(sliced: &[u8], lists: &mut [[u8; 2]]) {
    let blocks: &[[V::Unaligned; M]] = bytemuck::cast_slice(sliced);
    kernel!(V, |blocks, lists| {
        let mut elements = [Gf::<M>::ZERO; 8 * WIDEST];
        for (k, unaligned) in blocks.iter().enumerate() {
            let mut block: Sliced<V, M> = [V::zero(); M];
            unroll!(M, |i| block[i] = V::read(&unaligned[i]));
            for list in lists.chunks_exact_mut(1 << M) {
                sliced::unslice(&block, &mut elements);
                Gf::write_all(&elements[..V::BITS], list[k * V::BITS..].as_flattened_mut());
                block = sliced::square(&block);
            }
        }
    })
}

/// Transposes a matrix of bytes whose rows have `row_len` of them.
fn transpose<K: Machine>(from: &[K::V], row_len: usize, to: &mut [K::V]) {
    let (from, side): (&[u8], _) = (bytemuck::cast_slice(from), K::V::BYTES);
    let height = from.len() / row_len / side;
    for (tile, rows) in from.chunks(side * row_len).enumerate() {
        for column in (0..row_len).step_by(side) {
            load_tile::<K>(&rows[column..], row_len, &mut to[column * height + tile..], height);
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
fn weigh<V: Shuffle, const M: usize>(
    strips: &[V],
    weights: &[[u8; 2]],
    x: usize,
    values: &mut [Block<V>],
) {
    kernel!(V, |strips, weights, values| {
        let (parts, (first, positions)) = (parts::<V>(), positions::<M>(x));
        let bit = V::splat_byte(1 << (first % 8));
        for (entry, position) in values.chunks_exact_mut(parts).zip(positions) {
            let (bytes, [low, high]) = (&strips[position / 8 * parts..][..parts], weights[position]);
            unroll!(self::parts::<V>(), |k| {
                let ones = (bytes[k] & bit).equal_bytes(bit);
                entry[k] = [ones & V::splat_byte(low), ones & V::splat_byte(high)];
            });
        }
    })
}

/// Flips each word at the points, in the run that begins at `x`, where its value is zero.
fn flip_at_zeros<V: Shuffle, const M: usize>(strips: &mut [V], x: usize, values: &[Block<V>]) {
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
fn any_bits<V: Vector>(entries: &[Block<V>]) -> [u8; GROUP] {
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
