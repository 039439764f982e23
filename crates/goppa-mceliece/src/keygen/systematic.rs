//! Bringing the parity-check matrix to the form (I | T) without ever holding T.

use crate::dispatch::Machine;
use crate::field::Gf;
use crate::matrix::eliminate::{Elimination, elimination_room};
use crate::matrix::parity_check::{border, columns, rows};
use crate::matrix::pivots::{MOVABLE, WINDOW, move_pivots};
use crate::matrix::{PANEL, row_place, transpose_tiles};
use crate::params::Params;
use crate::{Aborted, Sink};
use goppa_arch::Vector;
use goppa_arch::ct::Mask;
use goppa_base::workspace::{Workspace, room};

/// The columns of T that are made at a time: a multiple of every vector's width.
const SLAB: usize = 256;

pub const fn systematic_room(params: Params) -> usize {
    let rows = rows(params);
    elimination_room(rows, rows.next_multiple_of(SLAB)) + room(&[rows * SLAB / 8])
}

pub struct Systematic<'a, K: Machine, const M: usize> {
    params: Params,
    goppa: &'a [Gf<M>],
    square: Elimination<'a, K>,
    slab: &'a mut [K::V],
}

impl<'a, K: Machine, const M: usize> Systematic<'a, K, M> {
    pub fn new(params: Params, goppa: &'a [Gf<M>], mut workspace: Workspace<'a>) -> Self {
        let rows = rows(params);
        let square = Elimination::new(rows, rows.next_multiple_of(K::V::BITS), &mut workspace);
        Self {
            params,
            goppa,
            square,
            slab: workspace.take_bytes(rows * SLAB / 8),
        }
    }

    /// Factors the square block, and tells whether it is invertible.
    pub fn factor(&mut self, ordering: &[u16]) -> Mask {
        columns(self.params, self.goppa, ordering, 0, self.square.strips);
        self.square.factor(0..self.square.panels())
    }

    /// The same for an `f` set, which first chooses the last columns. Also returns that choice.
    pub fn factor_moving_pivots(&mut self, ordering: &mut [u16]) -> (Mask, u64) {
        let (params, rows, len) = (self.params, rows(self.params), self.square.panel_len());
        let (first, fixed_panels) = (rows - MOVABLE, (rows - MOVABLE) / PANEL);
        columns(params, self.goppa, ordering, 0, self.square.strips);
        let regular = self.square.factor(0..fixed_panels);

        let slab = &mut self.slab[..rows * WINDOW.div_ceil(K::V::BITS)];
        columns(params, self.goppa, ordering, first, slab);
        self.square
            .replay(fixed_panels, &mut slab[..WINDOW / PANEL * len]);
        let bytes: &[u8] = bytemuck::cast_slice(slab);
        let corner = core::array::from_fn(|i| {
            u64::from_le_bytes(core::array::from_fn(|strip| {
                bytes[strip * rows + first + i]
            }))
        });
        let window = ordering[first - border(params)..]
            .first_chunk_mut()
            .expect("r + 32 <= n");
        let pivots = move_pivots(corner, window);

        columns(params, self.goppa, ordering, first, slab);
        let chosen = &slab[..MOVABLE / PANEL * len];
        self.square.strips[fixed_panels * len..][..chosen.len()].copy_from_slice(chosen);
        (
            regular & self.square.factor(fixed_panels..self.square.panels()),
            pivots,
        )
    }

    /// Writes T, a slab at a time. The square block must have been factored.
    pub fn write_public_key(&mut self, ordering: &[u16], public: &mut Sink) -> Result<(), Aborted> {
        let (params, rows, row_len) = (self.params, rows(self.params), self.params.row_len());
        let height = rows / K::V::BYTES;
        for offset in (0..row_len).step_by(SLAB / 8) {
            let len = (row_len - offset).min(SLAB / 8);
            let slab = &mut self.slab[..len.div_ceil(K::V::BYTES) * rows];
            columns(params, self.goppa, ordering, rows + 8 * offset, slab);
            self.square.replay(
                self.square.panels(),
                &mut slab[..len.next_multiple_of(2) * height],
            );
            slab.chunks_exact_mut(rows).for_each(transpose_tiles);

            let mut piece = [0; SLAB / 8];
            for row in 0..params.r() {
                let place = row_place::<K::V>(border(params) + row, height);
                for k in 0..len.div_ceil(K::V::BYTES) {
                    slab[k * rows + place].store(&mut piece[k * K::V::BYTES..]);
                }
                public(row * row_len + offset, &piece[..len])?;
            }
        }
        Ok(())
    }
}
