//! Each kernel as a function on one buffer, which holds its operands and then its results.

use bytemuck::{Pod, Zeroable};
use core::marker::PhantomData;
use goppa_arch::{Vector, ct::Mask};

use crate::field::berlekamp_massey::State;
use crate::field::row::Row;
use crate::field::{Gf, sliced};
use crate::machine::Machine;
use crate::permutation::{benes, sort};
use crate::primitives::{self, Primitive};
use crate::{decap, fft, frodo, matrix};
use Kernel::*;

numbered! {
    /// The theorems say what each does. From `ScalarProduct` on they compute on scalars too.
    Kernel:
    Products Inverse Evaluate PowerSums Slicing Tiles MatrixProduct Benes Sort SortWithPayload
    ScalarProduct ScalarInverse Vanish Step StepWithoutDivision Weight Masks OnePrimitive
    FrodoSample FrodoPacking FrodoEncoding
}

/// The field's m, and two more public numbers.
pub type Sizes = [usize; 3];

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Call {
    pub kernel: Kernel,
    pub sizes: Sizes,
}

/// The part of the buffer that has not been handed out.
pub struct Rest<'a>(&'a mut [u8]);

impl<'a> Rest<'a> {
    pub fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        bytemuck::cast_slice_mut(self.0.split_off_mut(..count * size_of::<T>()).unwrap())
    }

    fn one<T: Pod>(&mut self) -> &'a mut T {
        &mut self.take(1)[0]
    }
}

/// Lends `words` as field elements.
fn as_elements<const M: usize>(words: &mut [u16], work: impl FnOnce(&mut [Gf<M>])) {
    let elements = &mut [Gf::ZERO; 512][..words.len()];
    (0..words.len()).for_each(|i| elements[i].0 = words[i]);
    work(elements);
    (0..words.len()).for_each(|i| words[i] = elements[i].0);
}

/// `K`, but with the Berlekamp-Massey of the wide machines.
struct WithoutDivision<K>(PhantomData<K>);

impl<K: Machine> Machine for WithoutDivision<K> {
    type V = K::V;
    type Row<const M: usize> = K::Row<M>;
    type Keccak = K::Keccak;
    const INVERTS_CHEAPLY: bool = false;
}

impl Call {
    /// For the kernels that compute on nothing but vectors.
    pub fn run<K: Machine>(&self, bytes: &mut [u8]) {
        match self.sizes[0] {
            12 => self.on_vectors::<K, 12>(Rest(bytes)),
            _ => self.on_vectors::<K, 13>(Rest(bytes)),
        }
    }

    /// For any kernel.
    pub fn run_with_scalars<K: Machine>(&self, bytes: &mut [u8]) {
        match self.sizes[0] {
            12 => self.on_scalars::<K, 12>(Rest(bytes)),
            _ => self.on_scalars::<K, 13>(Rest(bytes)),
        }
    }

    fn on_vectors<K: Machine, const M: usize>(&self, mut rest: Rest) {
        let [_, size, other] = self.sizes;
        let (blocks, scratch) = ((1 << M) / K::V::BITS, &mut Zeroable::zeroed());
        let (width, lane_bits) = (1 + other, other);
        let shape = sort::Shape { width, lane_bits };
        match self.kernel {
            Products => {
                let [a, b, sum, square, zeros]: &mut [[K::V; M]; 5] = rest.one();
                (*square, zeros[0]) = (sliced::square(a), sliced::zeros(a));
                let factor = *a;
                sliced::multiply::<K, M>(a, b, scratch);
                K::add_scaled(sum, &factor, scratch);
            }
            Inverse => sliced::invert::<K, M>(rest.one(), scratch),
            Evaluate => {
                let values = rest.take(blocks);
                as_elements(rest.take(size), |f| fft::evaluate::<K, M>(f, values));
            }
            PowerSums => {
                let values = rest.take(blocks);
                as_elements(rest.take(size), |s| fft::power_sums::<K, M>(values, s));
            }
            Slicing => {
                let [planes, others]: &mut [[K::V; M]; 2] = rest.one();
                as_elements(rest.take(K::V::BITS), |elements| {
                    sliced::slice(elements, planes);
                    sliced::unslice(others, elements);
                });
            }
            Tiles => matrix::transpose_tiles::<K>(rest.take(size * K::V::BYTES)),
            MatrixProduct => {
                let (strips, panel) = (rest.take(other * size), rest.take(2 * size));
                K::add_product(strips, panel, rest.take(other));
            }
            Benes => {
                let network = [benes::forward::<K::V, M>, benes::backward::<K::V, M>][size];
                network(rest.take(blocks), rest.take((2 * M - 1) << (M - 4)));
            }
            Sort => sort::sort::<K::V, 1>(rest.take(size), shape),
            SortWithPayload => sort::sort::<K::V, 2>(rest.take(size), shape),
            _ => panic!("this kernel needs scalars"),
        }
    }

