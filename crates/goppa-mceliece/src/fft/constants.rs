//! The FFT's constants, computed at compile time.

use crate::field::sliced::{self, Sliced};
use crate::field::{Gf, multiplier};
use crate::params::MAX_T;
use goppa_arch::{Vector, WIDEST};

/// Bytes for one bit of each of the most coefficients that a transform has.
const COEFFICIENT_LEN: usize = 2 * MAX_T / 8;
pub const PLANE_LEN: usize = plane_len(WIDEST);

/// One bit of each coefficient, with zeros up to a whole vector of any width.
pub type Plane = [u8; PLANE_LEN];

/// The bytes of a plane that vectors of `vector_len` bytes use.
pub const fn plane_len(vector_len: usize) -> usize {
    COEFFICIENT_LEN.next_multiple_of(vector_len)
}

/// The constants of one level of the recursion.
pub struct Level {
    /// The level's first basis element.
    pub first: u16,
    /// The power of that which each coefficient is multiplied by, so that the element becomes 1.
    pub twist: [Plane; 13],
    /// The butterflies' points at the positions of the first vector.
    first_points: [[u8; WIDEST]; 13],
    /// The point is linear in the position: what each bit of the position adds to it.
    steps: [u16; 13],
}

impl Level {
    /// The point of the butterfly that gives the value at the element `x`.
    #[inline(always)]
    pub fn point<const M: usize>(&self, x: usize) -> Gf<M> {
        Gf(point(&self.steps, Gf::<M>::at_position(x as u16).0.into()))
    }

    /// The points for the block that begins at `position`.
    #[inline(always)]
    pub fn points<V: Vector, const M: usize>(&self, position: usize) -> Sliced<V, M> {
        let mut points = sliced::splat::<V, M>(Gf(point(&self.steps, position)));
        unroll!(M, |i| points[i] ^= V::load(&self.first_points[i]));
        points
    }
}

#[inline(always)]
pub fn levels(m: usize) -> &'static [Level] {
    static SMALL_FIELD: [Level; 7] = compute::<12, 7>();
    static LARGE_FIELD: [Level; 8] = compute::<13, 8>();
    if m == 12 { &SMALL_FIELD } else { &LARGE_FIELD }
}

/// The [`multiplier::flips`] of what one bit of the position adds to a level's points.
#[inline(always)]
pub fn flips(m: usize, level: usize, bit: usize) -> u64 {
    static SMALL_FIELD: [[u64; 13]; 7] = compute_flips::<12, 7>();
    static LARGE_FIELD: [[u64; 13]; 8] = compute_flips::<13, 8>();
    if m == 12 {
        SMALL_FIELD[level][bit]
    } else {
        LARGE_FIELD[level][bit]
    }
}

const fn compute_flips<const M: usize, const DEPTH: usize>() -> [[u64; 13]; DEPTH] {
    let (levels, mut flips, mut i) = (compute::<M, DEPTH>(), [[0; 13]; DEPTH], 0);
    while i < 13 * DEPTH {
        flips[i / 13][i % 13] = multiplier::flips(Gf::<M>(levels[i / 13].steps[i % 13]));
        i += 1;
    }
    flips
}

#[inline(always)]
const fn point(steps: &[u16; 13], mut position: usize) -> u16 {
    let mut sum = 0;
    while position != 0 {
        sum ^= steps[position.trailing_zeros() as usize];
        position &= position - 1;
    }
    sum
}

const fn compute<const M: usize, const DEPTH: usize>() -> [Level; DEPTH] {
    const EMPTY: Level = Level {
        first: 0,
        twist: [[0; PLANE_LEN]; 13],
        first_points: [[0; WIDEST]; 13],
        steps: [0; 13],
    };
    let mut levels = [EMPTY; DEPTH];
    // Entry i is what z^i has become at this level.
    let mut basis = [Gf::<M>::ONE; M];
    let mut i = 0;
    while i < M {
        basis[i] = Gf(1 << i);
        i += 1;
    }

    let mut l = 0;
    while l < DEPTH {
        let level = &mut levels[l];
        level.first = basis[l].0;
        let scale = basis[l].inverse();
        let mut i = l + 1;
        while i < M {
            let scaled = basis[i].times(scale);
            level.steps[M - 1 - i] = scaled.0;
            basis[i] = Gf(scaled.times(scaled).0 ^ scaled.0);
            i += 1;
        }

        let mut place = 0;
        while place < 8 * WIDEST {
            set(&mut level.first_points, place, point(&level.steps, place));
            place += 1;
        }

        let (mut place, mut power) = (0, Gf::<M>::ONE);
        while place < 8 * COEFFICIENT_LEN {
            set(&mut level.twist, place, power.0);
            place += 1;
            // The level's 2^l polynomials are interleaved.
            if place % (1 << l) == 0 {
                power = power.times(basis[l]);
            }
        }
        l += 1;
    }
    levels
}

const fn set<const LEN: usize>(planes: &mut [[u8; LEN]; 13], place: usize, element: u16) {
    let mut i = 0;
    while i < planes.len() {
        planes[i][place / 8] |= ((element >> i & 1) as u8) << (place % 8);
        i += 1;
    }
}
