//! The algorithms of Classic McEliece, under the names and in the order of its specification.
//!
//! Sections and steps are those of the cryptosystem specification of 23 October 2022. ISO's text has
//! the same algorithms three chapters later, and adds the `pc` sets. Where the specification returns
//! ⊥, a function here returns a false [`Mask`] and goes on, so that its time does not show which.

use crate::decap::{Code, DecapRoom, Decoder};
use crate::encap::{EncapRoom, Encoder, Sampler};
use crate::field::Gf;
use crate::field::extension::minimal_polynomial;
use crate::keygen::{KeyGenRoom, Systematic};
use crate::machine::{Machine, Work};
use crate::matrix::pivots::UNMOVED;
use crate::params::{CONFIRMATION_LEN, MAX_T, Params, SEED_LEN};
use crate::permutation::control_bits::control_bits;
use crate::permutation::ordering::Pairs;
use crate::secret_key::SecretKey;
use goppa_arch::ct::Mask;
use goppa_base::shake::{BLANK, Shake256, Sponge};
use goppa_base::workspace::Workspace;
use goppa_base::{Error, Outcome, Random, Sink, draw};

/// The first input of Hash: b = 1 for a session key, and 2 for a `pc` set's confirmation.
pub const ACCEPTED: u8 = 1;
pub const CONFIRMATION: u8 = 2;

/// An attempt of FixedWeight fails with a probability below 3/4. So with a working generator, all of
/// these attempts fail with a probability below 2^-106.
const MAX_ATTEMPTS: usize = 256;

/// MatGen, section 4.2, as far as deciding whether it succeeds. `matrix` can then write T. Also
/// returns the pivot columns c, as a mask of the 64 columns where they may lie.
fn mat_gen<K: Machine, const M: usize>(
    params: Params,
    matrix: &mut Systematic<K, M>,
    pi: &mut [u16],
) -> (Mask, u64) {
    // The matrix of α_j^i / g(α_j), in bits, is made as its columns are needed.
    if params.semi_systematic {
        // Section 4.2.3: reduce it, moving the last 32 pivots and their α into place.
        matrix.factor_moving_pivots(pi)
    } else {
        // Section 4.2.2: reduce it to (I | T).
        (matrix.factor(pi), UNMOVED)
    }
}

/// Encode, section 4.3: C = (I | T) e.
#[inline(always)]
fn encode<K: Machine>(mut encoder: Encoder, t: &[u8], c: &mut [u8]) -> Outcome {
    encoder.start_with_identity();
    encoder.part_of_t(0, t).with::<K>()?;
    encoder.write(c);
    Ok(())
}

/// Decode, section 4.4. It succeeds if it finds an `e` of weight t with C = He.
fn decode<K: Machine, const M: usize>(
    code: &Code,
    c: &[u8],
    e: &mut [K::V],
    workspace: Workspace,
) -> Mask {
    // Step 1: v is C, extended with zeros.
    let mut decoder = Decoder::<K, M>::receive(code, c, workspace);

    // Steps 2 and 3: e is what turns v into a codeword, if there is one within distance t.
    let (mut syndromes, mut locator) = ([Gf::ZERO; 2 * MAX_T], [Gf::ZERO; MAX_T + 1]);
    decoder.syndromes(&mut syndromes);
    decoder.error_locator(&syndromes, &mut locator);
    decoder.correct_at_roots(&locator, e);

    // Step 4: since Hv = C, He is C exactly if v + e is a codeword.
    decoder.is_codeword() & decoder.has_weight_t(e)
}

/// Irreducible, section 5.1. Writes the t + 1 coefficients of g.
pub fn irreducible<K: Machine, const M: usize>(
    params: Params,
    bits: &mut Shake256<K::Keccak>,
    g: &mut [Gf<M>],
    workspace: Workspace,
) -> Mask {
    // Steps 1 and 2: β is an element of GF(q^t), whose coefficients are m bits of every 16.
    let (mut bytes, mut beta) = ([0; 2 * MAX_T], [Gf::ZERO; MAX_T]);
    bits.squeeze(&mut bytes[..2 * params.t()]);
    Gf::read_all(&bytes, &mut beta);
    // Steps 3 and 4: g is the minimal polynomial of β, and must have degree t.
    minimal_polynomial::<K, M>(params, &beta, g, workspace)
}

/// FieldOrdering, section 5.2. Writes π. Step 4's α_i is [`Gf::at_position`] of π(i).
pub fn field_ordering<K: Machine>(
    bits: &mut Shake256<K::Keccak>,
    pi: &mut [u16],
    workspace: Workspace,
) -> Mask {
    // Step 1: a_i is the i-th integer of 32 bits.
    let mut pairs = Pairs::<K>::read(bits, pi.len(), workspace);
    // Step 3: sorting the pairs (a_i, i) gives (a_π(i), π(i)).
    pairs.sort();
    pairs.write_indices(pi);
    // Step 2: the a_i must be distinct, which shows once they are in order.
    pairs.are_distinct()
}

/// KeyGen, section 5.3.
pub fn key_gen<K: Machine, const M: usize>(
    params: Params,
    random: &mut Random,
    public: &mut Sink,
    key: SecretKey<&mut [u8]>,
    room: KeyGenRoom,
) -> Outcome {
    let mut delta = [0; SEED_LEN];
    draw(random, &mut delta)?;
    seeded_key_gen::<K, M>(params, &mut delta, public, key, room)
}

