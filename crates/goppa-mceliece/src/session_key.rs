//! The hashes that encapsulation and decapsulation share.

use crate::dispatch::Machine;
use crate::params::{Params, Size};
use goppa_arch::{Cpu, Vector};
use goppa_base::shake::{BLANK, Shake256, Sponge};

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

/// SHAKE256 of `input`, for benchmarks.
pub fn shake256(cpu: Cpu, input: &[u8], output: &mut [u8]) {
    fn run<K: Machine, const M: usize>(_: Params, input: &[u8], output: &mut [u8]) {
        Shake256::<K::V>::new(&mut { BLANK }, &[input]).squeeze(output);
    }
    let any = Params {
        size: Size::N348864,
        semi_systematic: false,
        confirmation: false,
    };
    dispatch!(cpu, OTHER, run(any, input: &'a [u8], output: &'a mut [u8]) -> ())
}
