//! AArch64: byte shuffles, with parities scheduled by hand and products by PMULL.

use super::{InShuffles, Machine};
use crate::decap::batch::{self, BatchDecoder};
use crate::encap::syndrome::in_eights;
use crate::field::Gf;
use crate::field::extension::{Element, Unreduced, product_by_rows};
use crate::field::row::{ByTables, ByteRow};
use crate::matrix::PANEL;
use crate::matrix::product::Picked;
use crate::params::MAX_T;
use core::marker::PhantomData;
use goppa_arch::Neon;
use goppa_base::keccak::InVectors;
use goppa_base::workspace::Workspace;

pub struct OnNeon<V>(PhantomData<V>);

impl<V: Neon> Machine for OnNeon<V> {
    type V = V;
    type Row<const M: usize> = ByteRow<ByTables<V>>;
    type Keccak = InVectors<V>;

    #[inline(always)]
    fn batch_decoder<const M: usize>() -> Option<BatchDecoder> {
        Some(batch::decap::<Self, ByTables<V>, M>)
    }

    #[inline(always)]
    fn polynomial_product<const M: usize>(
        t: usize,
        a: &Element<M>,
        b: &Element<M>,
        workspace: Workspace,
    ) -> Unreduced<M> {
        match V::carryless_dot_product() {
            Some(dot_product) => product_by_pairs(t, a, b, dot_product),
            None => product_by_rows::<Self, M>(t, a, b, workspace),
        }
    }

    #[inline(always)]
    fn transpose_bytes<const N: usize>(rows: &mut [V; N]) {
        InShuffles::transpose_bytes(rows);
    }

    fn add_rows(picked: &mut [Picked], strips: &[V], rows: &[u16; PANEL], first_row: usize) {
        InShuffles::add_rows(picked, strips, rows, first_row);
    }

    fn add_product(strips: &mut [V], panel: &[V], picked: &[Picked]) {
        InShuffles::add_product(strips, panel, picked);
    }

    #[inline(always)]
    fn leading_parities(piece: &[u8], tail: &[u8]) -> (u32, usize) {
        in_eights(
            piece,
            tail.len(),
            #[inline(always)]
            |rows| V::eight_parities(rows, tail),
        )
    }
}

/// Kronecker substitution: with coefficients 32 bits apart, one carry-less multiplication of two
/// pairs gives three coefficients of the product.
#[inline(always)]
fn product_by_pairs<const M: usize>(
    t: usize,
    a: &Element<M>,
    b: &Element<M>,
    dot_product: impl Fn(&[u64], &[u64]) -> u128,
) -> Unreduced<M> {
    let pair = |x: &Element<M>, i: usize| u64::from(x[2 * i].0) | u64::from(x[2 * i + 1].0) << 32;
    let last = (t - 1) / 2;
    let (mut rising, mut falling) = ([0; MAX_T / 2], [0; MAX_T / 2]);
    for i in 0..=last {
        (rising[i], falling[i]) = (pair(a, i), pair(b, last - i));
    }

    let (mut product, mut carried) = ([Gf::ZERO; 2 * MAX_T], 0);
    for k in 0..=2 * last {
        let (rising, falling) = (
            &rising[k.saturating_sub(last)..=k.min(last)],
            &falling[last.saturating_sub(k)..],
        );
        let sums = dot_product(rising, falling);
        product[2 * k] = Gf::reduce(sums as u32 ^ carried);
        product[2 * k + 1] = Gf::reduce((sums >> 32) as u32);
        carried = (sums >> 64) as u32;
    }
    product[4 * last + 2] = Gf::reduce(carried);
    product
}
