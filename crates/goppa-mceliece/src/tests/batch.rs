//! The batch decoder's parts, one lane at a time.

use super::{dirty, elements, plain};
use crate::fft::across::{self, RUN, entries_len, transform_room};
use crate::field::Gf;
use crate::field::berlekamp_massey::across::{self as recurrences, Plane, shortest_recurrences};
use crate::field::row::{Block, ByTables, Scaling};
use crate::machine::{ByMatrices, InShuffles, Machine, WithGfni};
use crate::params::GROUP;
use bytemuck::Zeroable;
use fastrand::Rng;
use goppa_arch::{Cpu, Gfni, Job, Shuffle, Vector};
use goppa_base::workspace::Workspace;
use std::{vec, vec::Vec};

/// Lane `lane` of each entry.
fn lane_of<V: Vector, const M: usize>(entries: &[Block<V>], lane: usize) -> Vec<Gf<M>> {
    let element = |entry: &[Block<V>]| {
        let bytes = entry[lane / V::BYTES].map(|half| bytemuck::bytes_of(&half)[lane % V::BYTES]);
        Gf(u16::from_le_bytes(bytes))
    };
    entries.chunks(GROUP / V::BYTES).map(element).collect()
}

fn set_lane<V: Vector, const M: usize>(entries: &mut [Block<V>], lane: usize, values: &[Gf<M>]) {
    for (entry, value) in entries.chunks_mut(GROUP / V::BYTES).zip(values) {
        for (half, byte) in entry[lane / V::BYTES].iter_mut().zip(value.0.to_le_bytes()) {
            bytemuck::bytes_of_mut(half)[lane % V::BYTES] = byte;
        }
    }
}

fn entries<V: Vector>(len: usize) -> Vec<Block<V>> {
    vec![[V::splat(0x0101_0101); 2]; len / size_of::<Block<V>>()]
}

fn evaluates_everywhere<S: Scaling, const M: usize>(t: usize, rng: &mut Rng) {
    let polynomials = Vec::from_iter((0..GROUP).map(|_| elements::<M>(rng, t + 1)));
    let mut coefficients = entries::<S::V>(entries_len(t + 1));
    for (lane, polynomial) in polynomials.iter().enumerate() {
        set_lane(&mut coefficients, lane, polynomial);
    }
    let (memory, mut next) = (&mut dirty(transform_room(t)), 0);
    across::evaluate::<S, M>(
        &mut coefficients,
        t + 1,
        Workspace::new(memory),
        |x, values| {
            assert_eq!(x, next);
            next += RUN;
            let lane = rng.usize(..GROUP);
            for (i, value) in lane_of(values, lane).into_iter().enumerate().step_by(3) {
                assert_eq!(
                    value,
                    plain::evaluate(&polynomials[lane], Gf((x + i) as u16))
                );
            }
        },
    );
    assert_eq!(next, 1 << M);
}

fn checks_every_sum<S: Scaling, const M: usize>(t: usize, rng: &mut Rng) {
    // Weights 1 / prod(a - b) on k + 1 points make the first k sums vanish, and no more.
    let vanishing = |lane: usize| [lane, t - 1, t, t + 1, t - lane][lane % 5];
    let mut values = entries::<S::V>(entries_len(1 << M));
    for lane in 0..GROUP {
        let points = &super::permutation(rng, 1 << M)[..=vanishing(lane)];
        let mut weights = vec![Gf::<M>::ZERO; 1 << M];
        for &a in points {
            let others = points.iter().filter(|&&b| b != a);
            weights[usize::from(a)] = others.fold(Gf::ONE, |p, &b| p * Gf(a ^ b)).inverse();
        }
        set_lane(&mut values, lane, &weights);
    }
    let (mut sums, memory) = (
        entries::<S::V>(entries_len(t)),
        &mut dirty(transform_room(t)),
    );
    across::split_sums::<S, M>(&mut sums, t, Workspace::new(memory), |x, run| {
        run.copy_from_slice(&values[x * GROUP / S::V::BYTES..][..run.len()]);
    });
    for lane in 0..GROUP {
        let vanish = lane_of::<_, M>(&sums, lane)[..t]
            .iter()
            .all(|sum| sum.0 == 0);
        assert_eq!(vanish, vanishing(lane) >= t, "lane {lane}");
    }
}

fn finds_the_textbooks_recurrences<K: Machine, const M: usize>(t: usize, rng: &mut Rng) {
    let sequences = Vec::from_iter((0..GROUP).map(|lane| super::recurrent::<M>(rng, t, lane % 32)));
    let mut planes = [Plane::zeroed(); M];
    for (lane, sequence) in sequences.iter().enumerate() {
        for (place, term) in sequence.iter().rev().enumerate() {
            for (u, plane) in planes.iter_mut().enumerate() {
                plane.as_flattened_mut()[8 * place + lane % 8] |=
                    ((term.0 >> u & 1) as u8) << (lane / 8);
            }
        }
    }
    let (mut locators, memory) = (
        entries::<K::V>(entries_len(t + 1)),
        &mut dirty(recurrences::room(t)),
    );
    shortest_recurrences::<K, M>(t, &planes, &mut locators, Workspace::new(memory));
    for (lane, sequence) in sequences.iter().enumerate() {
        let (reversed, (_, expected)) = (lane_of::<_, M>(&locators, lane), plain::massey(sequence));
        assert_ne!(reversed[t], Gf::ZERO);
        for i in 0..=t {
            assert_eq!(reversed[t - i], expected[i] * reversed[t], "lane {lane}");
        }
    }
}

fn parts<K: Machine, S: Scaling, const M: usize>(t: usize) {
    let rng = &mut Rng::with_seed(t as u64);
    evaluates_everywhere::<S, M>(t, rng);
    checks_every_sum::<S, M>(t, rng);
    finds_the_textbooks_recurrences::<K, M>(t, rng);
}

/// The parts at each t of the larger field that is listed, and at that of the smaller.
struct Parts(&'static [usize]);

impl Parts {
    fn on<K: Machine, S: Scaling>(self) {
        parts::<K, S, 12>(64);
        self.0.iter().for_each(|&t| parts::<K, S, 13>(t));
    }
}

impl Job for Parts {
    type Output = ();

    fn with_words<V: Vector>(self) {}

    fn with_shuffles<V: Shuffle>(self) {
        self.on::<InShuffles<V>, ByTables<V>>();
    }

    fn with_gfni<V: Gfni>(self) {
        self.on::<WithGfni<V>, ByMatrices<V>>();
    }
}

#[test]
fn each_part_equals_its_plain_twin_in_every_lane() {
    Cpu::all().for_each(|cpu| cpu.run(Parts(&[96, 119, 128])));
    #[cfg(target_arch = "x86_64")]
    Parts(&[119]).with_gfni::<super::models::Bits512>();
}
