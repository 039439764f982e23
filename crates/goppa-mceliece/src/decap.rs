//! Decapsulation.
//!
//! All of the decoding happens over the whole field in the FFT's order, where a word's entry at the
//! point a has the weight 1/g(a) in the parity checks. Only the received word, going in, and the
//! error vector, coming out, pass through the Benes network.

use crate::berlekamp_massey::{self, shortest_recurrence};
use crate::dispatch::Machine;
use crate::fft::{self, values_len};
use crate::field::Gf;
use crate::field::sliced::{self, Sliced};
use crate::params::{CONFIRMATION_LEN, MAX_T, Params, SHARED_SECRET_LEN, padding_mask};
use crate::permutation::benes;
use crate::secret_key::SecretKey;
use crate::{Error, session_key};
use goppa_arch::ct::Mask;
use goppa_arch::{Cpu, Vector, kernel};
use goppa_base::workspace::{Wiped, Workspace, largest, room, unaligned};

impl Params {
    /// Bytes in a prepared key: the weights 1/g(a), then the secret key.
    #[inline]
    pub const fn prepared_key_len(self) -> usize {
        values_len(self.m()) + self.secret_key_len()
    }

    /// Bytes of workspace for [`decapsulate`], [`prepare`] and [`decapsulate_prepared`].
    #[inline]
    pub const fn decap_workspace_len(self) -> usize {
        unaligned(room(&[values_len(self.m())]) + self.decoding_room())
    }

    const fn decoding_room(self) -> usize {
        room(&[self.q() / 8; 2])
            + largest(&[values_len(self.m()), berlekamp_massey::room(self.t())])
    }
}

/// Checks the padding bits of a ciphertext.
#[inline]
pub fn check_ciphertext(params: Params, ciphertext: &[u8]) -> Result<(), Error> {
    match ciphertext[params.syndrome_len() - 1] & padding_mask(params.r()) {
        0 => Ok(()),
        _ => Err(Error::CiphertextPadding),
    }
}

