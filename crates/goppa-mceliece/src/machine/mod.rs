//! The seam between the algorithms and the CPUs.
//!
//! A [`Machine`] is a vector type and the kernels that a CPU may do in a way of its own. Each kernel
//! has a plain default, so a machine names only what it does better. The tests hold every machine to
//! the contracts here, on any host.

mod cortex_m4;
mod gfni;
mod neon;
mod shuffles;
mod words;

pub use cortex_m4::OnCortexM4;
#[cfg(test)]
pub use gfni::ByMatrices;
pub use gfni::WithGfni;
pub use neon::OnNeon;
pub use shuffles::InShuffles;
pub use words::InWords;

use crate::decap::batch::BatchDecoder;
use crate::encap::{sample, syndrome};
use crate::field::extension::{self, Element, Unreduced};
use crate::field::multiplier::{self, Multiplier};
use crate::field::row::Row;
use crate::field::sliced::Sliced;
use crate::matrix::PANEL;
use crate::matrix::product::{self, Picked};
use goppa_arch::{CortexM4, Cpu, Gfni, Job, Neon, Shuffle, Vector, kernel};
use goppa_base::keccak::Keccak;
use goppa_base::transpose::transpose;
use goppa_base::workspace::Workspace;

/// Work that is generic over the machine.
pub trait Work: Sized {
    type Output;

    fn with<K: Machine>(self) -> Self::Output;

    /// Does the work with the machine of `cpu`.
    #[inline(always)]
    fn on(self, cpu: Cpu) -> Self::Output {
        cpu.run(ByKind(self))
    }
}

/// The list of machines: one for each kind of CPU.
struct ByKind<W>(W);

impl<W: Work> Job for ByKind<W> {
    type Output = W::Output;

    fn with_words<V: Vector>(self) -> W::Output {
        self.0.with::<InWords<V>>()
    }

    fn with_shuffles<V: Shuffle>(self) -> W::Output {
        self.0.with::<InShuffles<V>>()
    }

    fn with_gfni<V: Gfni>(self) -> W::Output {
        self.0.with::<WithGfni<V>>()
    }

    fn with_neon<V: Neon>(self) -> W::Output {
        self.0.with::<OnNeon<V>>()
    }

    fn with_cortex_m4<V: CortexM4>(self) -> W::Output {
        self.0.with::<OnCortexM4<V>>()
    }
}

/// No kernel's branches or addresses may depend on its data, which is secret unless it says otherwise.
pub trait Machine: Sized {
    /// The vector, of any width from 32 to 512 bits.
    type V: Vector;
    /// The layout in which many field elements are cheapest to multiply by one.
    type Row<const M: usize>: Row<M>;
    /// The way to hash.
    type Keccak: Keccak;

    /// Whether inverting one field element costs less than multiplying a whole [`Self::Row`].
    const INVERTS_CHEAPLY: bool = Self::V::BITS <= 64;
    /// Whether [`Self::prepare`] gives another form than [`multiplier::prepare`].
    const HAS_OWN_MULTIPLIER: bool = false;

    /// The decoder for many ciphertexts at once, if the machine has byte shuffles to run it with.
    #[inline(always)]
    fn batch_decoder<const M: usize>() -> Option<BatchDecoder> {
        None
    }

    /// Makes `b` ready for the next three kernels, which alone read the result. It is called inside a
    /// kernel.
    #[inline(always)]
    fn prepare<const M: usize>(multiplier: &mut Multiplier<Self::V>, b: &Sliced<Self::V, M>) {
        multiplier::prepare(b, multiplier);
    }

    /// `a *= multiplier`, element by element.
    #[inline(always)]
    fn scale<const M: usize>(a: &mut Sliced<Self::V, M>, multiplier: &Multiplier<Self::V>) {
        kernel!(Self::V, |a, multiplier| *a =
            multiplier::apply(multiplier, a));
    }

    /// `sum += a * multiplier`, element by element.
    #[inline(always)]
    fn add_scaled<const M: usize>(
        sum: &mut Sliced<Self::V, M>,
        a: &Sliced<Self::V, M>,
        multiplier: &Multiplier<Self::V>,
    ) {
        kernel!(Self::V, |sum, a, multiplier| {
            let product = multiplier::apply(multiplier, a);
            unroll!(M, |i| sum[i] ^= product[i]);
        });
    }

    /// `low += high * points` and then `high += low`. If `TRANSPOSED`, `low += high` and then
    /// `high += low * points`.
    #[inline(always)]
    fn butterfly<const M: usize, const TRANSPOSED: bool>(
        low: &mut Sliced<Self::V, M>,
        high: &mut Sliced<Self::V, M>,
        points: &Multiplier<Self::V>,
    ) {
        kernel!(Self::V, |low, high, points| {
            if TRANSPOSED {
                unroll!(M, |i| low[i] ^= high[i]);
                let product = multiplier::apply(points, low);
                unroll!(M, |i| high[i] ^= product[i]);
            } else {
                let product = multiplier::apply(points, high);
                unroll!(M, |i| {
                    low[i] ^= product[i];
                    high[i] ^= low[i];
                });
            }
        });
    }

    /// The product of two polynomials over GF(2^M) that have t coefficients each.
    fn polynomial_product<const M: usize>(
        t: usize,
        a: &Element<M>,
        b: &Element<M>,
        workspace: Workspace,
    ) -> Unreduced<M> {
        extension::product_by_rows::<Self, M>(t, a, b, workspace)
    }

    /// Takes `rows` as N by N matrices of bytes, side by side, and transposes each. N is 16, or the
    /// bytes in a vector if those are fewer. It is called inside a kernel.
    #[inline(always)]
    fn transpose_bytes<const N: usize>(rows: &mut [Self::V; N]) {
        transpose(rows, 8);
    }

    /// Adds row `rows[i]` of `strips` to row i of `picked`, or nothing if `rows[i]` is `NO_ROW`.
    /// `picked` has an entry for each strip, and the strips are an even number up to `MAX_STRIPS`. A
    /// row number below the public `first_row` occurs only in a singular matrix. The result for that
    /// row may be anything, but the time must be the same.
    fn add_rows(picked: &mut [Picked], strips: &[Self::V], rows: &[u16; PANEL], first_row: usize) {
        product::add_rows_by_masks(picked, strips, rows, first_row);
    }

    /// `strips += panel * picked`, as bit matrices. `picked` has an entry for each of an even number
    /// of strips.
    fn add_product(strips: &mut [Self::V], panel: &[Self::V], picked: &[Picked]) {
        product::add_product_by_masks(strips, panel, picked);
    }

    /// Takes up to 24 whole rows, each as long as `tail`, from the start of the public `piece`.
    /// Returns their dot products with `tail`, one bit each, and how many it took, which may be none
    /// if there are fewer than eight. It is called inside a kernel.
    #[inline(always)]
    fn leading_parities(piece: &[u8], tail: &[u8]) -> (u32, usize) {
        syndrome::in_eights(
            piece,
            tail.len(),
            #[inline(always)]
            |rows| syndrome::parities::<Self::V, 8>(rows, tail),
        )
    }

    /// The dot product of some public `bytes` with as many of `tail`. It is called inside a kernel.
    #[inline(always)]
    fn parity(bytes: &[u8], tail: &[u8]) -> u32 {
        syndrome::parities::<Self::V, 1>(bytes, tail)
    }

    /// Overwrites `error` with the bit string that has ones at the first t lanes of `positions`,
    /// which are distinct.
    fn set_bits(t: usize, positions: &[Self::V], error: &mut [Self::V]) {
        sample::set_bits_by_comparing(t, positions, error);
    }
}
