//! Small errors by inversion sampling, in constant time.

use goppa_arch::{IS_MICROCONTROLLER, ct::opaque};

/// A distribution on 0, ±1, ±2 and so on. An error's magnitude is the number of thresholds below a
/// uniform draw.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    thresholds: [u16; 12],
    /// The compiler must not know that a sign has two values, or it may branch on it.
    one: u16,
}

impl Noise {
    /// Takes at most twelve thresholds, all below 2^15.
    pub(crate) fn new(given: &[u16]) -> Self {
        let mut thresholds = [0x7fff; 12];
        thresholds[..given.len()].copy_from_slice(given);
        let one = opaque(1) as u16;
        Self { thresholds, one }
    }

    /// The largest magnitude of an error.
    pub(crate) fn largest(&self) -> u16 {
        self.sample(0x7fff, 0)
    }

    /// FrodoKEM's Sample, section 6.4: the error for a `draw` below 2^15, negative if `sign` is odd.
    #[inline(always)]
    pub(crate) fn sample(&self, draw: u16, sign: u16) -> u16 {
        let mut magnitude = 0_u16;
        unroll!(12, |i| {
            let mut gap = self.thresholds[i].wrapping_sub(draw);
            // Without vectors the compiler could make a comparison of this, and a branch of that.
            if IS_MICROCONTROLLER {
                gap = opaque(gap.into()) as u16;
            }
            magnitude = magnitude.wrapping_add(gap >> 15);
        });
        let negative = (sign & self.one).wrapping_neg();
        (magnitude ^ negative).wrapping_sub(negative)
    }

    /// The same for four words that each hold a draw above a sign, with two draws in a register.
    #[inline(always)]
    pub(crate) fn sample_four(&self, words: &mut [u16; 4]) {
        const ONES: u32 = 0x1_0001;
        let pairs: [u32; 2] = bytemuck::cast(*words);
        let (draws, mut magnitudes) = (pairs.map(|pair| pair >> 1 & (0x7fff * ONES)), [0_u32; 2]);
        unroll!(12, |i| {
            // This carries into bit 15 of each draw that is above the threshold.
            let gap = u32::from(self.thresholds[i] ^ 0x7fff) * ONES;
            unroll!(2, |k| magnitudes[k] = magnitudes[k]
                .wrapping_add(draws[k].wrapping_add(gap) >> 15 & ONES));
        });
        let magnitudes: [u16; 4] = bytemuck::cast(magnitudes);
        unroll!(4, |i| {
            let negative = (words[i] & self.one).wrapping_neg();
            words[i] = (magnitudes[i] ^ negative).wrapping_sub(negative);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_draw_counts_the_thresholds_below_it() {
        let thresholds = [0, 9142, 23462, 32765];
        let noise = Noise::new(&thresholds);
        for draw in 0..1 << 15 {
            let below = thresholds.iter().filter(|&&each| each < draw).count() as i16;
            assert_eq!(noise.sample(draw, 6) as i16, below);
            assert_eq!(noise.sample(draw, 7) as i16, -below);
            let mut words = [2 * draw, 0xffff, 0, 2 * draw + 1];
            noise.sample_four(&mut words);
            assert_eq!(words.map(|word| word as i16), [below, -4, 0, -below]);
        }
    }
}
