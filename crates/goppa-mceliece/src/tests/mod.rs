//! Each fast kernel against a plain twin, on seeded random input, for every back end and size.

/// Defines a test whose body sees the machine `K`, the field `M`, and the two named variables.
macro_rules! twin_test {
    (fn $name:ident($params:ident, $rng:ident) $body:block) => {
        #[test]
        fn $name() {
            #[allow(clippy::extra_unused_type_parameters)]
            fn body<K: $crate::dispatch::Machine, const M: usize>(
                $params: $crate::Params,
                $rng: &mut fastrand::Rng,
            ) $body

            for cpu in goppa_arch::Cpu::all() {
                for params in $crate::tests::each_size() {
                    std::println!("{cpu:?}, {:?}", params.size);
                    let rng = &mut fastrand::Rng::with_seed(params.n() as u64);
                    dispatch!(cpu, OTHER, body(params, rng: &'a mut fastrand::Rng) -> ());
                }
            }
        }
    };
}

mod decoding;
mod encap;
mod field;
mod matrix;
mod permutation;
mod plain;

use crate::field::Gf;
use crate::{Params, Size};
use bytemuck::Pod;
use fastrand::Rng;
use std::{vec, vec::Vec};

fn each_size() -> [Params; 5] {
    use Size::*;
    [N348864, N460896, N6688128, N6960119, N8192128].map(|size| Params {
        size,
        semi_systematic: false,
        confirmation: false,
    })
}

/// Random items in `len` bytes.
fn random<T: Pod>(rng: &mut Rng, len: usize) -> Vec<T> {
    let mut items = vec![T::zeroed(); len / size_of::<T>()];
    rng.fill(bytemuck::cast_slice_mut(&mut items));
    items
}

/// A workspace with exactly this much room, full of rubbish.
fn dirty(room: usize) -> Vec<u8> {
    vec![0xa7; goppa_base::workspace::unaligned(room)]
}

fn elements<const M: usize>(rng: &mut Rng, count: usize) -> Vec<Gf<M>> {
    (0..count).map(|_| Gf(rng.u16(..1 << M))).collect()
}

fn permutation(rng: &mut Rng, len: usize) -> Vec<u16> {
    let mut entries: Vec<u16> = (0..len as u16).collect();
    rng.shuffle(&mut entries);
    entries
}

fn bit<T: Pod>(items: &[T], index: usize) -> bool {
    bytemuck::cast_slice::<T, u8>(items)[index / 8] >> (index % 8) & 1 == 1
}
