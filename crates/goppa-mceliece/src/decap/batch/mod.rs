//! Decap for a group of 64 ciphertexts at once, with one ciphertext in each lane.
//!
//! The steps are those of [`kem::decap`](crate::kem::decap) and its Decode. With the lanes full of
//! different ciphertexts, the syndromes are one matrix product, every constant of the FFT is shared by
//! a whole vector, and so is every inversion of Berlekamp-Massey.

mod syndromes;
mod words;

use super::{Code, replace_unless, weight};
use crate::fft::across::{self, entries_len, parts, transform_room};
use crate::field::berlekamp_massey::across::{self as recurrences, shortest_recurrences};
use crate::field::row::{Block, Scaling};
use crate::kem::{ACCEPTED, CONFIRMATION};
use crate::machine::Machine;
use crate::params::{CONFIRMATION_LEN, GROUP, Params, SHARED_SECRET_LEN};
use crate::permutation::benes;
use goppa_arch::ct::Mask;
use goppa_arch::{Shuffle, Vector};
use goppa_base::shake::hash_each;
use goppa_base::workspace::{Workspace, largest, room};
use syndromes::{make_matrix, matrix_len, syndromes_room};
use words::{any_bits, flip_at_zeros, list_weights, transpose, weigh};

/// A group costs the same however few it has, and with fewer than this, single decodings cost less.
pub const SMALLEST_GROUP: usize = 40;

/// Takes the code, s, the ciphertexts, room for their session keys, and a [`GroupRoom`].
pub type BatchDecoder = fn(&Code, &[u8], &[u8], &mut [u8], Workspace);

layout! {
    /// The memory of a batch, whatever its length.
    pub struct GroupRoom<'a, V> for params: Params {
        /// What gives the syndromes.
        matrix: &'a mut [V] = matrix_len(params),
        /// 1/g(a) at each position of the FFT.
        weights: &'a mut [[u8; 2]] = 2 * params.q(),
        /// The words being corrected: byte 0 of each, then byte 1 of each, and so on.
        strips: &'a mut [V] = GROUP * params.q() / 8,
        /// The locators, and then the parity checks.
        polynomials: &'a mut [Block<V>] = entries_len(params.t() + 1),
        /// The words one after another, at the start and at the end. In between, each step's scratch.
        steps: Workspace<'a> = largest(&[
            GROUP * params.q() / 8,
            transform_room(params.t()),
            room(&[recurrences::TERMS_LEN]) + largest(&[syndromes_room(params), recurrences::room(params.t())]),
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
    make_matrix::<K, M>(code, room.matrix, room.steps.lend());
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
    GroupRoom {
        matrix,
        weights,
        strips,
        polynomials,
        steps,
    }: &'r mut GroupRoom<K::V>,
) -> ([Mask; GROUP], &'r mut [u8]) {
    let (params, t, word_len) = (code.params, code.params.t(), (1 << M) / 8);
    let received = ciphertexts
        .chunks(params.ciphertext_len())
        .map(|c| &c[..params.syndrome_len()]);

    // Step 1: v is C, extended with zeros.
    let words: &mut [K::V] = steps.lend().take(strips.len());
    bytemuck::fill_zeroes(words);
    for (word, c) in words
        .chunks_mut(word_len / K::V::BYTES)
        .zip(received.clone())
    {
        bytemuck::cast_slice_mut(word)[..c.len()].copy_from_slice(c);
        benes::backward::<K::V, M>(word, code.control);
    }
    transpose::<K>(words, word_len, strips);

    // Steps 2 and 3: the locator's roots turn v into a codeword, if there is one within distance t.
    let mut scratch = steps.lend();
    let terms: &mut [_; M] = scratch.take(M).try_into().expect("a plane for each bit");
    syndromes::multiply::<K, M>(params, matrix, ciphertexts, terms, scratch.lend());
    shortest_recurrences::<K, M>(t, terms, polynomials, scratch);
    let correct = |x, values: &_| flip_at_zeros::<K::V, M>(strips, x, values);
    across::evaluate::<S, M>(polynomials, t + 1, steps.lend(), correct);

    // Step 4: the result must be a codeword, and e, its sum with v, must have weight t.
    let weighed = |x, values: &mut _| weigh::<K::V, M>(strips, weights, x, values);
    across::split_sums::<S, M>(polynomials, t, steps.lend(), weighed);
    let failed_checks = any_bits(&polynomials[..t * parts::<K::V>()]);

    let (words, mut succeeded) = (steps.lend().take(strips.len()), [!Mask::TRUE; GROUP]);
    transpose::<K>(strips, GROUP, words);
    for (i, (word, c)) in words
        .chunks_mut(word_len / K::V::BYTES)
        .zip(received)
        .enumerate()
    {
        benes::forward::<K::V, M>(word, code.control);
        let e = code.first_n_bits(word);
        e.iter_mut().zip(c).for_each(|(e, c)| *e ^= c);
        succeeded[i] =
            Mask::zero(failed_checks[i].into()) & Mask::equal(weight::<K::V>(e), t as u32);
    }
    (succeeded, bytemuck::cast_slice_mut(words))
}
