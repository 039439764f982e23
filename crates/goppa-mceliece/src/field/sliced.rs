//! Bitsliced field arithmetic: as many elements at once as a vector has bits.
//!
//! Plane i holds the coefficient of z^i of every element, so multiplying is a fixed circuit of
//! ANDs and XORs on whole planes: see [`multiplier`](super::multiplier).

use super::multiplier::Multiplier;
use super::{Gf, modulus_terms};
use crate::machine::Machine;
use bytemuck::Zeroable;
use goppa_arch::{Vector, kernel};
use goppa_base::transpose::transpose;

/// `V::BITS` elements of GF(2^M).
pub type Sliced<V, const M: usize> = [V; M];

/// The planes of a product before its reduction.
pub type Unreduced<V> = [V; 2 * 13 - 1];

/// Slices up to `V::BITS` elements. The rest are zero.
pub fn slice<V: Vector, const M: usize>(elements: &[Gf<M>], out: &mut Sliced<V, M>) {
    kernel!(V, |elements, out| {
        let mut rows = [V::zero(); 16];
        let words: &mut [u16] = bytemuck::cast_slice_mut(&mut rows);
        for (i, element) in elements.iter().take(V::BITS).enumerate() {
            words[word_index::<V>(i)] = element.0.to_le();
        }
        transpose(&mut rows, 1);
        out.copy_from_slice(&rows[..M]);
    })
}

/// Reads the first elements back, as many as `elements` holds.
pub fn unslice<V: Vector, const M: usize>(planes: &Sliced<V, M>, elements: &mut [Gf<M>]) {
    kernel!(V, |planes, elements| {
        let mut rows = [V::zero(); 16];
        rows[..M].copy_from_slice(planes);
        transpose(&mut rows, 1);
        let words: &[u16] = bytemuck::cast_slice(&rows);
        for (i, element) in elements.iter_mut().take(V::BITS).enumerate() {
            *element = Gf(u16::from_le(words[word_index::<V>(i)]));
        }
    })
}

/// Where element `i` sits among sixteen vectors of 16-bit words, before their transposition.
#[inline(always)]
fn word_index<V: Vector>(i: usize) -> usize {
    i % 16 * (V::BITS / 16) + i / 16
}

/// `element` in every place.
#[inline(always)]
pub fn splat<V: Vector, const M: usize>(element: Gf<M>) -> Sliced<V, M> {
    let bits = V::splat(element.0.into());
    let mut planes = [bits; M];
    unroll!(M, |i| planes[i] = bits.spread(i));
    planes
}

/// Ones in the places of the zero elements.
#[inline(always)]
pub fn zeros<V: Vector, const M: usize>(planes: &Sliced<V, M>) -> V {
    let mut any = V::zero();
    unroll!(M, |i| any = any | planes[i]);
    !any
}

/// Zeroes the elements outside `places`.
#[inline(always)]
pub fn keep<V: Vector, const M: usize>(planes: &mut Sliced<V, M>, places: V) {
    unroll!(M, |i| planes[i] = planes[i] & places);
}

/// Makes `b` ready to multiply by, any number of times.
#[inline(always)]
pub fn prepare<K: Machine, const M: usize>(multiplier: &mut Multiplier<K::V>, b: &Sliced<K::V, M>) {
    kernel!(K::V, |multiplier, b| K::prepare(multiplier, b))
}

/// `a *= b`, for a `b` that is used once.
#[inline(always)]
pub fn multiply<K: Machine, const M: usize>(
    a: &mut Sliced<K::V, M>,
    b: &Sliced<K::V, M>,
    scratch: &mut Multiplier<K::V>,
) {
    prepare::<K, M>(scratch, b);
    K::scale(a, scratch);
}

#[inline(always)]
pub fn square<V: Vector, const M: usize>(a: &Sliced<V, M>) -> Sliced<V, M> {
    let mut planes = [V::zero(); _];
    unroll!(M, |i| planes[2 * i] = a[i]);
    reduce(planes)
}

#[inline(always)]
pub fn reduce<V: Vector, const M: usize>(mut planes: Unreduced<V>) -> Sliced<V, M> {
    unroll!(M - 1, |step| {
        let excess = M - 2 - step;
        let top = planes[M + excess];
        unroll!(modulus_terms(M).len(), |term| {
            planes[excess + modulus_terms(M)[term]] ^= top;
        });
    });
    let mut reduced = [V::zero(); M];
    unroll!(M, |i| reduced[i] = planes[i]);
    reduced
}

/// Inverts each element; zero stays zero. This is the power 2^M - 2, by Itoh and Tsujii's chain.
pub fn invert<K: Machine, const M: usize>(a: &mut Sliced<K::V, M>, scratch: &mut Multiplier<K::V>) {
    // `power` is a^(2^ones - 1), and `ones` follows the leading bits of M - 1.
    let (mut power, mut ones) = (*a, 1);
    for bit in (0..(M - 1).ilog2()).rev() {
        let lower = power;
        square_repeatedly(&mut power, ones);
        multiply::<K, M>(&mut power, &lower, scratch);
        ones *= 2;
        if (M - 1) >> bit & 1 == 1 {
            square_repeatedly(&mut power, 1);
            multiply::<K, M>(&mut power, a, scratch);
            ones += 1;
        }
    }
    square_repeatedly(&mut power, 1);
    *a = power;
}

fn square_repeatedly<V: Vector, const M: usize>(a: &mut Sliced<V, M>, times: usize) {
    kernel!(V, |a| {
        for _ in 0..times {
            *a = square(a);
        }
    })
}

/// Inverts all of `values` with one inversion and three multiplications each (Montgomery's
/// trick). A zero anywhere zeroes its place in every block.
pub fn invert_all<K: Machine, const M: usize>(
    values: &[Sliced<K::V, M>],
    inverses: &mut [Sliced<K::V, M>],
) {
    kernel!(K::V, |values, inverses| {
        // Each block first holds the product of the values before it.
        let (mut running, mut multiplier) = (values[0], Zeroable::zeroed());
        for i in 1..values.len() {
            inverses[i] = running;
            prepare::<K, M>(&mut multiplier, &values[i]);
            K::scale(&mut running, &multiplier);
        }
        invert::<K, M>(&mut running, &mut multiplier);
        for i in (1..values.len()).rev() {
            prepare::<K, M>(&mut multiplier, &running);
            K::scale(&mut inverses[i], &multiplier);
            running = values[i];
            K::scale(&mut running, &multiplier);
        }
        inverses[0] = running;
    })
}
