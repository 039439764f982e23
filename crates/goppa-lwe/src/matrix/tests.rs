//! The kernels against plain arithmetic, on seeded shapes from 0 upward, for every back end.

use super::{Matrix, multiply_add, transpose};
use fastrand::Rng;
use goppa_arch::Cpu;
use std::{println, vec::Vec};

/// Random words that end with the matrix, at a random alignment and with random gaps.
#[derive(Clone)]
struct Operand {
    words: Vec<u16>,
    start: usize,
    rows: usize,
    columns: usize,
    stride: usize,
}

impl Operand {
    fn new(rng: &mut Rng, rows: usize, columns: usize) -> Self {
        let stride = columns + if rng.bool() { rng.usize(..5) } else { 0 };
        let start = rng.usize(..32);
        let len = start
            + rows
                .checked_sub(1)
                .map_or(0, |last| last * stride + columns);
        // The extremes are where a multiplier that saturates would go wrong.
        let entry = |_| [0x8000, 0xffff, rng.u16(..), rng.u16(..)][rng.usize(..4)];
        Self {
            words: (0..len).map(entry).collect(),
            start,
            rows,
            columns,
            stride,
        }
    }

    fn index(&self, i: usize, j: usize) -> usize {
        self.start + i * self.stride + j
    }

    fn view(&self) -> Matrix<&[u16]> {
        let words = &self.words[self.start..];
        Matrix::part(words, self.rows, self.columns, self.stride)
    }

    fn view_mut(&mut self) -> Matrix<&mut [u16]> {
        let words = &mut self.words[self.start..];
        Matrix::part(words, self.rows, self.columns, self.stride)
    }
}

fn random_shape<const N: usize>(rng: &mut Rng) -> [usize; N] {
    // One long side at most, which takes several panels.
    let long = rng.usize(..3 * N);
    core::array::from_fn(|side| rng.usize(..if side == long { 1100 } else { 90 }))
}

/// `cargo xtask check lwe` reads what this prints.
fn announced_cpus() -> Vec<Cpu> {
    let announce = |cpu: &Cpu| println!("back end {:?}", cpu.backend());
    Cpu::all().inspect(announce).collect()
}

#[test]
fn products_equal_plain_arithmetic() {
    let tiny = (0..1000).map(|i| [i / 100, i / 10 % 10, i % 10]);
    let shapes = &mut Rng::with_seed(1);
    let shapes: Vec<_> = tiny.chain((0..300).map(|_| random_shape(shapes))).collect();
    let (cpus, rng) = (announced_cpus(), &mut Rng::with_seed(2));
    for &[m, n, l] in &shapes {
        let [e, a, s] = [(m, l), (m, n), (n, l)].map(|(r, c)| Operand::new(rng, r, c));
        let mut expected = e.words.clone();
        // Row by row, which is quick enough for an emulator.
        for (i, k) in (0..m * n).map(|index| (index / n, index % n)) {
            let (factor, row) = (a.words[a.index(i, k)], &s.words[s.index(k, 0)..][..l]);
            for (sum, entry) in expected[e.index(i, 0)..].iter_mut().zip(row) {
                *sum = sum.wrapping_add(factor.wrapping_mul(*entry));
            }
        }
        for &cpu in &cpus {
            let mut e = e.clone();
            multiply_add(cpu, e.view_mut(), a.view(), s.view());
            assert!(e.words == expected, "{m} by {n} by {l} on {cpu:?}");
        }
    }
}

#[test]
fn transposes_equal_plain_indexing() {
    let tiny = (0..35 * 35).map(|i| [i / 35, i % 35]);
    let shapes = &mut Rng::with_seed(3);
    let shapes: Vec<_> = tiny.chain((0..100).map(|_| random_shape(shapes))).collect();
    let (cpus, rng) = (announced_cpus(), &mut Rng::with_seed(4));
    for &[m, n] in &shapes {
        let (from, to) = (Operand::new(rng, m, n), Operand::new(rng, n, m));
        let mut expected = to.words.clone();
        for (i, j) in (0..m * n).map(|index| (index / n, index % n)) {
            expected[to.index(j, i)] = from.words[from.index(i, j)];
        }
        for &cpu in &cpus {
            let mut to = to.clone();
            transpose(cpu, from.view(), to.view_mut());
            assert!(to.words == expected, "{m} by {n} on {cpu:?}");
        }
    }
}
