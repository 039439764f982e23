//! Rows of field elements that are scaled by one secret factor and slid along.
//!
//! That is all that Berlekamp-Massey and multiplication in the extension field do. A row is a run
//! of blocks, in whichever layout makes scaling cheapest on the back end.

mod bits;
mod bytes;
mod tables;

pub use bits::BitRow;
pub use bytes::{Block, ByteRow, MAX_FACTOR_LEN, Scaling};
pub use tables::ByTables;

use super::Gf;
use bytemuck::Pod;
use goppa_arch::Vector;
use goppa_arch::ct::Mask;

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
        target[i] = mask.select_lanes(source[i], target[i]);
    }
}
