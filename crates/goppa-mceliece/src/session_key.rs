//! The hashes that encapsulation and decapsulation share.

use crate::shake::{Shake256, Sponge};
use goppa_arch::Vector;

/// The prefix of a shared secret that comes from the error vector. Rejection uses zero.
pub const ACCEPTED: u8 = 1;
/// The prefix of the hash in a `pc` ciphertext.
pub const CONFIRMATION: u8 = 2;

/// H(`prefix` || `error` || `ciphertext`).
#[inline(always)]
pub fn shared_secret<V: Vector>(
    sponge: &mut Sponge,
    prefix: u8,
    error: &[u8],
    ciphertext: &[u8],
    out: &mut [u8],
) {
    Shake256::<V>::new(sponge, &[&[prefix], error, ciphertext]).squeeze(out);
}

/// H(2 || `error`), which a `pc` ciphertext ends with.
#[inline(always)]
pub fn confirmation<V: Vector>(sponge: &mut Sponge, error: &[u8], out: &mut [u8]) {
    Shake256::<V>::new(sponge, &[&[CONFIRMATION], error]).squeeze(out);
}
