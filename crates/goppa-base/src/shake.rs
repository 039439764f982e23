//! SHAKE (FIPS 202), compiled with the back end's instructions.

use crate::keccak::{Lanes, one, permute};
use core::marker::PhantomData;
use goppa_arch::Vector;

const RATE_128: usize = 168;
const RATE_256: usize = 136;
const FIRST_PADDING: u8 = 0x1f;
const LAST_PADDING: u8 = 0x80;

/// A sponge's memory: its state, and any scratch that the permutation needs.
pub type Sponge = [[u64; 25]; one::STATES];
/// Memory for a sponge.
pub const BLANK: Sponge = [[0; 25]; one::STATES];

/// SHAKE128 of some input, as a stream.
pub type Shake128<'a, V> = Shake<'a, V, RATE_128>;
/// SHAKE256 of some input, as a stream.
pub type Shake256<'a, V> = Shake<'a, V, RATE_256>;

/// A sponge that takes and gives `RATE` bytes for each permutation.
pub struct Shake<'a, V, const RATE: usize> {
    sponge: &'a mut Sponge,
    position: usize,
    backend: PhantomData<V>,
}

impl<'a, V: Vector, const RATE: usize> Shake<'a, V, RATE> {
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

    /// Fills `output` with the stream's next bytes.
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
pub fn hash_each<'a, V: Vector, L: Lanes, const PARTS: usize>(
    message: impl Fn(usize) -> [&'a [u8]; PARTS],
    digests: &mut [[u8; 32]],
) {
    let ways = L::WAYS;
    for (group, digests) in digests.chunks_mut(ways).enumerate() {
        let len: usize = message(0).iter().map(|part| part.len()).sum();
        let mut state = [L::splat(0); 25];
        for start in (0..=len).step_by(RATE_256) {
            for way in 0..digests.len() {
                let block: [u8; RATE_256] = padded_block(&message(group * ways + way), start);
                absorb_block::<L>(&mut state, way, &block);
            }
            permute::<V, L>(&mut state);
        }
        let words: &[[u8; 8]] = bytemuck::cast_slice(&state);
        for (way, digest) in digests.iter_mut().enumerate() {
            *digest = bytemuck::cast([0, 1, 2, 3].map(|i| words[i * ways + way]));
        }
    }
}

/// Cuts `outputs` into pieces of `len` bytes, a multiple of 8, and fills piece i with SHAKE128 of
/// `message(i)`, hashing several side by side. A message is shorter than a block.
pub fn expand_each<V: Vector, L: Lanes, const LEN: usize>(
    message: impl Fn(usize) -> [u8; LEN],
    outputs: &mut [u8],
    len: usize,
) {
    let ways = L::WAYS;
    for (group, outputs) in outputs.chunks_mut(ways * len).enumerate() {
        let mut state = [L::splat(0); 25];
        for way in 0..outputs.len() / len {
            let block: [u8; RATE_128] = padded_block(&[&message(group * ways + way)], 0);
            absorb_block::<L>(&mut state, way, &block);
        }
        for start in (0..len).step_by(RATE_128) {
            permute::<V, L>(&mut state);
            let words: &[[u8; 8]] = bytemuck::cast_slice(&state);
            for (way, output) in outputs.chunks_exact_mut(len).enumerate() {
                let rest = output[start..].as_chunks_mut().0;
                let words = &words[way..][..RATE_128 / 8 * ways];
                let copy = |block: &mut [[u8; 8]]| {
                    for (i, bytes) in block.iter_mut().enumerate() {
                        *bytes = words[i * ways];
                    }
                };
                // A whole block has a constant length, so its copying unrolls.
                match rest.first_chunk_mut::<{ RATE_128 / 8 }>() {
                    Some(block) => copy(block),
                    None => copy(rest),
                }
            }
        }
    }
}

#[inline]
fn absorb_block<L: Lanes>(state: &mut [L::Lane; 25], way: usize, block: &[u8]) {
    let words: &mut [u64] = bytemuck::cast_slice_mut(state);
    for (i, bytes) in block.as_chunks().0.iter().enumerate() {
        words[i * L::WAYS + way] ^= u64::from_ne_bytes(*bytes);
    }
}

/// The block that begins `start` bytes into the padded concatenation of `parts`.
fn padded_block<const RATE: usize>(parts: &[&[u8]], mut start: usize) -> [u8; RATE] {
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
