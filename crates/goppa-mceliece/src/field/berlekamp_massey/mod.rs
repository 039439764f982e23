//! The shortest linear recurrence of a sequence, in constant time.
//!
//! Berlekamp-Massey keeps a *connection polynomial* L, whose coefficients are a recurrence for the
//! terms so far. The *discrepancy* is the amount by which L mispredicts the next term. Each step
//! cancels it by adding a multiple of the L from before the recurrence last grew.
//!
//! As in Sarwate and Shanbhag (2001), the *current row* holds L(x) (S(x) + x^N), divided by x at each
//! step. S is the sequence, and N, which is `n` below, is its length rounded up to whole blocks. The
//! *previous row* holds the same for the older L. The next discrepancy is then the current row's
//! first element, and a step only scales and adds the two rows. As the discrepancies slide out at the
//! bottom, L slides in from the top, so one row holds both (Wu, 2015).
//!
//! On a machine that inverts cheaply, a step divides by the previous discrepancy instead of scaling
//! the current row by it.

pub mod across;

use crate::field::Gf;
use crate::field::row::{BYTES_PER_ELEMENT, Row, copy_if};
use crate::machine::Machine;
use crate::params::MAX_T;
use bytemuck::Zeroable;
use goppa_arch::ct::Mask;
use goppa_arch::kernel;
use goppa_base::workspace::{self, Workspace};

pub const fn room(t: usize) -> usize {
    workspace::room(&[(2 * t).next_multiple_of(64) * BYTES_PER_ELEMENT; 2])
}

/// Takes 2t terms and returns the length of their shortest recurrence. If that is at most t, the
/// t + 1 coefficients in `reversed` are a multiple of x^t L(1/x). The last is never zero.
pub fn shortest_recurrence<K: Machine, const M: usize>(
    sequence: &[Gf<M>],
    reversed: &mut [Gf<M>],
    mut workspace: Workspace,
) -> u32 {
    let blocks = sequence.len().div_ceil(K::Row::<M>::LEN);
    let (current, previous) = (workspace.take(blocks), workspace.take(blocks));

    kernel!(K::V, |current, previous, sequence| {
        let (t, len, blocks) = (sequence.len() / 2, K::Row::<M>::LEN, current.len());
        let n = blocks * len;
        let mut elements = [Gf::ZERO; 2 * MAX_T + 1];
        elements[..2 * t].copy_from_slice(sequence);
        elements[n] = Gf::ONE;
        for k in 0..blocks {
            current[k] = K::Row::pack(&elements[k * len + 1..]);
            previous[k] = K::Row::pack(&elements[k * len..]);
        }

        let mut factors = [Zeroable::zeroed(); 2];
        K::Row::<M>::set_factor(&mut factors[1], Gf::ONE);
        let mut state = State {
            discrepancy: elements[0],
            divisor: Gf::ONE,
            length: 0,
        };
        for number in 0..2 * t {
            let mut scale = state.discrepancy;
            if K::INVERTS_CHEAPLY {
                scale = scale * state.divisor.inverse();
            }
            K::Row::set_factor(&mut factors[0], scale);
            state = state.step::<K>(t, number, current, previous, &mut factors);
        }

        elements[0] = state.discrepancy;
        for k in 0..(n - t).div_ceil(len) {
            K::Row::unpack(&current[k], &mut elements[k * len + 1..]);
        }
        for i in 0..=t {
            reversed[i] = elements[n - t - i];
        }
        state.length
    })
}

/// What a step takes and gives, beside the rows.
pub struct State<const M: usize> {
    /// Element 0 of the current row. The row's blocks hold the elements after it.
    pub discrepancy: Gf<M>,
    /// The previous discrepancy, on a machine that divides by it.
    pub divisor: Gf<M>,
    pub length: u32,
}

impl<const M: usize> State<M> {
    /// Step `number`, inside a kernel. `factor` scales the previous row.
    #[inline(always)]
    pub fn step<K: Machine>(
        mut self,
        t: usize,
        number: usize,
        current: &mut [<K::Row<M> as Row<M>>::Block],
        previous: &mut [<K::Row<M> as Row<M>>::Block],
        [factor, previous_discrepancy]: &mut [<K::Row<M> as Row<M>>::Factor; 2],
    ) -> Self {
        let (len, blocks) = (K::Row::<M>::LEN, current.len());
        let (n, discrepancy, length) = (blocks * len, self.discrepancy, self.length);
        // The last discrepancy of the previous row is spent, and L needs its place.
        let border = n - 1 - number;
        K::Row::<M>::clear(&mut previous[border / len], border % len);

        let grows = !discrepancy.is_zero() & Mask::below(2 * length, number as u32 + 1);
        // `top` is element N of the new row: the discrepancy times element N of the previous row.
        // That element is not stored, since it is 1 until the recurrence first grows, and 0
        // afterwards.
        let top = Gf(discrepancy.0 & Mask::zero(length).bits() as u16);
        self.length = grows.select((number as u32 + 1).wrapping_sub(length), length);
        if K::INVERTS_CHEAPLY {
            self.divisor = Gf(grows.select(discrepancy.0.into(), self.divisor.0.into()) as u16);
        }

        // Coefficients of L above x^t are never needed.
        let live = (n + t - number).div_ceil(len).min(blocks);
        let (current, previous) = (&mut current[..live], &mut previous[..live]);
        let mut below = Zeroable::zeroed();
        for k in 0..live {
            let mut block = current[k];
            if !K::INVERTS_CHEAPLY {
                block = Zeroable::zeroed();
                K::Row::<M>::add_scaled(&mut block, previous_discrepancy, &current[k]);
            }
            K::Row::<M>::add_scaled(&mut block, factor, &previous[k]);
            copy_if(grows, &mut previous[k], &current[k]);
            match k {
                0 => self.discrepancy = K::Row::first(&block),
                _ => current[k - 1] = K::Row::<M>::slide(&below, &block),
            }
            below = block;
        }
        current[live - 1] = K::Row::<M>::slide(&below, &K::Row::starting_with(top));
        if !K::INVERTS_CHEAPLY {
            copy_if(grows, previous_discrepancy, factor);
        }
        self
    }
}
