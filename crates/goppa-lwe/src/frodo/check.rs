//! Telling a whole secret key from a damaged one.
//!
//! The key holds its public key's hash, which covers seedA and B. S must be small, and so must
//! E = B - A S. That covers S, since a small change to S adds a multiple of a column of A to E, which
//! is then far from small. Nothing covers s, which serves only to reject ciphertexts.

use super::encoding::unpack;
use super::hash::shake;
use super::params::{Generator, MAX_SECRET_LEN, Params, SEED_A_LEN};
use super::public_matrix::PublicMatrix;
use super::room::Room;
use super::secret_key::SecretKey;
use goppa_arch::Cpu;
use goppa_arch::ct::{Mask, opaque};
use goppa_base::{Error, Outcome};

/// Fails unless the key is whole and belongs to the set.
pub(super) fn check(cpu: Cpu, params: Params, key: &SecretKey<&[u8]>, room: &mut Room) -> Outcome {
    let pkh = &mut [0; MAX_SECRET_LEN][..params.shared_secret_len()];
    shake(cpu, params, key.pk, pkh);
    verdict(params, Mask::same_bytes(pkh, key.pkh), |params| {
        is_short_solution(cpu, params, key, room)
    })
}

/// Judges a key by its hash, and then by its solution under its own A and under its twin set's.
pub(super) fn verdict(
    params: Params,
    has_its_hash: Mask,
    mut is_short: impl FnMut(Params) -> Mask,
) -> Outcome {
    let generator = match params.generator {
        Generator::Aes => Generator::Shake,
        Generator::Shake => Generator::Aes,
    };
    let twin = Params {
        generator,
        ..params
    };
    // Every key that key generation makes has the same verdicts, so they tell nothing about one.
    if !has_its_hash.declassify() {
        Err(Error::DamagedKey)
    } else if is_short(params).declassify() {
        Ok(())
    } else if is_short(twin).declassify() {
        Err(Error::KeyOfTwinSet)
    } else {
        Err(Error::DamagedKey)
    }
}

/// Whether the sampler could have given S and B - A S.
fn is_short_solution(cpu: Cpu, params: Params, key: &SecretKey<&[u8]>, room: &mut Room) -> Mask {
    let (seed_a, packed_b) = key.pk.split_at(SEED_A_LEN);
    let (minus_s, e) = (&mut *room.s, &mut *room.b);
    key.read_minus_s(minus_s);
    unpack(params, packed_b, e);
    let mut a = PublicMatrix::new(cpu, params, seed_a, room.for_a.lend());
    a.add_times(minus_s, e, room.factor, &mut room.scratch[0]);
    let largest = params.noise().largest();
    are_within(largest, 16, minus_s) & are_within(largest, params.log_q(), e)
}

/// Whether every entry lies between `-largest` and `largest`, modulo 2^`bits`.
pub(super) fn are_within(largest: u16, bits: usize, entries: &[u16]) -> Mask {
    let signs = entries.iter().fold(0, |signs, entry| {
        let raised = usize::from(entry.wrapping_add(largest)) & ((1 << bits) - 1);
        opaque(signs | usize::from(2 * largest).wrapping_sub(raised))
    });
    !Mask::bit(signs as u32, 31)
}
