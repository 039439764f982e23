//! Several messages of one length at a time, as many as the back end's vector holds states.

use super::{BLANK, FIRST_PADDING, LAST_PADDING, RATE_256, Shake, Sponge};
use crate::keccak::{Keccak, Lanes, permute};
use goppa_arch::kernel;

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

/// A hash that has taken some whole blocks of its message.
pub struct Begun {
    sponge: Sponge,
    /// The bytes in those blocks.
    len: usize,
}

impl Begun {
    /// A hash that has taken nothing.
    pub const NOT: Self = Self {
        sponge: BLANK,
        len: 0,
    };

    /// Fills `outputs` in turn with the hash of `seed`, which is shorter than a block. Meanwhile a
    /// second state of the vector, where there is one, begins to hash `start`: as many blocks as
    /// the first output takes. That costs less than hashing them apart.
    pub fn beside<H: Keccak, const RATE: usize>(
        &mut self,
        start: &[u8],
        seed: &[&[u8]],
        outputs: &mut [&mut [u8]],
    ) {
        let (sponge, len) = (
            &mut { BLANK },
            start.len().min(outputs[0].len()) / RATE * RATE,
        );
        if H::Lanes::WAYS == 1 || len == 0 {
            let mut shake = Shake::<H, RATE>::new(sponge, seed);
            return outputs.iter_mut().for_each(|output| shake.squeeze(output));
        }
        let mut states = States::<H, RATE>::new();
        states.absorb(0, seed, 0);
        for at in (0..len).step_by(RATE) {
            states.absorb(1, &[start], at);
            states.permute();
            states.copy(0, 0, outputs[0][at..][..RATE].as_chunks_mut().0);
        }
        (sponge[0], self.sponge[0], self.len) = (states.state(0), states.state(1), len);
        let mut shake = Shake::<H, RATE>::at(sponge, RATE);
        shake.squeeze(&mut outputs[0][len..]);
        outputs[1..]
            .iter_mut()
            .for_each(|output| shake.squeeze(output));
    }

    /// Fills `output` with the hash of `start` and `end`. `start` is the one that this has begun.
    pub fn finish<H: Keccak, const RATE: usize>(
        &mut self,
        [start, end]: [&[u8]; 2],
        output: &mut [u8],
    ) {
        let shake = Shake::<H, RATE>::at(&mut self.sponge, 0);
        shake
            .ending_with(&[&start[self.len..], end])
            .squeeze(output);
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

    fn state(&self, way: usize) -> [u64; 25] {
        let words: &[u64] = bytemuck::cast_slice(&self.lanes);
        core::array::from_fn(|i| words[i * H::Lanes::WAYS + way])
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
            if count == RATE / 8 && ways == H::Lanes::WAYS {
                self.copy_blocks(&mut output[done..], len);
            } else {
                for (way, piece) in output.chunks_mut(len).enumerate() {
                    self.copy(way, self.used, &mut piece[done..][..count]);
                }
            }
            (self.used, done) = (self.used + count, done + count);
        }
    }

    /// Fills `output` with the words of one state, from `first` on.
    #[inline(always)]
    fn copy(&self, way: usize, first: usize, output: &mut [[u8; 8]]) {
        for (word, lane) in output.iter_mut().zip(&self.lanes[first..]) {
            *word = bytemuck::cast_slice(core::slice::from_ref(lane))[way];
        }
    }

    /// Copies a whole block of every state, to places `stride` words apart.
    fn copy_blocks(&self, output: &mut [[u8; 8]], stride: usize) {
        let lanes = &self.lanes;
        kernel!(H::V, |lanes, output, stride| {
            let (mut blocks, mut rows) =
                (<[&mut [[u8; 8]]; 8]>::default(), output.chunks_mut(stride));
            unroll!(H::Lanes::WAYS, |way| {
                blocks[way] = &mut rows.next().expect("room for each")[..RATE / 8];
            });
            // Eight lanes at a time, of which the last overlap the ones before.
            unroll!(3, |step| {
                let (start, mut eight) = ((8 * step).min(RATE / 8 - 8), [lanes[0]; 8]);
                unroll!(8, |i| eight[i] = lanes[start + i]);
                H::Lanes::transpose(&mut eight);
                unroll!(8, |i| {
                    let (way, lane) = (i % H::Lanes::WAYS, eight[i]);
                    let words = &mut blocks[way][start + i - way..][..H::Lanes::WAYS];
                    words
                        .as_flattened_mut()
                        .copy_from_slice(bytemuck::bytes_of(&lane));
                });
            });
        })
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
