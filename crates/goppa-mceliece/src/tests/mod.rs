//! Each fast kernel against a plain twin, on seeded random input, for every machine.

/// Defines a test whose body sees the machine `K`, the field `M`, and the two named variables.
macro_rules! twin_test {
    (fn $name:ident($params:ident, $rng:ident) $body:block) => {
        #[test]
        fn $name() {
            struct Body;

            impl $crate::tests::TwinTest for Body {
                #[allow(clippy::extra_unused_type_parameters)]
                fn run<K: $crate::machine::Machine, const M: usize>(
                    $params: $crate::Params,
                    $rng: &mut fastrand::Rng,
                ) $body
            }
            $crate::tests::on_every_machine::<Body>();
        }
    };
}

mod batch;
mod decoding;
mod encap;
mod field;
mod matrix;
mod models;
mod permutation;
mod plain;
mod whole;

use crate::field::Gf;
use crate::machine::{self, Machine, Work};
use crate::{Params, Size};
use bytemuck::Pod;
use core::marker::PhantomData;
use fastrand::Rng;
use goppa_arch::Cpu;
use std::{vec, vec::Vec};

trait TwinTest {
    fn run<K: Machine, const M: usize>(params: Params, rng: &mut Rng);
}

/// A test at some sizes.
struct AtSizes<T>(&'static [Size], PhantomData<T>);

impl<T: TwinTest> Work for AtSizes<T> {
    type Output = ();

    fn with<K: Machine>(self) {
        for &size in self.0 {
            std::println!("{}, {size:?}", core::any::type_name::<K>());
            let params = Params {
                size,
                semi_systematic: false,
                confirmation: false,
            };
            let rng = &mut Rng::with_seed(params.n() as u64);
            match params.m() {
                12 => T::run::<K, 12>(params, rng),
                _ => T::run::<K, 13>(params, rng),
            }
        }
    }
}

/// This CPU's back ends take every size. The models are slow, and take the hardest of each field.
fn on_every_machine<T: TwinTest>() {
    use Size::*;
    for cpu in Cpu::all() {
        AtSizes::<T>(
            &[N348864, N460896, N6688128, N6960119, N8192128],
            PhantomData,
        )
        .on(cpu);
    }
    let test = || AtSizes::<T>(&[N348864, N6960119], PhantomData);
    test().with::<machine::OnCortexM4<models::Bits32>>();
    test().with::<machine::OnNeon<models::Bits128>>();
    // Only there are workspaces laid out for so wide a vector.
    #[cfg(target_arch = "x86_64")]
    test().with::<machine::WithGfni<models::Bits512>>();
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

/// 2t terms with a recurrence of length at most t, whose kind depends on `round`. Sparse terms and
/// leading zeros give the runs of zero discrepancies that random sequences never have.
fn recurrent<const M: usize>(rng: &mut Rng, t: usize, round: usize) -> Vec<Gf<M>> {
    let (order, sparseness) = ([t, t, t - 1, rng.usize(..t)][round % 4], 1 << (round / 4));
    let mut sparse = || -> Vec<Gf<M>> {
        let dense = elements(rng, order).into_iter();
        dense
            .map(|x| {
                if rng.usize(..sparseness) == 0 {
                    x
                } else {
                    Gf::ZERO
                }
            })
            .collect()
    };
    let (taps, mut sequence) = (sparse(), sparse());
    if round % 8 == 1 {
        sequence.fill(Gf::ZERO);
        sequence[order - 1] = Gf::ONE;
    }
    for i in 0..2 * t - order {
        sequence.push((0..order).fold(Gf::ZERO, |sum, k| sum + taps[k] * sequence[i + k]));
    }
    sequence
}

fn permutation(rng: &mut Rng, len: usize) -> Vec<u16> {
    let mut entries: Vec<u16> = (0..len as u16).collect();
    rng.shuffle(&mut entries);
    entries
}

fn bit<T: Pod>(items: &[T], index: usize) -> bool {
    bytemuck::cast_slice::<T, u8>(items)[index / 8] >> (index % 8) & 1 == 1
}
