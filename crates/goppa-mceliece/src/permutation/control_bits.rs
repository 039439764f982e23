//! The control bits that make a Benes network apply a permutation P (Bernstein, 2020).
//!
//! **The idea.** The network's first layer may exchange each pair of neighbours y and y ^ 1, and so
//! may its last. In between, the even places and the odd places go through two separate networks of
//! half the size. So each value has to be sent to one of those halves, and two rules bind the choice:
//!
//! - y and y ^ 1 enter through one switch, so they take different halves;
//! - P(x) and P(x ^ 1) leave through one switch, so they too take different halves.
//!
//! One rule after the other leads from y to R(y) = P(P^-1(y ^ 1) ^ 1), which must therefore take the
//! same half as y. The neighbours of a cycle of R form a second cycle, which must take the other
//! half. The smallest points of those two cycles are neighbours, and the specification gives the even
//! half to the cycle whose smallest point is even. That fixes both outer layers, and leaves two
//! smaller permutations.
//!
//! **An example.** For P = (2, 0, 1, 3), the cycles of R are {0, 3} and {1, 2}. Each line shows a
//! layer's two control bits, and then the array after that layer:
//!
//! ```text
//!                      0 1 2 3
//! first layer   0 1    0 1 3 2     0 and 3 are now at the even places
//! the halves    0 1    0 2 3 1     only the odd half exchanges
//! last layer    1 1    2 0 1 3
//! ```
//!
//! **The invariant.** At depth d of the recursion, one array of q entries holds 2^d permutations side
//! by side, in a [`Shape`], and every step treats them all at once.
//!
//! **In constant time.** Each point y finds the smallest point of its cycle by reading what R^k(y)
//! has found so far, for k = 1, 2, 4 and so on. Nothing may be read from a secret place. But values
//! can be *sent* to secret places, by sorting them with their destinations as keys. So each point z
//! sends its value to R^-k(z). That inverse is free, since both rules undo themselves: R^-k(z) =
//! R^k(z ^ 1) ^ 1. By the same identity, the points behind y are the neighbours of the points ahead
//! of y ^ 1. A cycle has at most half of the N points, so N / 4 steps in each direction cover it.

use super::benes::swap_where;
use super::sort::{Shape, sort};
use crate::lanes::{lane_numbers, set_lane};
use core::mem::swap;
use goppa_arch::{Vector, kernel};
use goppa_base::workspace::{Workspace, room};

const ARRAYS: usize = 6;

pub const fn control_bits_room(m: usize) -> usize {
    room(&[4 << m; ARRAYS])
}

/// Writes the 2m - 1 layers for `permutation`, which has 2^m entries.
pub fn control_bits<V: Vector>(permutation: &[u16], control: &mut [u8], mut workspace: Workspace) {
    let m = permutation.len().ilog2() as usize;
    let (vectors, layer_len) = (permutation.len() / V::LANES, permutation.len() / 16);
    let (p, scratch) = workspace.take::<V>(ARRAYS * vectors).split_at_mut(vectors);
    for (k, column) in permutation.chunks(vectors).enumerate() {
        for (row, &entry) in column.iter().enumerate() {
            set_lane(p, row * V::LANES + k, entry.into());
        }
    }

    control.fill(0);
    let mut layers = control;
    for depth in 0..m - 1 {
        let level = Level::new::<V>(m, depth);
        let first = layers.split_off_mut(..layer_len).expect("2m - 1 layers");
        let last = layers
            .split_off_mut(layers.len() - layer_len..)
            .expect("2m - 1 layers");
        level.peel(p, scratch, first, last);
    }

    // The one bit for a permutation of two points is P(0).
    let level = Level::new::<V>(m, m - 1);
    kernel!(V, |p, layers| {
        for pair in 0..vectors / 2 {
            level.write_bits(layers, pair, p[pair].spread(0));
        }
    })
}

/// The 2^depth permutations at one depth of the recursion.
#[derive(Clone, Copy)]
struct Level {
    /// Each permutation has 2^bits points.
    bits: usize,
    shape: Shape,
    /// The rows of the shape.
    rows: usize,
}

impl Level {
    fn new<V: Vector>(m: usize, depth: usize) -> Self {
        let lane_bits = depth.min(V::LANES.ilog2() as usize);
        let width = 1 << (depth - lane_bits);
        Self {
            bits: m - depth,
            shape: Shape { width, lane_bits },
            rows: (1 << m) / V::LANES / width,
        }
    }

    /// The point that each lane of vector `i` stands for.
    #[inline(always)]
    fn points<V: Vector>(self, i: usize) -> V {
        let high = lane_numbers::<V>().shift_down(self.shape.lane_bits);
        high.shift_up(self.rows.ilog2() as usize) | V::splat((i >> self.shape.width.ilog2()) as u32)
    }

    /// The indices of the two vectors that make up pair number `pair`. Where a lane of the first
    /// holds point 2j, the same lane of the second holds point 2j + 1.
    #[inline(always)]
    fn pair(self, pair: usize) -> (usize, usize) {
        let even = pair + (pair & !(self.shape.width - 1));
        (even, even + self.shape.width)
    }

