//! The algorithms of FrodoKEM, under the names and in the order of its specification.
//!
//! Sections are those of the Internet-Draft `draft-longa-cfrg-frodokem` as of March 2025. That text
//! does not number its steps, so the numbers here count its statements in order. Entries are kept
//! modulo 2^16, and only Pack and Decode reduce them modulo q.
//!
//! Encapsulate and Decapsulate take each step for a whole group of items, as `room.rs` explains.

use super::encoding::{add_encoded, decode, pack, unpack};
use super::hash::{EarlyHash, sample_matrices, shake, shake_each};
use super::params::{MAX_SECRET_LEN, NARROW, Params, SEED_A_LEN};
use super::public_matrix::PublicMatrix;
use super::room::{Group, Room, add_small_product, piece, untranspose};
use super::secret_key::SecretKey;
use goppa_arch::Cpu;
use goppa_arch::ct::Mask;
use goppa_base::{Outcome, Random, draw};

/// A public key, and what follows from it alone.
#[derive(Clone, Copy)]
pub(super) struct PublicKey<'a> {
    pub pk: &'a [u8],
    pub pkh: &'a [u8],
    /// All of A, if the key is a prepared one.
    pub a: Option<&'a [u16]>,
}

/// KeyGen, section 7.1. The public key is a field of the secret one.
pub(super) fn key_gen(
    cpu: Cpu,
    params: Params,
    random: &mut Random,
    key: &mut SecretKey<&mut [u8]>,
    room: &mut Room,
) -> Outcome {
    // Step 1: s, seedSE and z are random.
    let seeds = &mut [0; 3 * MAX_SECRET_LEN + SEED_A_LEN][..params.seed_len()];
    draw(random, seeds)?;
    let (s, rest) = seeds.split_at(params.shared_secret_len());
    let (seed_se, z) = rest.split_at(params.seed_se_len());
    // Steps 2 and 3: seedA = SHAKE(z), and A = Gen(seedA).
    let (seed_a, packed_b) = key.pk.split_at_mut(SEED_A_LEN);
    shake(cpu, params, z, seed_a);
    let mut a = PublicMatrix::new(cpu, params, seed_a, room.for_a.lend());
    // Steps 4 to 6: S, transposed, and E are sampled from SHAKE(0x5F || seedSE).
    sample_matrices(
        cpu,
        params,
        (0x5f, seed_se),
        [room.s, room.b, &mut []],
        None,
    );
    // Steps 7 and 8: B = A S + E, and b = Pack(B).
    a.add_times(room.s, room.b, room.factor, &mut room.scratch[0]);
    pack(params, room.b, packed_b);
    // Steps 9 and 10: pkh = SHAKE(pk), and sk = s || pk || S transposed || pkh.
    shake(cpu, params, key.pk, key.pkh);
    key.s.copy_from_slice(s);
    key.write_s(room.s);
    Ok(())
}

/// Step 1 of Encapsulate: each item's u and salt are random. It needs no key yet.
pub(super) fn begin_encapsulate(params: Params, random: &mut Random, room: &mut Room) -> Outcome {
    let mut items = room.drawn.chunks_mut(params.drawn_len());
    items.try_for_each(|drawn| draw(random, drawn))
}

/// The rest of Encapsulate, section 7.2. The caller has done step 2, pkh = SHAKE(pk).
pub(super) fn encapsulate(
    cpu: Cpu,
    group @ Group { params, .. }: Group,
    key: PublicKey,
    ciphertexts: &mut [u8],
    ss: &mut [u8],
    room: &mut Room,
) {
    // Steps 3 to 13.
    encrypt(cpu, group, key, None, room);
    // Steps 9 and 14.
    for (i, c) in ciphertexts.chunks_mut(params.ciphertext_len()).enumerate() {
        write_ciphertext(group, i, [room.b, room.c], room.drawn, c);
    }
    // Step 15: ss = SHAKE(c1 || c2 || salt || k).
    derive(cpu, group, ciphertexts, room.k, ss);
}

