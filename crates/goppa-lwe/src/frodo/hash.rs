//! The set's SHAKE, and the errors that are drawn from it.

use super::params::{Params, Size};
use goppa_arch::Cpu;
use goppa_base::keccak::{Hashing, Keccak};
use goppa_base::shake::{self, RATE_128, RATE_256};

/// Gives the parts of message i. All messages of a call are equally long.
pub(super) type Messages<'m, 'a> = &'m dyn Fn(usize) -> [&'a [u8]; 3];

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
    match params.size {
        Size::N640 => shake128_each(cpu, count, messages, outputs),
        _ => Each::<RATE_256>(count, messages, outputs).on(cpu),
    }
}

/// The same with SHAKE128, which expands A at every size.
pub(super) fn shake128_each(cpu: Cpu, count: usize, messages: Messages, outputs: &mut [&mut [u8]]) {
    Each::<RATE_128>(count, messages, outputs).on(cpu);
}

struct Each<'m, 'a, 'o, const RATE: usize>(usize, Messages<'m, 'a>, &'m mut [&'o mut [u8]]);

impl<const RATE: usize> Hashing for Each<'_, '_, '_, RATE> {
    fn with<H: Keccak>(self) {
        shake::shake_each::<H, RATE, 3>(self.0, self.1, self.2);
    }
}

/// SampleMatrix, section 6.5, on the hash of `domain` and a seed. Each seed in `seeds` gives one matrix
/// to each of `matrices`, in turn.
pub(super) fn sample_matrices(
    cpu: Cpu,
    params: Params,
    domain: u8,
    seeds: &[u8],
    mut matrices: [&mut [u16]; 3],
) {
    let (domain, len) = (&[domain], params.seed_se_len());
    let message = |i: usize| [domain, &seeds[i * len..][..len], &[]];
    let streams = &mut matrices.each_mut().map(|it| bytemuck::cast_slice_mut(it));
    shake_each(cpu, params, seeds.len() / len, &message, streams);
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
