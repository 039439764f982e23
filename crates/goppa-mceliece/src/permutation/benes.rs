//! Applying a Benes network to q bits.
//!
//! A layer of stride w has one control bit for each index x with x & w = 0, in rising order. A one
//! swaps bits x and x + w. If w is at least a vector's width, those bits are at the same place in two
//! vectors, and one vector of control bits serves both. For a smaller w, two neighbouring vectors are
//! first rearranged so that the first holds every bit x and the second every bit x + w, both in
//! rising order. The control bits then line up as the key stores them, and one `Vector::exchange`
//! leads to the arrangement for the next stride.

use goppa_arch::{Vector, kernel};

/// Moves the bit at position π(i) to position i: from the FFT's order to the support's.
pub fn forward<V: Vector, const M: usize>(bits: &mut [V], control: &[u8]) {
    apply::<V, M>(bits, control, false);
}

/// The inverse of [`forward`].
pub fn backward<V: Vector, const M: usize>(bits: &mut [V], control: &[u8]) {
    apply::<V, M>(bits, control, true);
}

fn apply<V: Vector, const M: usize>(bits: &mut [V], control: &[u8], reversed: bool) {
    let control: &[V::Unaligned] = bytemuck::cast_slice(control);
    kernel!(V, |bits, control| {
        let pairs = (1 << M) / (2 * V::BITS);
        let (bits, control) = (&mut bits[..2 * pairs], &control[..(2 * M - 1) * pairs]);
        let narrow = V::BITS.ilog2() as usize;
        let last = 2 * M - 2;
        let layer = |number: usize| {
            &control[pairs * if reversed { last - number } else { number }..][..pairs]
        };

        let together = together::<V>();
        for (k, vectors) in bits.chunks_exact_mut(2 * together).enumerate() {
            unroll!(V::BITS.ilog2() as usize, |i| exchange(
                vectors,
                V::BITS >> (i + 1)
            ));
            unroll!(V::BITS.ilog2() as usize, |i| {
                swap(vectors, &layer(i)[k * together..]);
                exchange(vectors, 1 << i);
            });
        }

        for number in narrow..=last - narrow {
            let distance = 1 << (number.min(last - number) - narrow);
            let layer = layer(number);
            for pair in 0..pairs {
                // The remainders change nothing, but they spare the checks of the indices.
                let low = (pair + (pair & !(distance - 1))) % (2 * pairs);
                let high = (low + distance) % (2 * pairs);
                let (mut a, mut b) = (bits[low], bits[high]);
                swap_where(V::read(&layer[pair]), &mut a, &mut b);
                (bits[low], bits[high]) = (a, b);
            }
        }

        for (k, vectors) in bits.chunks_exact_mut(2 * together).enumerate() {
            unroll!(V::BITS.ilog2() as usize, |i| {
                exchange(vectors, V::BITS >> (i + 1));
                swap(vectors, &layer(last + 1 - narrow + i)[k * together..]);
            });
            unroll!(V::BITS.ilog2() as usize, |i| exchange(vectors, 1 << i));
        }
    })
}

/// The pairs that go through the narrow layers side by side. One pair's steps all wait for each other.
const fn together<V: Vector>() -> usize {
    if V::BITS >= 128 { 4 } else { 1 }
}

#[inline(always)]
fn exchange<V: Vector>(pairs: &mut [V], stride: usize) {
    unroll!(together::<V>(), |k| {
        (pairs[2 * k], pairs[2 * k + 1]) = pairs[2 * k].exchange(pairs[2 * k + 1], stride);
    });
}

#[inline(always)]
fn swap<V: Vector>(pairs: &mut [V], control: &[V::Unaligned]) {
    unroll!(together::<V>(), |k| {
        let [a, b] = &mut pairs.as_chunks_mut().0[k];
        swap_where(V::read(&control[k]), a, b);
    });
}

#[inline(always)]
pub fn swap_where<V: Vector>(mask: V, a: &mut V, b: &mut V) {
    let difference = (*a ^ *b) & mask;
    *a ^= difference;
    *b ^= difference;
}
