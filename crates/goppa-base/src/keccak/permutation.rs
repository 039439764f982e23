//! The permutation Keccak-f\[1600\] (FIPS 202), on one state or on several side by side.

use bytemuck::Pod;
use core::marker::PhantomData;
use core::ops::{BitAnd, BitXor, BitXorAssign, Not};
use goppa_arch::keccak::{ROTATIONS, ROUND_CONSTANTS};
use goppa_arch::{Shuffle, Vector, kernel};

/// A way to hold the same 64-bit lane of one or more states.
pub trait Lanes {
    /// The lanes, little-endian in memory.
    type Lane: Pod
        + BitXor<Output = Self::Lane>
        + BitXorAssign
        + BitAnd<Output = Self::Lane>
        + Not<Output = Self::Lane>;
    /// The number of states.
    const WAYS: usize = size_of::<Self::Lane>() / 8;
    /// The back end's own permutation, if it has one.
    const ASSEMBLY: Option<fn(&mut [Self::Lane; 25])> = None;

    /// `lane` in every state.
    fn splat(lane: u64) -> Self::Lane;
    /// Rotates each state's lane up by `count` bits.
    fn rotate(lane: Self::Lane, count: u32) -> Self::Lane;
    /// Transposes each [`Self::WAYS`] of `lanes`, so that each lane holds words of one state.
    fn transpose(lanes: &mut [Self::Lane; 8]);
}

/// One state, in general registers.
pub struct Single;

impl Lanes for Single {
    type Lane = u64;

    #[inline(always)]
    fn splat(lane: u64) -> u64 {
        lane.to_le()
    }

    #[inline(always)]
    fn rotate(lane: u64, count: u32) -> u64 {
        u64::from_le(lane).rotate_left(count).to_le()
    }

    #[inline(always)]
    fn transpose(_: &mut [u64; 8]) {}
}

/// As many states as fill a vector.
pub struct Parallel<V>(PhantomData<V>);

impl<V: Shuffle> Lanes for Parallel<V> {
    type Lane = V;
    const ASSEMBLY: Option<fn(&mut [V; 25])> = V::KECCAK;

    #[inline(always)]
    fn splat(lane: u64) -> V {
        V::splat_u64(lane)
    }

    #[inline(always)]
    fn rotate(lane: V, count: u32) -> V {
        lane.rotate_u64(count)
    }

    #[inline(always)]
    fn transpose(lanes: &mut [V; 8]) {
        crate::transpose::transpose(lanes, 64);
    }
}

/// Permutes each state, with the instructions of `V`.
pub fn permute<V: Vector, L: Lanes>(state: &mut [L::Lane; 25]) {
    if let Some(permute) = L::ASSEMBLY {
        return permute(state);
    }
    kernel!(V, |state| {
        let (mut even, mut odd) = (*state, *state);
        for constants in ROUND_CONSTANTS.as_chunks::<2>().0 {
            round::<L>(&even, &mut odd, constants[0]);
            round::<L>(&odd, &mut even, constants[1]);
        }
        *state = even;
    })
}

#[inline(always)]
fn round<L: Lanes>(from: &[L::Lane; 25], to: &mut [L::Lane; 25], constant: u64) {
    let zeros = [L::splat(0); 5];
    let (mut parity, mut theta) = (zeros, zeros);
    unroll!(5, |x| unroll!(5, |y| parity[x] ^= from[x + 5 * y]));
    unroll!(5, |x| {
        theta[x] = parity[(x + 4) % 5] ^ L::rotate(parity[(x + 1) % 5], 1);
    });
    unroll!(5, |y| {
        let mut row = zeros;
        unroll!(5, |x| {
            // Pi brings lane (x + 3y, x) to (x, y).
            let column = (x + 3 * y) % 5;
            let lane = column + 5 * x;
            row[x] = L::rotate(from[lane] ^ theta[column], ROTATIONS[lane]);
        });
        unroll!(5, |x| {
            to[x + 5 * y] = row[x] ^ (!row[(x + 1) % 5] & row[(x + 2) % 5]);
        });
    });
    to[0] ^= L::splat(constant);
}
