//! SHAKE with its state alone, so that many streams can be open at once. They share one sponge to
//! permute in.

use super::super::params::{Params, Size};
use crate::noise::Noise;
use goppa_arch::lean::KERNELS;
use goppa_base::keccak::{InRegisters, Keccak};
use goppa_base::shake::{RATE_128, RATE_256, Shake, Sponge};

/// The 25 lanes, and then the number of the next to read with the number in a block above it.
pub type Stream = [u64; 26];

/// Entries of 16 bits in a lane.
pub const LANE_ENTRIES: usize = 4;

/// Fills `output` with the set's hash of the concatenated `parts`.
#[inline(never)]
pub fn hash(params: Params, sponge: &mut Sponge, parts: &[&[u8]], output: &mut [u8]) {
    match params.size {
        Size::N640 => Shake::<InRegisters, RATE_128>::new(sponge, parts).squeeze(output),
        _ => Shake::<InRegisters, RATE_256>::new(sponge, parts).squeeze(output),
    }
}

/// A stream, with the sponge on loan.
pub struct Reader<'a>(pub &'a mut Stream, pub &'a mut Sponge);

impl Reader<'_> {
    /// Starts the set's hash of `parts`.
    pub fn open(&mut self, params: Params, parts: &[&[u8]]) {
        match params.size {
            Size::N640 => self.open_at::<RATE_128>(parts),
            _ => self.open_at::<RATE_256>(parts),
        }
    }

    pub fn open_at<const RATE: usize>(&mut self, parts: &[&[u8]]) {
        Shake::<InRegisters, RATE>::new(self.1, parts);
        copy_state(self.0, &self.1[0]);
        *self.place() = [RATE as u32 / 8; 2];
    }

    /// The next lane's number, and the lanes in a block.
    #[inline(always)]
    fn place(&mut self) -> &mut [u32; 2] {
        bytemuck::cast_mut(&mut self.0[25])
    }

    #[inline(never)]
    fn permute(&mut self) {
        copy_state(&mut self.1[0], self.0);
        InRegisters::permute(self.1);
        copy_state(self.0, &self.1[0]);
    }

    /// Moves on by `entries`, a whole number of lanes.
    pub fn skip(&mut self, entries: usize) {
        let [mut next, block] = *self.place();
        next += (entries / LANE_ENTRIES) as u32;
        while next > block {
            self.permute();
            next -= block;
        }
        self.place()[0] = next;
    }

    /// Fills `entries`, a whole number of lanes, with the stream's little-endian words.
    #[inline(never)]
    pub fn read(&mut self, entries: &mut [u16]) {
        let [mut next, block] = self.place().map(|number| number as usize);
        for entries in entries.as_chunks_mut::<LANE_ENTRIES>().0 {
            if next == block {
                self.permute();
                next = 0;
            }
            let lane = InRegisters::decode_lane(next, self.0[next]);
            *entries = bytemuck::cast::<_, [u16; 4]>(lane.to_le_bytes()).map(u16::from_le);
            next += 1;
        }
        self.place()[0] = next as u32;
    }

    /// SampleMatrix, section 6.5, for the next `errors`.
    #[inline(never)]
    pub fn sample(&mut self, noise: &Noise, errors: &mut [u16]) {
        self.read(errors);
        for errors in errors.as_chunks_mut().0 {
            noise.sample_four(errors);
        }
    }
}

#[inline(always)]
fn copy_state(to: &mut [u64], from: &[u64]) {
    let (to, from) = to
        .first_chunk_mut()
        .zip(from.first_chunk())
        .expect("25 lanes");
    match KERNELS {
        Some(kernels) => (kernels.copy_state)(to, from),
        None => *to = *from,
    }
}
