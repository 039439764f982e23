//! The three functions of the secret d: the message's mask, the tag and the sparse vector r.

use super::params::{MAX_M, Params};
use cshake::CShake256;
use cshake::digest::{ExtendableOutput, Update};
use sha2::{Digest, Sha512};

/// Our choice: the round-1 mask could not be recovered. It has to be independent of the tag.
pub(super) fn mask(d: &[u8], output: &mut [u8]) {
    tuple_hash(b"Lizard.CCA.G", d, output);
}

/// The start of SHA-512, with each eight bytes reversed.
pub(super) fn tag(input: &[u8], output: &mut [u8]) {
    output.copy_from_slice(&Sha512::digest(input)[..output.len()]);
    output.chunks_mut(8).for_each(<[u8]>::reverse);
}

/// A vector of length m with the set's number of entries ±1. Its time depends on `input`.
pub(super) fn sparse(params: Params, input: &[u8]) -> [i8; MAX_M] {
    let (mut r, mut missing) = ([0; MAX_M], params.weight);
    // A field is a position, an unused bit and a sign.
    let field_bits = params.m.ilog2() + 2;
    let [mut buffer, mut next] = [[0; MAX_M / 8]; 2];
    let (buffer, next) = (&mut buffer[..params.m / 8], &mut next[..params.m / 8]);
    tuple_hash(b"", input, buffer);
    loop {
        for bytes in buffer.as_chunks().0 {
            for index in 0..64 / field_bits {
                let field = (u64::from_le_bytes(*bytes) >> (index * field_bits)) as usize;
                let entry = &mut r[field & (params.m - 1)];
                if *entry == 0 && missing > 0 {
                    *entry = 2 * (field >> (field_bits - 1) & 1) as i8 - 1;
                    missing -= 1;
                }
            }
        }
        if missing == 0 {
            return r;
        }
        tuple_hash(b"", buffer, next);
        buffer.copy_from_slice(next);
    }
}

/// TupleHash256 (NIST SP 800-185) of the tuple with the one element `input`.
fn tuple_hash(customisation: &[u8], input: &[u8], output: &mut [u8]) {
    let lengths = [input.len(), output.len()].map(|len| (8 * len as u16).to_be_bytes());
    let [input_bits, output_bits] = lengths.each_ref().map(|bytes| {
        let leading_zero = usize::from(bytes[0] == 0);
        &bytes[leading_zero..]
    });
    let mut hash = CShake256::new_with_function_name(b"TupleHash", customisation);
    let (before, after) = ([input_bits.len() as u8], [output_bits.len() as u8]);
    for part in [&before, input_bits, input, output_bits, &after] {
        hash.update(part);
    }
    hash.finalize_xof_into(output);
}