/// SeededKeyGen, section 5.3.
#[inline(always)]
fn seeded_key_gen<K: Machine, const M: usize>(
    params: Params,
    delta: &mut [u8; SEED_LEN],
    public: &mut Sink,
    key: SecretKey<&mut [u8]>,
    KeyGenRoom { pi, mut steps }: KeyGenRoom,
) -> Outcome {
    let (mut sponge, mut g) = (BLANK, [Gf::ZERO; MAX_T + 1]);
    loop {
        key.delta.copy_from_slice(delta);
        // Step 1: E = PRG(δ), which the next steps read in order.
        let mut bits = prg::<K>(&mut sponge, delta);
        // Step 3: s is its first n bits.
        bits.squeeze(key.s);
        // Step 4: α.
        let mut good = field_ordering::<K>(&mut bits, pi, steps.lend());
        // Step 5: g.
        good &= irreducible::<K, M>(params, &mut bits, &mut g, steps.lend());
        // Step 2: δ' is its last 256 bits. It is the seed of the next attempt, if this one fails.
        bits.squeeze(delta);

        // Steps 6 to 8: MatGen(Γ), for Γ = (g, α).
        let mut matrix = Systematic::new(params, &g, steps.lend());
        let (has_form, c) = mat_gen::<K, M>(params, &mut matrix, pi);
        // That an attempt failed is public: nothing of it is kept.
        if (good & has_form).declassify() {
            // Step 9: the public key is T, and the private key is (δ, c, g, α, s).
            matrix.write_public_key(pi, public)?;
            key.c.copy_from_slice(&c.to_le_bytes());
            break;
        }
    }
    // Section 6.2: α is stored as the control bits of a Benes network for π.
    Gf::write_all(&g, key.g);
    control_bits::<K::V>(pi, key.control, steps);
    Ok(())
}

/// FixedWeight, section 5.4. Leaves e in the sampler's memory.
#[inline(always)]
pub fn fixed_weight<K: Machine>(random: &mut Random, mut sampler: Sampler<K>) -> Outcome {
    for _ in 0..MAX_ATTEMPTS {
        // Step 1: τ integers of 16 bits.
        random(sampler.request())?;
        // Steps 2 and 3: a_0 to a_(t-1) are the first of them whose low m bits are below n.
        let are_enough = sampler.keep_first_in_range();
        // Step 4: they must be distinct. That an attempt failed tells nothing about the next.
        if (are_enough & sampler.are_distinct()).declassify() {
            // Steps 5 and 6: e has ones at the a_i.
            sampler.set_bits();
            return Ok(());
        }
    }
    Err(Error::RandomStuck)
}

/// Encap, section 5.5.
#[inline(always)]
pub fn encap<K: Machine>(
    params: Params,
    t: &[u8],
    random: &mut Random,
    c: &mut [u8],
    k: &mut [u8],
    mut room: EncapRoom,
) -> Outcome {
    // Step 1: e = FixedWeight().
    fixed_weight::<K>(random, room.sampler())?;
    // Step 2: C = Encode(e, T).
    encode::<K>(room.encoder(), t, c)?;
    end_encap::<K>(params, c, k, room);
    Ok(())
}

/// The rest of Encap, which an encapsulation to a key in pieces shares.
#[inline(always)]
pub fn end_encap<K: Machine>(params: Params, c: &mut [u8], k: &mut [u8], mut room: EncapRoom) {
    let (e, sponge) = room.error_and_sponge();
    // With `pc`, C goes on with C1 = Hash(2, e).
    if params.confirmation {
        hash::<K>(
            sponge,
            CONFIRMATION,
            e,
            &[],
            &mut c[params.syndrome_len()..],
        );
    }
    // Step 3: K = Hash(1, e, C).
    hash::<K>(sponge, ACCEPTED, e, c, k);
}

/// Decap, section 5.6. Step 2 has taken `s` and the `code` Γ' from the private key.
pub fn decap<K: Machine, const M: usize>(
    code: &Code,
    s: &[u8],
    c: &[u8],
    k: &mut [u8],
    DecapRoom { e, mut steps }: DecapRoom<K::V>,
) {
    let (c0, c1) = c.split_at(code.params.syndrome_len());
    // Steps 1 and 3: e = Decode(C, Γ'), and b tells whether that succeeded.
    let mut b = decode::<K, M>(code, c0, e, steps.lend());
    let (e, sponge) = (code.first_n_bits(e), steps.take_one());
    // With `pc`, C1 must also be Hash(2, e).
    if code.params.confirmation {
        let mut expected = [0; CONFIRMATION_LEN];
        hash::<K>(sponge, CONFIRMATION, e, &[], &mut expected);
        b &= Mask::same_bytes(&expected, c1);
    }
    // On failure e = s and b = 0.
    crate::decap::replace_unless::<K>(b, e, s);
    // Step 4: K = Hash(b, e, C).
    hash::<K>(sponge, ACCEPTED & b.bits() as u8, e, c, k);
}

/// Hash, section 6.1: the first 32 bytes of SHAKE256.
#[inline(always)]
fn hash<K: Machine>(sponge: &mut Sponge, prefix: u8, e: &[u8], c: &[u8], digest: &mut [u8]) {
    Shake256::<K::Keccak>::new(sponge, &[&[prefix], e, c]).squeeze(digest);
}

/// PRG, section 6.1: SHAKE256 of the byte 64 and δ.
#[inline(always)]
pub fn prg<'a, K: Machine>(sponge: &'a mut Sponge, delta: &[u8]) -> Shake256<'a, K::Keccak> {
    Shake256::new(sponge, &[&[64], delta])
}