    fn on_scalars<K: Machine, const M: usize>(&self, mut rest: Rest) {
        let [_, size, other] = self.sizes;
        match self.kernel {
            ScalarProduct => as_elements::<M>(rest.take(2), |x| x[0] = x[0] * x[1]),
            ScalarInverse => as_elements::<M>(rest.take(2), |x| {
                (x[0], x[1]) = (x[0].inverse(), x[0].squared(1));
            }),
            Vanish => {
                let values = rest.take((1 << M) / K::V::BITS);
                *rest.one() = fft::power_sums_vanish::<K, M>(values, size).bits();
            }
            Step => step::<K, M>(size, other, rest),
            StepWithoutDivision => step::<WithoutDivision<K>, M>(size, other, rest),
            Weight => {
                let bytes = rest.take(size);
                *rest.one() = decap::weight::<K::V>(bytes);
            }
            Masks => {
                let [a, b, zero, equal, below, same]: &mut [u32; 6] = rest.one();
                let strings = rest.take::<[u8; 7]>(2);
                (*zero, *equal) = (Mask::zero(*a).bits(), Mask::equal(*a, *b).bits());
                *below = Mask::below(*a >> 1, *b >> 1).select(*a, *b);
                *same = Mask::same_bytes(&strings[0], &strings[1]).bits();
            }
            OnePrimitive => {
                let operands: [K::V; 3] = *rest.one();
                *rest.one() = primitives::of_words(Primitive::ALL[size], other, operands);
            }
            FrodoSample | FrodoPacking | FrodoEncoding => {
                frodo::calls::run(self.kernel, size, rest);
            }
            _ => self.on_vectors::<K, M>(rest),
        }
    }
}

fn step<K: Machine, const M: usize>(t: usize, number: usize, mut rest: Rest) {
    let length: &mut u32 = rest.one();
    let [discrepancy, divisor, scale, _]: &mut [u16; 4] = rest.one();
    let blocks = (2 * t).div_ceil(K::Row::<M>::LEN);
    let mut factors = Zeroable::zeroed();
    let [factor, previous_discrepancy] = &mut factors;
    K::Row::<M>::set_factor(factor, Gf(*scale));
    K::Row::<M>::set_factor(previous_discrepancy, Gf(*divisor));
    let state = State::<M> {
        discrepancy: Gf(*discrepancy),
        divisor: Gf(*divisor),
        length: *length,
    };
    let (current, previous) = (rest.take(blocks), rest.take(blocks));
    let state = state.step::<K>(t, number, current, previous, &mut factors);
    (*length, *discrepancy, *divisor) = (state.length, state.discrepancy.0, state.divisor.0);
    if !K::INVERTS_CHEAPLY {
        let (mut product, one) = (Zeroable::zeroed(), K::Row::<M>::pack(&[Gf::ONE]));
        K::Row::<M>::add_scaled(&mut product, &factors[1], &one);
        *divisor = K::Row::<M>::first(&product).0;
    }
}
