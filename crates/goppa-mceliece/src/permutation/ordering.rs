//! The field ordering π, whose first n entries give the support.

use super::benes;
use super::sort::{Shape, sort};
use crate::field::Gf;
use crate::field::sliced::{self, Sliced};
use crate::lanes::{lane, lane_numbers};
use crate::machine::Machine;
use goppa_arch::ct::Mask;
use goppa_arch::{Vector, WIDEST, kernel};
use goppa_base::shake::Shake256;
use goppa_base::workspace::{Workspace, room};

/// Bytes of workspace for [`Pairs`], which are also enough for [`from_control_bits`].
pub const fn ordering_room(m: usize) -> usize {
    room(&[8 << m])
}

/// The pairs (a_i, i) of FieldOrdering.
pub struct Pairs<'a, K: Machine> {
    /// A vector of integers and a vector of their indices. Once they are sorted, the ranks run down
    /// the first lane of all the items, then down the second, and so on.
    items: &'a mut [[K::V; 2]],
}

impl<'a, K: Machine> Pairs<'a, K> {
    /// Reads `count` integers of 32 bits.
    pub fn read(
        stream: &mut Shake256<K::Keccak>,
        count: usize,
        mut workspace: Workspace<'a>,
    ) -> Self {
        let all: &mut [[K::V; 2]] = workspace.take(count / K::V::LANES);
        let items = &mut *all;
        kernel!(K::V, |stream, items| {
            for (i, [key, index]) in items.iter_mut().enumerate() {
                stream.squeeze(bytemuck::bytes_of_mut(key));
                *index = lane_numbers::<K::V>() | K::V::splat((i * K::V::LANES) as u32);
            }
        });
        Self { items: all }
    }

    pub fn sort(&mut self) {
        sort(self.items, Shape::ONE);
    }

    /// Writes the index that has each rank.
    pub fn write_indices(&self, indices: &mut [u16]) {
        for (k, column) in indices.chunks_mut(self.items.len()).enumerate() {
            for (index, item) in column.iter_mut().zip(&*self.items) {
                *index = lane(item, K::V::LANES + k) as u16;
            }
        }
    }

    /// Whether every integer differs from the one that has the next rank.
    pub fn are_distinct(&self) -> Mask {
        let (items, last) = (&*self.items, self.items.len() - 1);
        let mut distinct = kernel!(K::V, |items| {
            let mut repeats = K::V::zero();
            for row in 1..items.len() {
                repeats = repeats | items[row][0].equal(items[row - 1][0]);
            }
            Mask::zero(repeats.top_bits())
        });
        for k in 1..K::V::LANES {
            distinct &= !Mask::equal(lane(&items[last], k - 1), lane(&items[0], k));
        }
        distinct
    }
}

/// Writes one bit of each π(i), by sending that bit of 0, 1, .., q - 1 through a secret key's Benes
/// network.
pub fn bit_of_each<V: Vector, const M: usize>(control: &[u8], bit: usize, plane: &mut [V]) {
    for (k, byte) in bytemuck::cast_slice_mut::<V, u8>(plane)
        .iter_mut()
        .enumerate()
    {
        *byte = match bit {
            ..3 => [0xaa, 0xcc, 0xf0][bit],
            _ => 0xff * (k >> (bit - 3) & 1) as u8,
        };
    }
    benes::forward::<V, M>(plane, control);
}

/// Recovers π from a secret key's control bits.
pub fn from_control_bits<V: Vector, const M: usize>(
    control: &[u8],
    ordering: &mut [u16],
    mut workspace: Workspace,
) {
    let blocks: &mut [Sliced<V, M>] = workspace.take(ordering.len() / V::BITS);
    let plane: &mut [V] = workspace.take(blocks.len());
    let mut entries = [Gf::ZERO; 8 * WIDEST];
    let entries = &mut entries[..V::BITS];

    for bit in 0..M {
        bit_of_each::<V, M>(control, bit, plane);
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