/// Writes the shared secret, which for a wrong ciphertext is the rejection secret.
#[inline]
pub fn decapsulate(
    cpu: Cpu,
    params: Params,
    secret: &[u8],
    ciphertext: &[u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    dispatch!(
        cpu,
        DECAP,
        decapsulate_with(
            params,
            secret: &'a [u8],
            ciphertext: &'a [u8],
            shared: &'a mut [u8],
            workspace: &'a mut [u8]
        ) -> Result<(), Error>
    )
}

/// Does the work that depends on the key alone. The result serves this back end only.
#[inline]
pub fn prepare(cpu: Cpu, params: Params, secret: &[u8], prepared: &mut [u8], workspace: &mut [u8]) {
    dispatch!(
        cpu,
        DECAP,
        prepare_with(params, secret: &'a [u8], prepared: &'a mut [u8], workspace: &'a mut [u8]) -> ()
    )
}

/// Decapsulates any number of ciphertexts, back to back, with a key from [`prepare`].
#[inline]
pub fn decapsulate_prepared(
    cpu: Cpu,
    params: Params,
    prepared: &[u8],
    ciphertexts: &[u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    dispatch!(
        cpu,
        DECAP,
        decapsulate_prepared_with(
            params,
            prepared: &'a [u8],
            ciphertexts: &'a [u8],
            shared: &'a mut [u8],
            workspace: &'a mut [u8]
        ) -> Result<(), Error>
    )
}

#[inline]
fn check_ciphertexts(params: Params, ciphertexts: &[u8], shared: &mut [u8]) -> Result<(), Error> {
    let mut each = ciphertexts.chunks(params.ciphertext_len());
    each.try_for_each(|ciphertext| check_ciphertext(params, ciphertext))
        .inspect_err(|_| shared.fill(0))
}

fn decapsulate_with<K: Machine, const M: usize>(
    params: Params,
    secret: &[u8],
    ciphertext: &[u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    check_ciphertexts(params, ciphertext, shared)?;
    let mut wiped = Wiped(&mut workspace[..params.decap_workspace_len()]);
    let mut workspace = wiped.workspace();
    let key = SecretKey::split(params, secret);
    let weights = weights::<K::V, M>(params, &key, &mut workspace);
    Decoder {
        params,
        key,
        weights,
    }
    .decapsulate::<K, M>(ciphertext, shared, workspace);
    Ok(())
}

fn prepare_with<K: Machine, const M: usize>(
    params: Params,
    secret: &[u8],
    prepared: &mut [u8],
    workspace: &mut [u8],
) {
    let mut wiped = Wiped(&mut workspace[..params.decap_workspace_len()]);
    let key = SecretKey::split(params, secret);
    let (table, copy) = prepared.split_at_mut(values_len(M));
    table.copy_from_slice(weights::<K::V, M>(params, &key, &mut wiped.workspace()));
    copy.copy_from_slice(secret);
}

fn decapsulate_prepared_with<K: Machine, const M: usize>(
    params: Params,
    prepared: &[u8],
    ciphertexts: &[u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    check_ciphertexts(params, ciphertexts, shared)?;
    let mut wiped = Wiped(&mut workspace[..unaligned(params.decoding_room())]);
    let (weights, secret) = prepared.split_at(values_len(M));
    let decoder = Decoder {
        params,
        key: SecretKey::split(params, secret),
        weights,
    };
    let ciphertexts = ciphertexts.chunks(params.ciphertext_len());
    for (ciphertext, shared) in ciphertexts.zip(shared.chunks_mut(SHARED_SECRET_LEN)) {
        decoder.decapsulate::<K, M>(ciphertext, shared, wiped.workspace());
    }
    Ok(())
}

/// 1/g(a) for every point a, bitsliced.
fn weights<'a, V: Vector, const M: usize>(
    params: Params,
    key: &SecretKey<&[u8]>,
    workspace: &mut Workspace<'a>,
) -> &'a [u8] {
    let weights: &mut [Sliced<V, M>] = workspace.take_bytes(values_len(M));
    let values = workspace.lend().take(weights.len());
    fft::evaluate(&key.goppa_polynomial::<M>()[..=params.t()], values);
    sliced::invert_all(values, weights);
    bytemuck::cast_slice(weights)
}

struct Decoder<'a> {
    params: Params,
    key: SecretKey<&'a [u8]>,
    weights: &'a [u8],
}

impl Decoder<'_> {
    fn decapsulate<K: Machine, const M: usize>(
        &self,
        ciphertext: &[u8],
        shared: &mut [u8],
        mut workspace: Workspace,
    ) {
        let params = self.params;
        let (syndrome, claimed) = ciphertext.split_at(params.syndrome_len());
        let errors = workspace.take_bytes(params.q() / 8);
        let mut valid = self.decode::<K, M>(syndrome, errors, workspace.lend());
        let sponge = &mut workspace.take(1)[0];
        let error = &mut bytemuck::cast_slice_mut(errors)[..params.n() / 8];
        if params.confirmation {
            let mut expected = [0; CONFIRMATION_LEN];
            session_key::confirmation::<K::V>(sponge, error, &mut expected);
            valid &= Mask::same_bytes(&expected, claimed);
        }

        let (hashed, rejection) = (&mut *error, self.key.rejection);
        kernel!(K::V, |hashed, rejection| {
            for (byte, &other) in hashed.iter_mut().zip(rejection) {
                *byte = valid.select((*byte).into(), other.into()) as u8;
            }
        });
        let prefix = session_key::ACCEPTED & valid.bits() as u8;
        session_key::shared_secret::<K::V>(sponge, prefix, error, ciphertext, shared);
    }

    /// Writes q bits, and tells whether the first n have weight t and the given syndrome.
    fn decode<K: Machine, const M: usize>(
        &self,
        syndrome: &[u8],
        errors: &mut [K::V],
        mut workspace: Workspace,
    ) -> Mask {
        let (t, blocks) = (self.params.t(), errors.len());
        // Since the public matrix begins with I, the syndrome padded with zeros has that syndrome.
        let word: &mut [K::V] = workspace.take(blocks);
        let (start, padding) = bytemuck::cast_slice_mut(word).split_at_mut(syndrome.len());
        start.copy_from_slice(syndrome);
        padding.fill(0);
        benes::backward::<K::V, M>(word, self.key.control);

        // The code of g is also the code of g^2, whose 2t checks let t errors be found.
        let mut sums = [Gf::ZERO; 2 * MAX_T];
        let values = workspace.lend().take(blocks);
        self.weigh::<K::V, M, true>(word, values);
        fft::power_sums(values, &mut sums[..2 * t]);

        let mut locator = [Gf::ZERO; MAX_T + 1];
        shortest_recurrence::<K, M>(&sums[..2 * t], &mut locator, workspace.lend());

        let values: &mut [Sliced<K::V, M>] = workspace.take(blocks);
        fft::evaluate(&locator[..=t], values);
        let (roots, corrected) = (&mut *errors, &mut *word);
        kernel!(K::V, |roots, corrected| {
            for k in 0..blocks {
                roots[k] = sliced::zeros(&values[k]);
                corrected[k] ^= roots[k];
            }
        });

        // The corrected word must pass every parity check of the code.
        self.weigh::<K::V, M, false>(word, values);
        let in_code = fft::power_sums_vanish(values, t);

        // The locator has at most t roots, so if t are in the support then none is outside it.
        benes::forward::<K::V, M>(errors, self.key.control);
        let error = &bytemuck::cast_slice(errors)[..self.params.n() / 8];
        in_code & Mask::equal(weight::<K::V>(error), t as u32)
    }

    /// 1/g(a), or its square, where `word` has a one, and zero elsewhere.
    fn weigh<V: Vector, const M: usize, const SQUARED: bool>(
        &self,
        word: &[V],
        values: &mut [Sliced<V, M>],
    ) {
        let weights: &[[V::Unaligned; M]] = bytemuck::cast_slice(self.weights);
        kernel!(V, |word, weights, values| {
            for ((value, weight), &bits) in values.iter_mut().zip(weights).zip(word) {
                unroll!(M, |i| value[i] = V::read(&weight[i]) & bits);
                if SQUARED {
                    *value = sliced::square(value);
                }
            }
        })
    }
}

/// The number of ones. Not `count_ones`, which some targets do with a table.
fn weight<V: Vector>(bytes: &[u8]) -> u32 {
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
