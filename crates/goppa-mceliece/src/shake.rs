//! SHAKE256 (FIPS 202), compiled with the back end's instructions.

use crate::dispatch::Machine;
use crate::keccak::{Lanes, one, permute};
use crate::params::{Params, Size};
use core::marker::PhantomData;
use goppa_arch::{Cpu, Vector};

const RATE: usize = 136;
const FIRST_PADDING: u8 = 0x1f;
const LAST_PADDING: u8 = 0x80;

/// A sponge's memory: its state, and any scratch that the permutation needs.
pub type Sponge = [[u64; 25]; one::STATES];
pub const BLANK: Sponge = [[0; 25]; one::STATES];

/// SHAKE256 of some input, as a stream.
pub struct Shake256<'a, V> {
    sponge: &'a mut Sponge,
    position: usize,
    backend: PhantomData<V>,
}

impl<'a, V: Vector> Shake256<'a, V> {
    /// Absorbs the concatenation of `parts`, ready to squeeze.
    #[inline]
    pub fn new(sponge: &'a mut Sponge, parts: &[&[u8]]) -> Self {
        sponge[0].fill(0);
        let mut shake = Self {
            sponge,
            position: 0,
            backend: PhantomData,
        };
        for part in parts {
            shake.absorb(part);
        }
        shake.absorb(&[FIRST_PADDING]);
        let last = RATE / 8 - 1;
        shake.sponge[0][last] ^= one::encode_lane(last, u64::from(LAST_PADDING) << 56);
        shake.position = RATE;
        shake
    }

    #[inline(never)]
    fn absorb(&mut self, mut input: &[u8]) {
        while !input.is_empty() {
            let (index, skip, len) = self.advance(input.len());
            let (now, lanes) = (
                input.split_off(..len).unwrap_or_default(),
                &mut self.sponge[0],
            );
            if len < 8 {
                let lane = now
                    .iter()
                    .rev()
                    .fold(0, |lane, &byte| lane << 8 | u64::from(byte));
                lanes[index] ^= one::encode_lane(index, lane << (8 * skip));
            }
            for (index, bytes) in (index..RATE / 8).zip(now.as_chunks().0) {
                lanes[index] ^= one::encode_lane(index, u64::from_le_bytes(*bytes));
            }
        }
    }

    pub fn squeeze(&mut self, mut output: &mut [u8]) {
        while !output.is_empty() {
            let (index, skip, len) = self.advance(output.len());
            let (now, lanes) = (
                output.split_off_mut(..len).unwrap_or_default(),
                &self.sponge[0],
            );
            if len < 8 {
                now.copy_from_slice(
                    &one::decode_lane(index, lanes[index]).to_le_bytes()[skip..][..len],
                );
            }
            for (index, bytes) in (index..RATE / 8).zip(now.as_chunks_mut().0) {
                *bytes = one::decode_lane(index, lanes[index]).to_le_bytes();
            }
        }
    }

    /// Moves on by whole lanes or within one, by at most `limit` bytes. Returns the first lane, the
    /// bytes to skip in it, and the length.
    #[inline(always)]
    fn advance(&mut self, limit: usize) -> (usize, usize, usize) {
        if self.position == RATE {
            one::permute::<V>(self.sponge);
            self.position = 0;
        }
        let (index, skip) = (self.position / 8, self.position % 8);
        let len = match skip {
            0 if limit >= 8 => (limit - limit % 8).min(RATE - self.position),
            _ => limit.min(8 - skip),
        };
        self.position += len;
        (index, skip, len)
    }
}

/// Writes the first 32 bytes of SHAKE256 of each message to `digests`, back to back, hashing
/// several side by side. `message(i)` gives the parts of message i. All have the same length.
pub fn hash_each<'a, K: Machine, const PARTS: usize>(
    message: impl Fn(usize) -> [&'a [u8]; PARTS],
    digests: &mut [[u8; 32]],
) {
    let ways = K::Keccak::WAYS;
    for (group, digests) in digests.chunks_mut(ways).enumerate() {
        let len: usize = message(0).iter().map(|part| part.len()).sum();
        let mut state = [K::Keccak::splat(0); 25];
        for start in (0..=len).step_by(RATE) {
            let words: &mut [u64] = bytemuck::cast_slice_mut(&mut state);
            for way in 0..digests.len() {
                let block = padded_block(&message(group * ways + way), start);
                for (i, bytes) in block.as_chunks().0.iter().enumerate() {
                    words[i * ways + way] ^= u64::from_ne_bytes(*bytes);
                }
            }
            permute::<K::V, K::Keccak>(&mut state);
        }
        let words: &[[u8; 8]] = bytemuck::cast_slice(&state);
        for (way, digest) in digests.iter_mut().enumerate() {
            *digest = bytemuck::cast([0, 1, 2, 3].map(|i| words[i * ways + way]));
        }
    }
}

/// The block that begins `start` bytes into the padded concatenation of `parts`.
fn padded_block(parts: &[&[u8]], mut start: usize) -> [u8; RATE] {
    let (mut block, mut filled) = ([0; RATE], 0);
    for part in parts {
        let rest = &part[start.min(part.len())..];
        let len = rest.len().min(RATE - filled);
        block[filled..][..len].copy_from_slice(&rest[..len]);
        (filled, start) = (filled + len, start.saturating_sub(part.len()));
    }
    if filled < RATE {
        block[filled] = FIRST_PADDING;
        block[RATE - 1] ^= LAST_PADDING;
    }
    block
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
