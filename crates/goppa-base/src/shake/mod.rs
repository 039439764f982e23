//! SHAKE (FIPS 202), compiled with the back end's instructions.

mod side_by_side;

pub use goppa_arch::sponge::{BLANK, Sponge};
pub use side_by_side::{Begun, hash_each, shake_each};

use crate::keccak::{Hashing, Keccak};
use core::marker::PhantomData;
use goppa_arch::Cpu;

/// The bytes that SHAKE128 takes or gives for each permutation.
pub const RATE_128: usize = 168;
/// The same for SHAKE256.
pub const RATE_256: usize = 136;
const FIRST_PADDING: u8 = 0x1f;
const LAST_PADDING: u8 = 0x80;

/// SHAKE128 of some input, as a stream.
pub type Shake128<'a, H> = Shake<'a, H, RATE_128>;
/// SHAKE256 of some input, as a stream.
pub type Shake256<'a, H> = Shake<'a, H, RATE_256>;

/// A sponge that takes and gives `RATE` bytes for each permutation.
pub struct Shake<'a, H, const RATE: usize> {
    sponge: &'a mut Sponge,
    position: usize,
    backend: PhantomData<H>,
}

impl<'a, H: Keccak, const RATE: usize> Shake<'a, H, RATE> {
    /// Absorbs the concatenation of `parts`, ready to squeeze.
    #[inline]
    pub fn new(sponge: &'a mut Sponge, parts: &[&[u8]]) -> Self {
        sponge[0].fill(0);
        Self::at(sponge, 0).ending_with(parts)
    }

    /// Goes on with a sponge, `position` bytes into its block.
    #[inline(always)]
    fn at(sponge: &'a mut Sponge, position: usize) -> Self {
        Self {
            sponge,
            position,
            backend: PhantomData,
        }
    }

    #[inline(always)]
    fn ending_with(mut self, parts: &[&[u8]]) -> Self {
        for part in parts {
            self.absorb(part);
        }
        self.absorb(&[FIRST_PADDING]);
        let last = RATE / 8 - 1;
        self.sponge[0][last] ^= H::encode_lane(last, u64::from(LAST_PADDING) << 56);
        self.position = RATE;
        self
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
                lanes[index] ^= H::encode_lane(index, lane << (8 * skip));
            }
            for (index, bytes) in (index..RATE / 8).zip(now.as_chunks().0) {
                lanes[index] ^= H::encode_lane(index, u64::from_le_bytes(*bytes));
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
                    &H::decode_lane(index, lanes[index]).to_le_bytes()[skip..][..len],
                );
            }
            for (index, bytes) in (index..RATE / 8).zip(now.as_chunks_mut().0) {
                *bytes = H::decode_lane(index, lanes[index]).to_le_bytes();
            }
        }
    }

    /// Moves on by whole lanes or within one, by at most `limit` bytes. Returns the first lane, the
    /// bytes to skip in it, and the length.
    #[inline(always)]
    fn advance(&mut self, limit: usize) -> (usize, usize, usize) {
        if self.position == RATE {
            H::permute(self.sponge);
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

/// Fills `output` with SHAKE128 or SHAKE256 of the concatenated `parts`. `RATE` says which.
pub fn hash<const RATE: usize>(cpu: Cpu, parts: &[&[u8]], output: &mut [u8]) {
    struct Hash<'a, const RATE: usize>(&'a [&'a [u8]], &'a mut [u8]);

    impl<const RATE: usize> Hashing for Hash<'_, RATE> {
        fn with<H: Keccak>(self) {
            Shake::<H, RATE>::new(&mut { BLANK }, self.0).squeeze(self.1);
        }
    }
    Hash::<RATE>(parts, output).on(cpu);
}
