//! Several messages of one length at a time, as many as the back end's vector holds states.

use super::{BLANK, FIRST_PADDING, LAST_PADDING, RATE_256, Shake};
use crate::keccak::{Keccak, Lanes, permute};

/// Writes the first 32 bytes of SHAKE256 of each message to `digests`. See [`shake_each`].
#[inline]
pub fn hash_each<'a, H: Keccak, const PARTS: usize>(
    message: impl Fn(usize) -> [&'a [u8]; PARTS],
    digests: &mut [[u8; 32]],
) {
    shake_each::<H, RATE_256, PARTS>(digests.len(), &message, &mut [digests.as_flattened_mut()]);
}

/// Hashes `count` messages of one length. `message(i)` gives the parts of message i.
///
/// Each of `outputs` is cut into `count` equal pieces, of whole 8-byte words. The stream of message i
/// fills piece i of the first output, goes on with piece i of the second, and so on.
pub fn shake_each<'a, H: Keccak, const RATE: usize, const PARTS: usize>(
    count: usize,
    message: &dyn Fn(usize) -> [&'a [u8]; PARTS],
    outputs: &mut [&mut [u8]],
) {
    for first in (0..count).step_by(H::Lanes::WAYS) {
        let ways = H::Lanes::WAYS.min(count - first);
        let pieces = outputs.iter_mut().map(|output| {
            let len = output.len() / count;
            &mut output[first * len..][..ways * len]
        });
        if H::Lanes::WAYS == 1 || ways == 1 {
            let sponge = &mut { BLANK };
            let mut shake = Shake::<H, RATE>::new(sponge, &message(first));
            pieces.for_each(|piece| shake.squeeze(piece));
            continue;
        }
        let mut states = States::<H, RATE>::new();
        let len: usize = message(first).iter().map(|part| part.len()).sum();
        for start in (0..=len).step_by(RATE) {
            (0..ways).for_each(|way| states.absorb(way, &message(first + way), start));
            states.permute();
        }
        pieces.for_each(|pieces| states.squeeze(ways, pieces.as_chunks_mut().0));
    }
}

/// Sponges in step with each other. Word i of state `way` is word `i * WAYS + way` of `lanes`.
struct States<H: Keccak, const RATE: usize> {
    lanes: [<H::Lanes as Lanes>::Lane; 25],
    /// The words of each state that have been squeezed since the last permutation.
    used: usize,
}

impl<H: Keccak, const RATE: usize> States<H, RATE> {
    #[inline(always)]
    fn new() -> Self {
        let lanes = bytemuck::Zeroable::zeroed();
        Self { lanes, used: 0 }
    }

    fn permute(&mut self) {
        permute::<H::V, H::Lanes>(&mut self.lanes);
        self.used = 0;
    }

    /// Adds the block that begins `start` bytes into the padded concatenation of `parts`.
    fn absorb(&mut self, way: usize, parts: &[&[u8]], start: usize) {
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.lanes);
        let words = &mut words[way..][..RATE / 8 * H::Lanes::WAYS];
        let mut add = |block: &[u8; RATE]| {
            for (i, bytes) in block.as_chunks().0.iter().enumerate() {
                words[i * H::Lanes::WAYS] ^= u64::from_ne_bytes(*bytes);
            }
        };
        match parts[0].get(start..).and_then(<[u8]>::first_chunk) {
            Some(block) => add(block),
            None => add(&padded_block(parts, start)),
        }
    }

    /// Cuts `output` into a piece for each of the first `ways` states, and fills them.
    fn squeeze(&mut self, ways: usize, output: &mut [[u8; 8]]) {
        let (len, mut done) = (output.len() / ways, 0);
        while done < len {
            if self.used == RATE / 8 {
                self.permute();
            }
            let count = (RATE / 8 - self.used).min(len - done);
            let words: &[[u8; 8]] = bytemuck::cast_slice(&self.lanes[self.used..]);
            for way in 0..ways {
                let mut copy = |count: usize| {
                    let words = &words[way..][..count * H::Lanes::WAYS];
                    for (i, word) in output[way * len + done..][..count].iter_mut().enumerate() {
                        *word = words[i * H::Lanes::WAYS];
                    }
                };
                // A whole block has a constant length, so its copying unrolls.
                match count == RATE / 8 {
                    true => copy(RATE / 8),
                    false => copy(count),
                }
            }
            (self.used, done) = (self.used + count, done + count);
        }
    }
}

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
