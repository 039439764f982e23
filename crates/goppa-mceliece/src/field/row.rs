//! Rows of field elements that are scaled by one secret factor and slid along.
//!
//! That is all that Berlekamp-Massey and multiplication in the extension field do. A row is a run
//! of blocks, in whichever layout makes scaling cheapest on the back end.

use super::Gf;
use super::multiplier::Multiplier;
use super::scalar::times_low_terms;
use super::sliced::{self, Sliced};
use crate::subset_sums::Sources;
use bytemuck::Pod;
use core::marker::PhantomData;
use goppa_arch::ct::Mask;
use goppa_arch::{Shuffle, Vector, Word};

/// The most bytes that a row takes for each element, counting whole blocks.
pub const BYTES_PER_ELEMENT: usize = 2;

/// A layout for rows over GF(2^M). Its functions belong inside a kernel.
pub trait Row<const M: usize> {
    /// The register that blocks and factors are made of.
    type Part: Vector;
    /// `LEN` consecutive elements.
    type Block: Pod + AsRef<[Self::Part]> + AsMut<[Self::Part]>;
    /// One element, made ready to scale blocks.
    type Factor: Pod + AsRef<[Self::Part]> + AsMut<[Self::Part]>;
    const LEN: usize;

    /// Up to `LEN` elements, then zeros.
    fn pack(elements: &[Gf<M>]) -> Self::Block;
    /// The first elements, as many as `elements` holds.
    fn unpack(block: &Self::Block, elements: &mut [Gf<M>]);
    fn first(block: &Self::Block) -> Gf<M>;
    /// A block that starts with `element`. The rest is unspecified.
    fn starting_with(element: Gf<M>) -> Self::Block;
    /// Zeroes the element at the public place `index`.
    fn clear(block: &mut Self::Block, index: usize);
    /// Drops the first element of `block` and appends the first of `next`.
    fn slide(block: &Self::Block, next: &Self::Block) -> Self::Block;
    fn set_factor(factor: &mut Self::Factor, element: Gf<M>);
    /// `sum += factor * block`.
    fn add_scaled(sum: &mut Self::Block, factor: &Self::Factor, block: &Self::Block);
}

/// Overwrites a block or a factor with another, if `condition` holds.
#[inline(always)]
pub fn copy_if<V: Vector>(condition: Mask, target: &mut impl AsMut<[V]>, source: &impl AsRef<[V]>) {
    let (mask, target, source) = (V::splat(condition.bits()), target.as_mut(), source.as_ref());
    for i in 0..target.len() {
        target[i] = mask.select(source[i], target[i]);
    }
}

/// Bitsliced in general registers.
pub struct BitRow;

impl<const M: usize> Row<M> for BitRow {
    type Part = Word;
    type Block = Sliced<Word, M>;
    type Factor = Multiplier<Word>;
    const LEN: usize = Word::BITS;

    fn pack(elements: &[Gf<M>]) -> Self::Block {
        let mut block = [Word::zero(); M];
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
        core::array::from_fn(|i| Word::new(usize::from(element.0) >> i))
    }

    #[inline(always)]
    fn clear(block: &mut Self::Block, index: usize) {
        sliced::keep(block, !Word::new(1 << index));
    }

    #[inline(always)]
    fn slide(block: &Self::Block, next: &Self::Block) -> Self::Block {
        core::array::from_fn(|i| {
            Word::new(block[i].bits() >> 1 | next[i].bits() << (Word::BITS - 1))
        })
    }

    #[inline(always)]
    fn set_factor(factor: &mut Self::Factor, element: Gf<M>) {
        sliced::prepare(factor, &sliced::splat(element));
    }

    #[inline(always)]
    fn add_scaled(sum: &mut Self::Block, factor: &Self::Factor, block: &Self::Block) {
        sliced::add_scaled(sum, block, factor);
    }
}

/// A vector of low bytes and a vector of high bytes. Scaling is linear over GF(2), so it is a
/// table look-up for each nibble of the input and each byte of the output.
pub struct ByteRow<V>(PhantomData<V>);

impl<V: Shuffle, const M: usize> Row<M> for ByteRow<V> {
    type Part = V;
    type Block = [V; 2];
    /// The low and the high table of each of three nibbles, and the two bytes for a thirteenth bit.
    type Factor = [V; 8];
    const LEN: usize = V::BYTES;

    #[inline(always)]
    fn pack(elements: &[Gf<M>]) -> Self::Block {
        let mut block = [V::zero(); 2];
        let (low, high) = bytemuck::bytes_of_mut(&mut block).split_at_mut(V::BYTES);
        for i in 0..elements.len().min(V::BYTES) {
            [low[i], high[i]] = elements[i].0.to_le_bytes();
        }
        block
    }

    #[inline(always)]
    fn unpack(block: &Self::Block, elements: &mut [Gf<M>]) {
        let (low, high) = bytemuck::bytes_of(block).split_at(V::BYTES);
        for i in 0..elements.len().min(V::BYTES) {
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
            V::splat(element.0.into()),
            V::splat((element.0 >> 8).into()),
        ]
    }

    #[inline(always)]
    fn clear(block: &mut Self::Block, index: usize) {
        const ONE_HOLE: [u8; 64] = {
            let mut bytes = [0xff; 64];
            bytes[32] = 0;
            bytes
        };
        sliced::keep(block, V::load(&ONE_HOLE[32 - index..]));
    }

    #[inline(always)]
    fn slide(block: &Self::Block, next: &Self::Block) -> Self::Block {
        [block[0].slide(next[0]), block[1].slide(next[1])]
    }

    #[inline(always)]
    fn set_factor(tables: &mut Self::Factor, element: Gf<M>) {
        const EACH_WORD: u64 = 0x0001_0001_0001_0001;
        const LOW_AND_HIGH_BYTES: Sources = Sources::new([[0, 2, 4, 6], [1, 3, 5, 7]]);
        // Four 16-bit words, each times z^shift. What overflows is small enough to reduce once.
        let shifted = |words: u64, shift: usize| {
            let kept = words & (EACH_WORD * u64::from(Gf::<M>::MASK >> shift));
            let overflow = (words >> (M - shift)) & (EACH_WORD * (0xffff >> (M - shift)));
            kept << shift ^ times_low_terms::<M>(overflow)
        };

        // The element times 1, z, z^2 and z^3; then times z^4 to z^7; and so on.
        let mut multiples = shifted(u64::from(element.0) * (1 | 1 << 17 | 1 << 34 | 1 << 51), 0);
        unroll!(3, |nibble| {
            if nibble > 0 {
                multiples = shifted(multiples, 4);
            }
            [tables[2 * nibble], tables[2 * nibble + 1]] =
                LOW_AND_HIGH_BYTES.tables(V::splat_u64(multiples));
        });
        if M == 13 {
            let last = V::splat((shifted(multiples, 1) >> 48) as u32);
            [tables[6], tables[7]] = [last.look_up(V::zero()), last.look_up(V::splat(0x0101_0101))];
        }
    }

    #[inline(always)]
    fn add_scaled(sum: &mut Self::Block, tables: &Self::Factor, block: &Self::Block) {
        let [first, second] = block[0].nibbles();
        let third = if M == 12 {
            block[1]
        } else {
            block[1].nibbles()[0]
        };
        unroll!(3, |nibble| {
            unroll!(2, |byte| {
                sum[byte] ^= tables[2 * nibble + byte].look_up([first, second, third][nibble]);
            });
        });
        if M == 13 {
            let clear = block[1].equal_bytes(third);
            unroll!(2, |byte| sum[byte] ^= tables[6 + byte] & !clear);
        }
    }
}
