//! SHAKE256 (FIPS 202), compiled with the back end's instructions.

use crate::dispatch::Machine;
use crate::params::{Params, Size};
use core::marker::PhantomData;
use goppa_arch::{Cpu, Vector, kernel};

const RATE: usize = 136;

/// A sponge. Its owner's stack is wiped with it.
pub struct Shake256<V> {
    /// Little-endian lanes.
    state: [u64; 25],
    position: usize,
    backend: PhantomData<V>,
}

impl<V: Vector> Shake256<V> {
    /// Absorbs the concatenation of `parts`, ready to squeeze.
    pub fn new(parts: &[&[u8]]) -> Self {
        let mut sponge = Self {
            state: [0; 25],
            position: 0,
            backend: PhantomData,
        };
        for part in parts {
            sponge.absorb(part);
        }
        sponge.absorb_padding();
        sponge
    }

    fn absorb(&mut self, mut input: &[u8]) {
        let sponge = self;
        kernel!(V, |sponge| while !input.is_empty() {
            let block = sponge.next_bytes(input.len());
            let (now, later) = input.split_at(block.len());
            block
                .iter_mut()
                .zip(now)
                .for_each(|(byte, input)| *byte ^= input);
            input = later;
        })
    }

    fn absorb_padding(&mut self) {
        self.absorb(&[0x1f]);
        bytemuck::bytes_of_mut(&mut self.state)[RATE - 1] ^= 0x80;
        self.position = RATE;
    }

    #[inline]
    pub fn squeeze(&mut self, mut output: &mut [u8]) {
        while !output.is_empty() {
            let block = self.next_bytes(output.len());
            let (now, later) = output.split_at_mut(block.len());
            now.copy_from_slice(block);
            output = later;
        }
    }

    /// The next bytes of the rate: at least one, and at most `limit`.
    #[inline(always)]
    fn next_bytes(&mut self, limit: usize) -> &mut [u8] {
        if self.position == RATE {
            permute::<V>(&mut self.state);
            self.position = 0;
        }
        let start = self.position;
        self.position = RATE.min(start + limit);
        &mut bytemuck::bytes_of_mut(&mut self.state)[start..self.position]
    }
}

/// Keccak-f\[1600\].
fn permute<V: Vector>(state: &mut [u64; 25]) {
    kernel!(V, |state| {
        let mut a = state.map(u64::from_le);
        let mut b = [0; 25];
        for constants in ROUND_CONSTANTS.as_chunks::<2>().0 {
            round(&a, &mut b, constants[0]);
            round(&b, &mut a, constants[1]);
        }
        *state = a.map(u64::to_le);
    })
}

#[inline(always)]
fn round(from: &[u64; 25], to: &mut [u64; 25], constant: u64) {
    let (mut parity, mut theta) = ([0; 5], [0; 5]);
    unroll!(5, |x| unroll!(5, |y| parity[x] ^= from[x + 5 * y]));
    unroll!(5, |x| theta[x] =
        parity[(x + 4) % 5] ^ parity[(x + 1) % 5].rotate_left(1));
    unroll!(5, |y| {
        let mut row = [0; 5];
        unroll!(5, |x| {
            // Pi brings lane (x + 3y, x) to (x, y).
            let column = (x + 3 * y) % 5;
            let lane = column + 5 * x;
            row[x] = (from[lane] ^ theta[column]).rotate_left(ROTATIONS[lane]);
        });
        unroll!(5, |x| to[x + 5 * y] =
            row[x] ^ (!row[(x + 1) % 5] & row[(x + 2) % 5]));
    });
    to[0] ^= constant;
}

const ROTATIONS: [u32; 25] = {
    let (mut rotations, mut x, mut y, mut step) = ([0; 25], 1, 0, 0);
    while step < 24 {
        rotations[x + 5 * y] = (step + 1) * (step + 2) / 2 % 64;
        (x, y) = (y, (2 * x + 3 * y) % 5);
        step += 1;
    }
    rotations
};

const ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut register, mut step) = ([0; 24], 1_u64, 0);
    while step < 24 * 7 {
        constants[step / 7] |= (register & 1) << ((1 << (step % 7)) - 1);
        register = register << 1 ^ (register >> 7) * 0x171;
        step += 1;
    }
    constants
};

/// SHAKE256 of `input`, for benchmarks.
pub fn shake256(cpu: Cpu, input: &[u8], output: &mut [u8]) {
    fn run<K: Machine, const M: usize>(_: Params, input: &[u8], output: &mut [u8]) {
        Shake256::<K::V>::new(&[input]).squeeze(output);
    }
    let any = Params {
        size: Size::N348864,
        semi_systematic: false,
        confirmation: false,
    };
    dispatch!(cpu, run(any, input: &'a [u8], output: &'a mut [u8]) -> ())
}
