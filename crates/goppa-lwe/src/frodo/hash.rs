//! The set's SHAKE, and the errors that are drawn from it.

use super::params::{Params, Size};
use goppa_arch::{Cpu, Vector};
use goppa_base::shake::{BLANK, Shake128, Shake256};

/// Fills `output` with the hash of the concatenated `parts`.
pub(super) fn shake(cpu: Cpu, params: Params, parts: &[&[u8]], output: &mut [u8]) {
    fn with<V: Vector>(size: Size, parts: &[&[u8]], output: &mut [u8]) {
        match size {
            Size::N640 => Shake128::<V>::new(&mut { BLANK }, parts).squeeze(output),
            _ => Shake256::<V>::new(&mut { BLANK }, parts).squeeze(output),
        }
    }
    let size = params.size;
    dispatch!(cpu, with::<V>(size: Size, parts: &'a [&'a [u8]], output: &'a mut [u8]));
}

/// The draft's SampleMatrix, on the hash of `domain` and `seed`.
pub(super) fn sample(cpu: Cpu, params: Params, domain: u8, seed: &[u8], errors: &mut [u16]) {
    shake(
        cpu,
        params,
        &[&[domain], seed],
        bytemuck::cast_slice_mut(errors),
    );
    let noise = params.noise();
    vectorised!(cpu, {
        let noise = { noise };
        for error in errors {
            let bits = u16::from_le(*error);
            *error = noise.sample(bits >> 1, bits);
        }
    });
}
