//! Sampling the error vector.
//!
//! An attempt releases only its verdict. In particular the samples below n are gathered by a
//! shifting network, not by a cursor, so that nothing shows which they were.

use crate::params::Params;
use crate::{Error, Random};
use core::cell::Cell;
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, kernel};
use goppa_base::workspace::{WIDEST, largest, room};

/// An attempt succeeds more than a quarter of the time, so a working generator fails this many
/// with a probability below 2^-106.
pub const MAX_SAMPLING_ATTEMPTS: usize = 256;

/// Bytes for an attempt: a lane for each of its 2t samples, and a vector of zeros after them.
const fn attempt_len(params: Params) -> usize {
    (8 * params.t()).next_multiple_of(WIDEST) + WIDEST
}

/// Bytes for the error vector, in whole vectors.
pub const fn error_len(params: Params) -> usize {
    room(&[params.n() / 8])
}

/// Bytes that [`sample`] needs. The error vector overwrites all but the first t positions.
pub const fn sampling_room(params: Params) -> usize {
    let positions = room(&[4 * params.t()]);
    largest(&[
        attempt_len(params) + positions + 2 * WIDEST,
        positions + error_len(params),
    ])
}

/// Writes an error vector to the last [`error_len`] bytes of `memory`. The rest is scratch.
#[inline(always)]
pub fn sample<V: Vector>(
    params: Params,
    random: &mut Random,
    memory: &mut [V],
) -> Result<(), Error> {
    let request_len = params.t() * if params.n() == params.q() { 2 } else { 4 };
    for _ in 0..MAX_SAMPLING_ATTEMPTS {
        let (positions, scratch) = memory.split_at_mut(attempt_len(params) / V::BYTES);
        let request = &mut bytemuck::cast_slice_mut(scratch)[..request_len];
        random(request)?;
        let enough = first_in_range(params, request, positions);
        // That an attempt failed tells nothing about the independent one that succeeds.
        if (enough & distinct(params.t(), positions, scratch)).declassify() {
            let (positions, error) =
                memory.split_at_mut(memory.len() - error_len(params) / V::BYTES);
            set_bits(params.t(), positions, error);
            return Ok(());
        }
    }
    Err(Error::SamplingExhausted)
}

/// Brings the samples below n to the front, in order, and tells whether there are t of them.
fn first_in_range<V: Vector>(params: Params, request: &[u8], positions: &mut [V]) -> Mask {
    const DISTANCE: usize = 16;
    let (n, t, low_bits) = (params.n() as u32, params.t(), params.q() as u32 - 1);
    let samples = request.as_chunks::<2>().0;
    kernel!(V, |samples, positions| {
        // A sample in range is tagged with the distance that it has to move; the others are zero.
        let entries: &mut [u32] = bytemuck::cast_slice_mut(positions);
        let mut distance = 0_u32;
        for (entry, bytes) in entries.iter_mut().zip(samples) {
            let sample = u32::from(u16::from_le_bytes(*bytes)) & low_bits;
            let in_range = Mask::below(sample, n).bits();
            *entry = ((sample | distance << DISTANCE) & in_range).to_le();
            distance = distance.wrapping_add(!in_range & 1);
        }
        entries[samples.len()..].fill(0);

        // Moving by the low bits of the distances first, no two samples ever meet.
        let (vectors, spare) = (samples.len().div_ceil(V::LANES), samples.len() - t);
        for bit in 0..(usize::BITS - spare.leading_zeros()) as usize {
            let tag = DISTANCE + bit;
            if 1 << bit < V::LANES {
                let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut positions[..=vectors]);
                for k in 0..vectors {
                    let window = &mut bytes[k * V::BYTES..][..2 * V::BYTES];
                    let (own, other) = (V::load(window), V::load(&window[4 << bit..]));
                    (own ^ tagged(own, tag) ^ tagged(other, tag)).store(window);
                }
            } else {
                let cells = Cell::from_mut(&mut positions[..vectors]).as_slice_of_cells();
                for (own, other) in cells.iter().zip(&cells[(1 << bit) / V::LANES..]) {
                    let moving = tagged(other.get(), tag);
                    other.set(other.get() ^ moving);
                    own.set(own.get() ^ moving);
                }
            }
        }
        for position in &mut positions[..t.div_ceil(V::LANES)] {
            *position = *position & V::splat(low_bits);
        }
        Mask::below(distance, spare as u32 + 1)
    })
}

