//! SHAKE256 (FIPS 202), compiled with the back end's instructions.

use crate::dispatch::Machine;
use crate::keccak::{Lanes, Single, permute};
use crate::params::{Params, Size};
use core::marker::PhantomData;
use goppa_arch::{Cpu, Vector, kernel};

const RATE: usize = 136;
const FIRST_PADDING: u8 = 0x1f;
const LAST_PADDING: u8 = 0x80;

/// A sponge. Its owner's stack is wiped with it.
pub struct Shake256<V> {
    /// Little-endian lanes.
    state: [u64; 25],
    position: usize,
    backend: PhantomData<V>,
}

impl<V: Vector> Shake256<V> {
    /// Absorbs the concatenation of `parts`, ready to squeeze.
    pub fn new(parts: &[&[u8]]) -> Self {
        let mut sponge = Self {
            state: [0; 25],
            position: 0,
            backend: PhantomData,
        };
        for part in parts {
            sponge.absorb(part);
        }
        sponge.absorb_padding();
        sponge
    }

    fn absorb(&mut self, mut input: &[u8]) {
        let sponge = self;
        kernel!(V, |sponge| while !input.is_empty() {
            let block = sponge.next_bytes(input.len());
            let (now, later) = input.split_at(block.len());
            block
                .iter_mut()
                .zip(now)
                .for_each(|(byte, input)| *byte ^= input);
            input = later;
        })
    }

    fn absorb_padding(&mut self) {
        self.absorb(&[FIRST_PADDING]);
        bytemuck::bytes_of_mut(&mut self.state)[RATE - 1] ^= LAST_PADDING;
        self.position = RATE;
    }

    #[inline]
    pub fn squeeze(&mut self, mut output: &mut [u8]) {
        while !output.is_empty() {
            let block = self.next_bytes(output.len());
            let (now, later) = output.split_at_mut(block.len());
            now.copy_from_slice(block);
            output = later;
        }
    }

    /// The next bytes of the rate: at least one, and at most `limit`.
    #[inline(always)]
    fn next_bytes(&mut self, limit: usize) -> &mut [u8] {
        if self.position == RATE {
            permute::<V, Single>(&mut self.state);
            self.position = 0;
        }
        let start = self.position;
        self.position = RATE.min(start + limit);
        &mut bytemuck::bytes_of_mut(&mut self.state)[start..self.position]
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
        Shake256::<K::V>::new(&[input]).squeeze(output);
    }
    let any = Params {
        size: Size::N348864,
        semi_systematic: false,
        confirmation: false,
    };
    dispatch!(cpu, run(any, input: &'a [u8], output: &'a mut [u8]) -> ())
}