/// The steps that Decapsulate repeats. From each item's u and salt, they give its k, B' and C.
fn encrypt(
    cpu: Cpu,
    Group { params, count }: Group,
    key: PublicKey,
    early: Option<&mut EarlyHash>,
    room: &mut Room,
) {
    let ((seed_a, packed_b), scratch) = (key.pk.split_at(SEED_A_LEN), &mut room.scratch[0]);
    // Step 3: seedSE || k = SHAKE(pkh || u || salt).
    let message = |i| [key.pkh, piece(room.drawn, count, i), &[]];
    shake_each(cpu, params, count, &message, &mut [room.seed_se, room.k]);
    // Steps 4 to 6, and 10: S', E' and E" are sampled from SHAKE(0x96 || seedSE).
    let matrices = [&mut *room.s, room.b, room.c];
    sample_matrices(cpu, params, (0x96, room.seed_se), matrices, early);
    // Steps 7 and 8: A = Gen(seedA), and B' = S' A + E'.
    let mut a = PublicMatrix::kept_or_new(cpu, params, key.a, seed_a, room.for_a.lend());
    a.add_multiplied_by(room.s, room.b, scratch);
    // Steps 11 and 12: B = Unpack(b), and V = S' B + E".
    unpack(params, packed_b, room.factor);
    add_small_product(cpu, room.c, room.s, room.factor, scratch);
    // Step 13: C = V + Encode(u).
    for (i, c) in room.c.chunks_mut(NARROW * NARROW).enumerate() {
        let u = &piece(room.drawn, count, i)[..params.shared_secret_len()];
        add_encoded(params, u, c);
    }
}

/// Steps 9 and 14 for item `i`: c1 = Pack(B') and c2 = Pack(C). The salt follows them.
fn write_ciphertext(group: Group, i: usize, [b, c]: [&[u16]; 2], drawn: &[u8], to: &mut [u8]) {
    let Group { params, count } = group;
    let (c1, rest) = to.split_at_mut(params.packed_len(params.n()));
    let (c2, salt) = rest.split_at_mut(params.packed_len(NARROW));
    pack(params, piece(b, count, i), c1);
    pack(params, piece(c, count, i), c2);
    salt.copy_from_slice(&piece(drawn, count, i)[params.shared_secret_len()..]);
}

/// The last step of both Encapsulate and Decapsulate: ss = SHAKE(c1 || c2 || salt || k).
fn derive(cpu: Cpu, Group { params, count }: Group, ciphertexts: &[u8], k: &[u8], ss: &mut [u8]) {
    let message = |i| [piece(ciphertexts, count, i), piece(k, count, i), &[]];
    shake_each(cpu, params, count, &message, &mut [ss]);
}

/// Decapsulate, section 7.3. `a` is as in [`PublicKey`].
pub(super) fn decapsulate(
    cpu: Cpu,
    group @ Group { params, count }: Group,
    key: &SecretKey<&[u8]>,
    a: Option<&[u16]>,
    ciphertexts: &[u8],
    ss: &mut [u8],
    room: &mut Room,
) {
    let (len, narrow, square) = (
        params.shared_secret_len(),
        params.narrow_len(),
        NARROW * NARROW,
    );
    // Steps 1 and 2: B' = Unpack(c1), and C = Unpack(c2).
    for (i, drawn) in room.drawn.chunks_mut(params.drawn_len()).enumerate() {
        let (c1, rest) = piece(ciphertexts, count, i).split_at(params.packed_len(params.n()));
        let (c2, salt) = rest.split_at(params.packed_len(NARROW));
        unpack(params, c1, &mut room.b[i * narrow..][..narrow]);
        unpack(params, c2, &mut room.c[i * square..][..square]);
        drawn[len..].copy_from_slice(salt);
    }
    // Steps 3 and 4: M = C - B' S, and u' = Decode(M).
    key.read_minus_s(room.s);
    untranspose(cpu, &room.s[..narrow], room.factor);
    add_small_product(cpu, room.c, room.b, room.factor, &mut room.scratch[0]);
    for (i, drawn) in room.drawn.chunks_mut(params.drawn_len()).enumerate() {
        decode(params, piece(room.c, count, i), &mut drawn[..len]);
    }
    // Steps 5 to 14: k', B" and C' are what encapsulating u' would give.
    let (pk, pkh) = (key.pk, key.pkh);
    let mut early = EarlyHash::of(params, ciphertexts);
    encrypt(cpu, group, PublicKey { pk, pkh, a }, early.as_mut(), room);
    // Step 15: unless B' = B" and C = C', s takes the place of k'. Packing loses nothing modulo q,
    // so equal bytes are equal matrices.
    for (i, k) in room.k.chunks_mut(len).enumerate() {
        write_ciphertext(group, i, [room.b, room.c], room.drawn, room.spare);
        let is_same = Mask::same_bytes(piece(ciphertexts, count, i), room.spare);
        for (k, &s) in k.iter_mut().zip(key.s) {
            *k = is_same.select((*k).into(), s.into()) as u8;
        }
    }
    // Step 16: ss = SHAKE(c1 || c2 || salt || k).
    match &mut early {
        Some(hash) => hash.finish(cpu, params, room.k, ss),
        None => derive(cpu, group, ciphertexts, room.k, ss),
    }
}
