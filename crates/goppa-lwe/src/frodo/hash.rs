//! The set's SHAKE, and the errors that are drawn from it.

use super::params::{Params, Size};
use goppa_arch::Cpu;
use goppa_base::keccak::{Hashing, Keccak};
use goppa_base::shake::{self, Begun, RATE_128, RATE_256};

/// Gives the parts of message i. All messages of a call are equally long.
pub(super) type Messages<'m, 'a> = &'m dyn Fn(usize) -> [&'a [u8]; 3];

/// A hash that starts with a ciphertext. A lone decapsulation has only one stream to sample from, so
/// this one can make headway beside it.
pub(super) struct EarlyHash<'a> {
    ciphertext: &'a [u8],
    begun: Begun,
}

impl<'a> EarlyHash<'a> {
    /// Only for one ciphertext.
    #[inline(always)]
    pub(super) fn of(params: Params, ciphertext: &'a [u8]) -> Option<Self> {
        let begun = Begun::NOT;
        let is_lone = ciphertext.len() == params.ciphertext_len();
        is_lone.then_some(Self { ciphertext, begun })
    }

    /// Fills `output` with the hash of the ciphertext and `end`.
    pub(super) fn finish(&mut self, cpu: Cpu, params: Params, end: &[u8], output: &mut [u8]) {
        run(cpu, params, Finish(self, end, output));
    }
}

/// Fills `output` with the hash of `message`.
pub(super) fn shake(cpu: Cpu, params: Params, message: &[u8], output: &mut [u8]) {
    shake_each(cpu, params, 1, &|_| [message, &[], &[]], &mut [output]);
}

/// Hashes `count` messages side by side, as [`shake::shake_each`] does.
pub(super) fn shake_each(
    cpu: Cpu,
    params: Params,
    count: usize,
    messages: Messages,
    outputs: &mut [&mut [u8]],
) {
    run(cpu, params, Each(count, messages, outputs));
}

/// The same with SHAKE128, which expands A at every size.
pub(super) fn shake128_each(cpu: Cpu, count: usize, messages: Messages, outputs: &mut [&mut [u8]]) {
    AtRate::<_, RATE_128>(Each(count, messages, outputs)).on(cpu);
}

/// SampleMatrix, section 6.5, on the hash of `domain` and a seed. Each seed in `seeds` gives one matrix
/// to each of `matrices`, in turn.
pub(super) fn sample_matrices(
    cpu: Cpu,
    params: Params,
    (domain, seeds): (u8, &[u8]),
    mut matrices: [&mut [u16]; 3],
    early: Option<&mut EarlyHash>,
) {
    let (domain, len) = (&[domain], params.seed_se_len());
    let message = |i: usize| [domain, &seeds[i * len..][..len], &[]];
    let streams = &mut matrices.each_mut().map(|it| bytemuck::cast_slice_mut(it));
    match early {
        Some(early) => run(cpu, params, Beside(early, message(0), streams)),
        None => shake_each(cpu, params, seeds.len() / len, &message, streams),
    }
    let noise = params.noise();
    for errors in matrices {
        vectorised!(cpu, {
            let noise = { noise };
            for error in errors {
                let bits = u16::from_le(*error);
                *error = noise.sample(bits >> 1, bits);
            }
        });
    }
}

/// Work that is generic over the way of hashing and over the set's SHAKE.
trait Work {
    fn with<H: Keccak, const RATE: usize>(self);
}

fn run(cpu: Cpu, params: Params, work: impl Work) {
    match params.size {
        Size::N640 => AtRate::<_, RATE_128>(work).on(cpu),
        _ => AtRate::<_, RATE_256>(work).on(cpu),
    }
}

struct AtRate<W, const RATE: usize>(W);

impl<W: Work, const RATE: usize> Hashing for AtRate<W, RATE> {
    fn with<H: Keccak>(self) {
        self.0.with::<H, RATE>();
    }
}

struct Each<'m, 'a, 'o>(usize, Messages<'m, 'a>, &'m mut [&'o mut [u8]]);

impl Work for Each<'_, '_, '_> {
    fn with<H: Keccak, const RATE: usize>(self) {
        shake::shake_each::<H, RATE, 3>(self.0, self.1, self.2);
    }
}

struct Beside<'m, 'a, 'o>(&'m mut EarlyHash<'a>, [&'m [u8]; 3], &'m mut [&'o mut [u8]]);

impl Work for Beside<'_, '_, '_> {
    fn with<H: Keccak, const RATE: usize>(self) {
        let Self(EarlyHash { ciphertext, begun }, seed, outputs) = self;
        begun.beside::<H, RATE>(ciphertext, &seed, outputs);
    }
}

struct Finish<'m, 'a>(&'m mut EarlyHash<'a>, &'m [u8], &'m mut [u8]);

impl Work for Finish<'_, '_> {
    fn with<H: Keccak, const RATE: usize>(self) {
        let Self(EarlyHash { ciphertext, begun }, end, output) = self;
        begun.finish::<H, RATE>([ciphertext, end], output);
    }
}
