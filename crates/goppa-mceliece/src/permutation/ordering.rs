//! The field ordering P, whose first n entries give the support.

use super::benes;
use super::sort::{Shape, sort};
use crate::field::Gf;
use crate::field::sliced::{self, Sliced};
use crate::lanes::{lane, lane_numbers};
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, kernel};
use goppa_base::shake::Shake256;
use goppa_base::workspace::{Workspace, room};

/// Enough for either function here.
pub const fn ordering_room(m: usize) -> usize {
    room(&[8 << m])
}

/// Reads q 32-bit integers, and writes for each rank the index of the integer that has it. Tells
/// whether they were distinct.
pub fn from_stream<V: Vector>(
    stream: &mut Shake256<V>,
    ordering: &mut [u16],
    mut workspace: Workspace,
) -> Mask {
    let items: &mut [[V; 2]] = workspace.take(ordering.len() / V::LANES);
    let mut distinct = kernel!(V, |stream| {
        for (i, [key, index]) in items.iter_mut().enumerate() {
            stream.squeeze(bytemuck::bytes_of_mut(key));
            *index = lane_numbers::<V>() | V::splat((i * V::LANES) as u32);
        }
        sort(items, Shape::ONE);

        let mut repeats = V::zero();
        for row in 1..items.len() {
            repeats = repeats | items[row][0].equal(items[row - 1][0]);
        }
        Mask::zero(repeats.top_bits())
    });

    let rows = items.len();
    for (k, column) in ordering.chunks_mut(rows).enumerate() {
        if k > 0 {
            distinct &= !Mask::equal(lane(&items[rows - 1], k - 1), lane(&items[0], k));
        }
        for (entry, item) in column.iter_mut().zip(&*items) {
            *entry = lane(item, V::LANES + k) as u16;
        }
    }
    distinct
}

/// Recovers P by sending each bit of 0, 1, .., q - 1 through a secret key's Benes network.
pub fn from_control_bits<V: Vector, const M: usize>(
    control: &[u8],
    ordering: &mut [u16],
    mut workspace: Workspace,
) {
    let blocks: &mut [Sliced<V, M>] = workspace.take(ordering.len() / V::BITS);
    let plane: &mut [V] = workspace.take(blocks.len());
    let mut entries = [Gf::ZERO; 256];
    let entries = &mut entries[..V::BITS];

    for (k, block) in blocks.iter_mut().enumerate() {
        for (i, entry) in entries.iter_mut().enumerate() {
            *entry = Gf((k * V::BITS + i) as u16);
        }
        sliced::slice(entries, block);
    }
    for bit in 0..M {
        plane
            .iter_mut()
            .zip(&*blocks)
            .for_each(|(bits, block)| *bits = block[bit]);
        benes::forward::<V, M>(plane, control);
        plane
            .iter()
            .zip(&mut *blocks)
            .for_each(|(bits, block)| block[bit] = *bits);
    }
    for (block, ordering) in blocks.iter().zip(ordering.chunks_mut(V::BITS)) {
        sliced::unslice(block, entries);
        ordering
            .iter_mut()
            .zip(&*entries)
            .for_each(|(out, entry)| *out = entry.0);
    }
}
