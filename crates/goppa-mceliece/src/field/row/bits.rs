//! Rows that are bitsliced in general registers, where sliding is a shift.

use super::Row;
use crate::field::Gf;
use crate::field::multiplier::Multiplier;
use crate::field::sliced::{self, Sliced};
use crate::machine::Machine;
use core::marker::PhantomData;
use goppa_arch::{Register, Vector};

/// `K` is a machine on general registers.
pub struct BitRow<K>(PhantomData<K>);

impl<K: Machine<V: Register>, const M: usize> Row<M> for BitRow<K> {
    type Part = K::V;
    type Block = Sliced<K::V, M>;
    type Factor = Multiplier<K::V>;
    const LEN: usize = K::V::BITS;

    fn pack(elements: &[Gf<M>]) -> Self::Block {
        let mut block = [K::V::zero(); M];
        sliced::slice(elements, &mut block);
        block
    }

    fn unpack(block: &Self::Block, elements: &mut [Gf<M>]) {
        sliced::unslice(block, elements);
    }

    #[inline(always)]
    fn first(block: &Self::Block) -> Gf<M> {
        let mut bits = 0;
        unroll!(M, |i| bits |= (block[i].bits() & 1) << i);
        Gf(bits as u16)
    }

    #[inline(always)]
    fn starting_with(element: Gf<M>) -> Self::Block {
        core::array::from_fn(|i| K::V::new(usize::from(element.0) >> i))
    }

    #[inline(always)]
    fn clear(block: &mut Self::Block, index: usize) {
        sliced::keep(block, !K::V::new(1 << index));
    }

    #[inline(always)]
    fn slide(block: &Self::Block, next: &Self::Block) -> Self::Block {
        core::array::from_fn(|i| {
            K::V::new(block[i].bits() >> 1 | next[i].bits() << (K::V::BITS - 1))
        })
    }

    #[inline(always)]
    fn set_factor(factor: &mut Self::Factor, element: Gf<M>) {
        sliced::prepare::<K, M>(factor, &sliced::splat(element));
    }

    #[inline(always)]
    fn add_scaled(sum: &mut Self::Block, factor: &Self::Factor, block: &Self::Block) {
        K::add_scaled(sum, block, factor);
    }
}