/// The lanes that have this bit set, and zeros for the others.
#[inline(always)]
fn tagged<V: Vector>(lanes: V, bit: usize) -> V {
    lanes & lanes.spread(bit)
}

/// Whether the first t lanes of `positions` differ.
fn distinct<V: Vector>(t: usize, positions: &[V], scratch: &mut [V]) -> Mask {
    kernel!(V, |positions, scratch| {
        // On a circle of t, any two are at most t / 2 apart. It is unrolled in 16-bit halves.
        let halves = 2 * V::LANES;
        let (count, reach) = (t.div_ceil(4 * halves), (t / 2).div_ceil(halves));
        let circle: &mut [u16] = bytemuck::cast_slice_mut(scratch);
        let circle = &mut circle[..(4 * count + reach) * halves];
        for lap in circle.chunks_mut(t) {
            for (half, &lane) in lap
                .iter_mut()
                .zip(bytemuck::cast_slice::<V, u32>(positions))
            {
                *half = (u32::from_le(lane) as u16).to_le();
            }
        }

        let mut repeats = V::zero();
        for (k, own) in scratch.as_chunks::<4>().0[..count].iter().enumerate() {
            let own = *own;
            for shift in 1..=halves {
                let ahead =
                    &bytemuck::cast_slice(&scratch[4 * k..])[2 * shift..][..(reach + 3) * V::BYTES];
                for others in bytemuck::cast_slice::<u8, V::Unaligned>(ahead).windows(4) {
                    unroll!(4, |i| {
                        repeats = repeats | own[i].equal_halves(V::read(&others[i]));
                    });
                }
            }
        }
        Mask::zero((repeats | repeats.shift_up(16)).top_bits())
    })
}

#[cfg(cortex_m4)]
fn set_bits<V: Vector>(t: usize, positions: &[V], error: &mut [V]) {
    crate::cortex_m4::set_bits(&positions[..t], error);
}

/// Offers each of the first t positions to every lane of `error`.
#[cfg(not(cortex_m4))]
fn set_bits<V: Vector>(t: usize, positions: &[V], error: &mut [V]) {
    if V::MANY_REGISTERS {
        set_bits_by::<V, 16>(t, positions, error);
    } else {
        set_bits_by::<V, 8>(t, positions, error);
    }
}

/// Builds `TILE` vectors at a time, in registers.
#[cfg(not(cortex_m4))]
fn set_bits_by<V: Vector, const TILE: usize>(t: usize, positions: &[V], error: &mut [V]) {
    kernel!(V, |positions, error| {
        for (tile, out) in error.chunks_mut(TILE).enumerate() {
            // A position's bits are, from the bottom: the bit, the lane, the vector and the tile.
            let vector_bit = V::BITS.ilog2() as usize;
            let lane_and_tile = V::splat(!(31 | ((TILE - 1) * V::BITS) as u32));
            let places = crate::lanes::lane_numbers::<V>().shift_up(5)
                | V::splat((tile * TILE * V::BITS) as u32);

            // Sum k takes the bits of every vector whose number has all the ones of k. That costs
            // one AND each, where picking the one vector would cost two operations.
            let mut sums = [V::zero(); TILE];
            for &position in &bytemuck::cast_slice::<V, u32>(positions)[..t] {
                let position = u32::from_le(position);
                let (all, bit) = (V::splat(position), V::splat(1 << (position % 32)));
                let mut terms = [places.equal(all & lane_and_tile) & bit; TILE];
                unroll!(TILE, |k| {
                    if let Some(top) = k.checked_ilog2() {
                        terms[k] = terms[k - (1 << top)] & all.spread(vector_bit + top as usize);
                    }
                    sums[k] ^= terms[k];
                });
            }
            unroll!(TILE.ilog2() as usize, |level| {
                unroll!(TILE, |k| {
                    if k >> level & 1 == 0 {
                        sums[k] ^= sums[k + (1 << level)];
                    }
                });
            });
            out.copy_from_slice(&sums[..out.len()]);
        }
    })
}
