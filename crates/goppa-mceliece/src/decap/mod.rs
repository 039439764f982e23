//! The steps of decapsulation. `docs/decoding.md` explains how a Goppa code decodes.
//!
//! The decoder works on all q points of the field, in the order that the FFT gives its values, and
//! not on the n points of the support. So it needs no secret addresses: only the received word, going
//! in, and the error vector, coming out, are permuted, by the secret key's Benes network.

pub mod batch;

use crate::fft::{self, values_len};
use crate::field::Gf;
use crate::field::berlekamp_massey::{self, shortest_recurrence};
use crate::field::sliced::{self, Sliced};
use crate::machine::Machine;
use crate::params::Params;
use crate::permutation::benes;
use crate::secret_key::SecretKey;
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, kernel};
use goppa_base::workspace::{Workspace, largest, room};

layout! {
    pub struct DecapRoom<'a, V> for params: Params {
        /// The error vector, with a bit for every point of the field.
        e: &'a mut [V] = params.q() / 8,
        /// The decoder's word and its scratch, and afterwards the sponge.
        steps: Workspace<'a> = room(&[params.q() / 8])
            + largest(&[values_len(params.m()), berlekamp_massey::room(params.t())]),
    }
}

/// Bytes that [`weights`] keeps.
pub const fn weights_len(params: Params) -> usize {
    values_len(params.m())
}

/// 1/g(a) for every point a, bitsliced. An error at a adds a^i times this to parity check i.
pub fn weights<'a, K: Machine, const M: usize>(
    params: Params,
    key: &SecretKey<&[u8]>,
    workspace: &mut Workspace<'a>,
) -> &'a [u8] {
    let weights: &mut [Sliced<K::V, M>] = workspace.take_bytes(values_len(M));
    let values = workspace.lend().take(weights.len());
    fft::evaluate::<K, M>(&key.goppa_polynomial::<M>()[..=params.t()], values);
    sliced::invert_all::<K, M>(values, weights);
    bytemuck::cast_slice(weights)
}

/// The secret code Γ' = (g, α'), in the form that the decoder uses.
pub struct Code<'a> {
    pub params: Params,
    weights: &'a [u8],
    control: &'a [u8],
}

impl<'a> Code<'a> {
    #[inline]
    pub fn new(params: Params, key: &SecretKey<&'a [u8]>, weights: &'a [u8]) -> Self {
        let control = key.control;
        Self {
            params,
            weights,
            control,
        }
    }

    /// The part of a word that lies on the support.
    #[inline]
    pub fn first_n_bits<'w, V: Vector>(&self, word: &'w mut [V]) -> &'w mut [u8] {
        &mut bytemuck::cast_slice_mut(word)[..self.params.n() / 8]
    }
}

pub struct Decoder<'a, K: Machine, const M: usize> {
    code: &'a Code<'a>,
    /// The word being corrected, in the FFT's order.
    word: &'a mut [K::V],
    scratch: Workspace<'a>,
}

impl<'a, K: Machine, const M: usize> Decoder<'a, K, M> {
    /// Starts on the word that is `start` and then zeros.
    #[inline(always)]
    pub fn receive<'w: 'a>(code: &'a Code, start: &[u8], workspace: Workspace<'w>) -> Self {
        let mut scratch: Workspace<'a> = workspace;
        let word: &mut [K::V] = scratch.take_bytes((1 << M) / 8);
        let (head, padding) = bytemuck::cast_slice_mut(word).split_at_mut(start.len());
        head.copy_from_slice(start);
        padding.fill(0);
        benes::backward::<K::V, M>(word, code.control);
        Self {
            code,
            word,
            scratch,
        }
    }

    /// The word's 2t sums of a^i / g(a)^2. The code of g is also the code of g^2, which has twice as
    /// many parity checks, and it takes that many to find t errors.
    #[inline(always)]
    pub fn syndromes(&mut self, syndromes: &mut [Gf<M>]) {
        let count = 2 * self.code.params.t();
        fft::power_sums::<K, M>(self.weighed::<true>(), &mut syndromes[..count]);
    }

    /// The polynomial of degree t whose roots are the points in error.
    #[inline(always)]
    pub fn error_locator(&mut self, syndromes: &[Gf<M>], locator: &mut [Gf<M>]) {
        let syndromes = &syndromes[..2 * self.code.params.t()];
        shortest_recurrence::<K, M>(syndromes, locator, self.scratch.lend());
    }

    /// Flips the word at the locator's roots, and marks them in `e`, in the support's order.
    #[inline(always)]
    pub fn correct_at_roots(&mut self, locator: &[Gf<M>], e: &mut [K::V]) {
        let (roots, word) = (&mut *e, &mut *self.word);
        let values: &mut [Sliced<K::V, M>] = self.scratch.lend().take(word.len());
        fft::evaluate::<K, M>(&locator[..=self.code.params.t()], values);
        kernel!(K::V, |roots, word| {
            for k in 0..word.len() {
                roots[k] = sliced::zeros(&values[k]);
                word[k] ^= roots[k];
            }
        });
        benes::forward::<K::V, M>(e, self.code.control);
    }

    /// Whether the word passes the t parity checks of g.
    #[inline(always)]
    pub fn is_codeword(&mut self) -> Mask {
        let t = self.code.params.t();
        fft::power_sums_vanish::<K, M>(self.weighed::<false>(), t)
    }

    /// Whether `e` has t ones on the support. The locator has at most t roots, so it then has no
    /// others.
    #[inline(always)]
    pub fn has_weight_t(&self, e: &mut [K::V]) -> Mask {
        let weight = weight::<K::V>(self.code.first_n_bits(e));
        Mask::equal(weight, self.code.params.t() as u32)
    }

    /// 1/g(a), or its square, where the word has a one, and zero elsewhere.
    fn weighed<const SQUARED: bool>(&mut self) -> &mut [Sliced<K::V, M>] {
        let weights: &[[<K::V as Vector>::Unaligned; M]] = bytemuck::cast_slice(self.code.weights);
        let all: &mut [Sliced<K::V, M>] = self.scratch.lend().take(self.word.len());
        let (word, values) = (&*self.word, &mut *all);
        kernel!(K::V, |word, weights, values| {
            for ((value, weight), &bits) in values.iter_mut().zip(weights).zip(word) {
                unroll!(M, |i| value[i] = K::V::read(&weight[i]) & bits);
                if SQUARED {
                    *value = sliced::square(value);
                }
            }
        });
        all
    }
}

/// Overwrites `bytes` with `others`, unless `condition` holds.
#[inline(always)]
pub fn replace_unless<K: Machine>(condition: Mask, bytes: &mut [u8], others: &[u8]) {
    kernel!(K::V, |bytes, others| {
        for (byte, &other) in bytes.iter_mut().zip(others) {
            *byte = condition.select((*byte).into(), other.into()) as u8;
        }
    })
}

/// The number of ones. Not `count_ones`, which some targets do with a table.
pub fn weight<V: Vector>(bytes: &[u8]) -> u32 {
    kernel!(V, |bytes| {
        let mut sum = 0_u32;
        for &byte in bytes {
            let pairs = byte.wrapping_sub(byte >> 1 & 0x55);
            let nibbles = (pairs & 0x33).wrapping_add(pairs >> 2 & 0x33);
            sum = sum.wrapping_add((nibbles.wrapping_add(nibbles >> 4) & 0x0f).into());
        }
        sum
    })
}