    /// Writes the outer layers of each permutation in `p`, and leaves the two inner ones there.
    fn peel<V: Vector>(self, p: &mut [V], scratch: &mut [V], first: &mut [u8], last: &mut [u8]) {
        // The partner y ^ 1 of the points in vector i is in vector i ^ width.
        kernel!(V, |p, scratch| {
            let (width, count) = (self.shape.width, p.len());
            let mut arrays = scratch.chunks_exact_mut(count);
            let [inverse, mut power, lowest, mut next_power, ahead] =
                [(); ARRAYS - 1].map(|()| arrays.next().expect("five arrays"));
            let one = V::splat(1);
            // Each x sends P(x ^ 1) and itself to y = P(x) ^ 1. So at y, `power` gets R(y), and
            // `inverse` gets P^-1(y ^ 1).
            self.scatter(
                [power, inverse],
                #[inline(always)]
                |i| (p[i] ^ one, [p[i ^ width], self.points(i)]),
            );

            // At y, `power` is R^k(y), and `lowest` is the least of R(y) to R^k(y). A round fetches
            // both from R^k(y), which doubles k. A cycle has at most half the points, so it is enough
            // for k to reach a quarter.
            lowest.copy_from_slice(power);
            let rounds = self.bits - 2;
            for round in 0..rounds {
                let (from, low) = (&*power, &*lowest);
                if round == 0 || round == rounds - 1 {
                    // One sort is enough here: in the first round `power` and `lowest` are equal,
                    // and after the last one `power` is not needed.
                    self.scatter(
                        [ahead],
                        #[inline(always)]
                        |i| (from[i ^ width] ^ one, [low[i]]),
                    );
                    power.copy_from_slice(ahead);
                } else {
                    self.scatter(
                        [next_power, ahead],
                        #[inline(always)]
                        |i| (from[i ^ width] ^ one, [from[i], low[i]]),
                    );
                    swap(&mut power, &mut next_power);
                }
                for (lowest, &ahead) in lowest.iter_mut().zip(&*ahead) {
                    *lowest = lowest.min_max(ahead).0;
                }
            }

            // The smallest point of a cycle lies ahead of y, or behind it, or is y itself. Its parity
            // is the first layer's bit. `lowest` then becomes X, the place where that layer puts y.
            for pair in 0..count / 2 {
                let (even, odd) = self.pair(pair);
                let low = lowest[even]
                    .min_max(lowest[odd] ^ one)
                    .0
                    .min_max(self.points(even))
                    .0;
                self.write_bits(first, pair, low.spread(0));
                lowest[even] = self.points::<V>(even) ^ (low & one);
                lowest[odd] = lowest[even] ^ one;
            }

            // X(P(x)) is odd if the value for x comes through the odd half, which gives the last
            // layer. With that layer undone, X(P(x)) / 2 is the two inner permutations.
            self.scatter(
                [ahead],
                #[inline(always)]
                |i| (inverse[i ^ width], [lowest[i]]),
            );
            for pair in 0..count / 2 {
                let (even, odd) = self.pair(pair);
                let crossed = ahead[even].spread(0);
                self.write_bits(last, pair, crossed);
                let (mut a, mut b) = (ahead[even].shift_down(1), ahead[odd].shift_down(1));
                swap_where(crossed, &mut a, &mut b);
                if 1 << self.shape.lane_bits < V::LANES {
                    (p[pair], p[pair + count / 2]) = a.exchange(b, 32 << self.shape.lane_bits);
                } else {
                    (p[even], p[odd]) = (a, b);
                }
            }
        })
    }

    /// For each `(destination, values)` that `entry` gives, puts value k at that point of `out[k]`.
    #[inline(always)]
    fn scatter<V: Vector, const N: usize>(
        self,
        mut out: [&mut [V]; N],
        entry: impl Fn(usize) -> (V, [V; N]),
    ) {
        let (bits, count) = (self.bits, out[0].len());
        let mask = V::splat((1 << bits) - 1);
        // Two values travel in one key where they fit.
        let together = N == 2 && 3 * bits < 32;
        for i in 0..count {
            let (destination, values) = entry(i);
            if together {
                out[0][i] = (destination.shift_up(bits) | values[N - 1]).shift_up(bits) | values[0];
            } else {
                unroll!(N, |k| out[k][i] = destination.shift_up(bits) | values[k]);
            }
        }
        for keys in out.iter_mut().take(if together { 1 } else { N }) {
            sort::<V, 1>(keys.as_chunks_mut().0, self.shape);
        }
        for i in 0..count {
            if together {
                out[N - 1][i] = out[0][i].shift_down(bits);
            }
            unroll!(N, |k| out[k][i] = out[k][i] & mask);
        }
    }

    /// Writes the bits of one vector of switches, given as masks. A layer has bit j of every
    /// permutation before any bit j + 1, so the lanes that hold one j form a run.
    #[inline(always)]
    fn write_bits<V: Vector>(self, layer: &mut [u8], pair: usize, masks: V) {
        let (run, bits) = (1 << self.shape.lane_bits, masks.top_bits());
        let pairs = self.rows * self.shape.width / 2;
        for group in 0..V::LANES >> self.shape.lane_bits {
            let place = (group * pairs + pair) * run;
            let group_bits = (bits >> (group * run) & ((1 << run) - 1)) << (place % 8);
            layer[place / 8] |= group_bits as u8;
            if V::LANES > 8 && run > 8 {
                layer[place / 8 + 1] = (group_bits >> 8) as u8;
            }
        }
    }
}
