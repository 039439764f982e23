//! Sampling the error vector.
//!
//! An attempt releases only its verdict. In particular the samples below n are gathered by a
//! shifting network, not by a cursor, so that nothing shows which they were.

use crate::lanes::{lane, lane_numbers};
use crate::params::Params;
use crate::workspace::{Workspace, room};
use crate::{Error, Random};
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, kernel};

/// An attempt succeeds more than a quarter of the time, so a working generator fails this many
/// with a probability below 2^-106.
pub const MAX_SAMPLING_ATTEMPTS: usize = 256;

/// Lanes for an attempt: its 2t samples, and slack for whole vectors at any place.
const fn lanes(params: Params) -> usize {
    (2 * params.t()).next_multiple_of(8) + 8
}

pub const fn sampling_room(params: Params) -> usize {
    room(&[4 * lanes(params), 4 * params.t()])
}

/// Sets t of the first n bits of `error`, and clears all others.
pub fn sample<V: Vector>(
    params: Params,
    random: &mut Random,
    error: &mut [V],
    mut workspace: Workspace,
) -> Result<(), Error> {
    let positions: &mut [V] = workspace.take_bytes(4 * lanes(params));
    let request = workspace.take(params.t() * if params.n() == params.q() { 2 } else { 4 });
    for _ in 0..MAX_SAMPLING_ATTEMPTS {
        random(request)?;
        let enough = first_in_range(params, request, positions);
        // That an attempt failed tells nothing about the independent one that succeeds.
        if (enough & distinct(params.t(), positions)).declassify() {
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
        let vectors = samples.len().div_ceil(V::LANES);
        let spare = samples.len() - t;
        for bit in 0..(usize::BITS - spare.leading_zeros()) as usize {
            for k in 0..vectors {
                let source = (k * V::LANES + (1 << bit)).min(vectors * V::LANES);
                let arriving = V::load(&bytemuck::cast_slice(positions)[4 * source..]);
                let staying = positions[k] & !positions[k].spread(DISTANCE + bit);
                positions[k] = staying | (arriving & arriving.spread(DISTANCE + bit));
            }
        }
        for position in positions {
            *position = *position & V::splat(low_bits);
        }
        Mask::below(distance, spare as u32 + 1)
    })
}

/// Whether the first t lanes differ. The lanes after them are overwritten.
fn distinct<V: Vector>(t: usize, positions: &mut [V]) -> Mask {
    kernel!(V, |positions| {
        // On a circle of t, any two are at most t / 2 apart.
        bytemuck::cast_slice_mut::<V, u32>(positions).copy_within(..t / 2 + 2 * V::LANES, t);
        let bytes: &[u8] = bytemuck::cast_slice(positions);
        let mut repeats = V::zero();
        let (count, reach) = (t.div_ceil(V::LANES), (t / 2).div_ceil(V::LANES));
        for shift in 1..=V::LANES {
            let shifted: &[V::Unaligned] =
                bytemuck::cast_slice(&bytes[4 * shift..][..(count + reach - 1) * V::BYTES]);
            for step in 0..reach {
                for (own, other) in positions[..count].iter().zip(&shifted[step..]) {
                    repeats = repeats | own.equal(V::read(other));
                }
            }
        }
        Mask::zero(repeats.top_bits())
    })
}

/// Offers each of the first t positions to every lane of `error`.
fn set_bits<V: Vector>(t: usize, positions: &[V], error: &mut [V]) {
    /// Vectors built at a time, in registers.
    const TILE: usize = 4;
    kernel!(
        V,
        |positions, error| for (tile, out) in error.chunks_mut(TILE).enumerate() {
            let (mut numbers, mut bits) = ([V::zero(); TILE], [V::zero(); TILE]);
            unroll!(TILE, |k| {
                numbers[k] = lane_numbers::<V>() | V::splat(((tile * TILE + k) * V::LANES) as u32);
            });
            for i in 0..t {
                let position = lane(positions, i);
                let (number, bit) = (V::splat(position / 32), V::splat(1 << (position % 32)));
                unroll!(TILE, |k| bits[k] =
                    bits[k] | (numbers[k].equal(number) & bit));
            }
            out.copy_from_slice(&bits[..out.len()]);
        }
    )
}
