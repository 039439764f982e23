//! Rows as a vector of low bytes and a vector of high bytes.
//!
//! Multiplying by one element is linear over GF(2). So each byte of the product is a sum of linear
//! maps of the two bytes, and every kind of CPU has its own way to apply those: a [`Scaling`].

use super::Row;
use crate::field::{Gf, sliced};
use bytemuck::Pod;
use core::marker::PhantomData;
use goppa_arch::{Shuffle, Vector, WIDEST};

/// The low bytes and the high bytes of as many elements as a vector has bytes.
pub type Block<V> = [V; 2];

/// No [`Scaling::Factor`] has more bytes.
pub const MAX_FACTOR_LEN: usize = 256;

/// A way to multiply a [`Block`] by one element. Its functions belong inside a kernel.
pub trait Scaling {
    type V: Shuffle;
    /// The element, made ready. It is linear: the XOR of two factors is the factor of the sum.
    type Factor: Pod + AsRef<[Self::V]> + AsMut<[Self::V]>;

    fn factor<const M: usize>(element: Gf<M>) -> Self::Factor;
    /// `sum += factor * block`.
    fn add_scaled<const M: usize>(
        sum: &mut Block<Self::V>,
        factor: &Self::Factor,
        block: &Block<Self::V>,
    );
}

pub struct ByteRow<S>(PhantomData<S>);

impl<S: Scaling, const M: usize> Row<M> for ByteRow<S> {
    type Part = S::V;
    type Block = Block<S::V>;
    type Factor = S::Factor;
    const LEN: usize = S::V::BYTES;

    #[inline(always)]
    fn pack(elements: &[Gf<M>]) -> Self::Block {
        let mut block = [S::V::zero(); 2];
        let (low, high) = bytemuck::bytes_of_mut(&mut block).split_at_mut(S::V::BYTES);
        for i in 0..elements.len().min(S::V::BYTES) {
            [low[i], high[i]] = elements[i].0.to_le_bytes();
        }
        block
    }

    #[inline(always)]
    fn unpack(block: &Self::Block, elements: &mut [Gf<M>]) {
        let (low, high) = bytemuck::bytes_of(block).split_at(S::V::BYTES);
        for i in 0..elements.len().min(S::V::BYTES) {
            elements[i] = Gf(u16::from_le_bytes([low[i], high[i]]));
        }
    }

    #[inline(always)]
    fn first([low, high]: &Self::Block) -> Gf<M> {
        Gf(u16::from_le_bytes([low.first_byte(), high.first_byte()]))
    }

    #[inline(always)]
    fn starting_with(element: Gf<M>) -> Self::Block {
        [
            S::V::splat(element.0.into()),
            S::V::splat((element.0 >> 8).into()),
        ]
    }

    #[inline(always)]
    fn clear(block: &mut Self::Block, index: usize) {
        const ONE_HOLE: [u8; 2 * WIDEST] = {
            let mut bytes = [0xff; 2 * WIDEST];
            bytes[WIDEST] = 0;
            bytes
        };
        sliced::keep(block, S::V::load(&ONE_HOLE[WIDEST - index..]));
    }

    #[inline(always)]
    fn slide(block: &Self::Block, next: &Self::Block) -> Self::Block {
        [block[0].slide(next[0]), block[1].slide(next[1])]
    }

    #[inline(always)]
    fn set_factor(factor: &mut Self::Factor, element: Gf<M>) {
        *factor = S::factor(element);
    }

    #[inline(always)]
    fn add_scaled(sum: &mut Self::Block, factor: &Self::Factor, block: &Self::Block) {
        S::add_scaled::<M>(sum, factor, block);
    }
}
