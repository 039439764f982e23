//! E += A S, cut into the tiles of a back end.
//!
//! S is packed one panel at a time, which stays in the first-level cache while all rows of A pass
//! by. At an edge the operands are copied into padded buffers and go through the same tile, so
//! there is no scalar code. Rows of zeros complete a panel's depth, and whatever follows a row of A
//! meets only those.

use super::{Matrix, copy_block};
use goppa_arch::Cpu;
use goppa_arch::tile::{MAX_COLUMNS, MAX_ROWS, Shape, Tile, TiledJob};

const PANEL_LEN: usize = 12 << 10;
const MAX_DEPTH: usize = 512;
/// Words in a cache line.
const LINE: usize = 32;
pub(crate) const SCRATCH_LEN: usize = LINE + PANEL_LEN + MAX_ROWS * (MAX_DEPTH + MAX_COLUMNS);

/// Room for a panel, and for the padded rows of A and E.
pub(crate) type Scratch = [u16; SCRATCH_LEN];

/// The scratch from its first whole cache line on, since a load that straddles two is slow.
pub(crate) fn aligned(scratch: &mut Scratch) -> &mut [u16] {
    let skip = scratch.as_ptr().addr().wrapping_neg() / 2 % LINE;
    &mut scratch[skip..][..SCRATCH_LEN - LINE]
}

struct Product<'a> {
    e: Matrix<&'a mut [u16]>,
    a: Matrix<&'a [u16]>,
    s: Matrix<&'a [u16]>,
    scratch: &'a mut Scratch,
}

/// `e += a * s`. The scratch is left holding parts of all three.
pub(crate) fn multiply_add(
    cpu: Cpu,
    e: Matrix<&mut [u16]>,
    a: Matrix<&[u16]>,
    s: Matrix<&[u16]>,
    scratch: &mut Scratch,
) {
    if e.rows == 0 || a.columns == 0 {
        return;
    }
    for (j, columns, shape) in parts(e.columns) {
        let e = Matrix::part(&mut e.words[j..], e.rows, columns, e.stride);
        let s = Matrix::part(&s.words[j..], s.rows, columns, s.stride);
        cpu.run_tiled(shape, Product { e, a, s, scratch });
    }
}

/// Cuts a product's columns into the parts that take one tile each. Gives each part's first column,
/// its width and its shape.
pub(super) fn parts(columns: usize) -> impl Iterator<Item = (usize, usize, Shape)> {
    let (wide, rest) = (columns - columns % MAX_COLUMNS, columns % MAX_COLUMNS);
    let shape = match rest {
        0..=8 => Shape::Narrow,
        _ => Shape::Medium,
    };
    let parts = [(0, wide, Shape::Wide), (wide, rest, shape)];
    parts.into_iter().filter(|&(_, width, _)| width > 0)
}

/// The depth of the panels for so many rows of S. They are equally deep, since a shallow one would
/// spend its time on loading and storing E.
pub(super) fn layer_depth<T: Tile>(rows: usize) -> usize {
    let layers = rows.div_ceil(MAX_DEPTH.min(PANEL_LEN / T::COLUMNS));
    rows.div_ceil(layers).next_multiple_of(T::STEP)
}

impl TiledJob for Product<'_> {
    fn with<T: Tile>(self) {
        let Self { e, a, s, scratch } = self;
        let (panel, padded) = aligned(scratch).split_at_mut(PANEL_LEN);
        let layer_depth = layer_depth::<T>(s.rows);
        for k in (0..s.rows).step_by(layer_depth) {
            let depth = layer_depth.min(s.rows - k);
            let panel = &mut panel[..depth.next_multiple_of(T::STEP) * T::COLUMNS];
            for j in (0..e.columns).step_by(T::COLUMNS) {
                let columns = T::COLUMNS.min(e.columns - j);
                let s = Matrix::part(&s.words[k * s.stride + j..], depth, columns, s.stride);
                pack::<T>(panel, s, padded);
                let e = Matrix::part(&mut e.words[j..], e.rows, columns, e.stride);
                let a = Matrix::part(&a.words[k..], a.rows, depth, a.stride);
                add_panel_product::<T>(e, a, panel, padded);
            }
        }
    }
}

/// Fills `panel` with `s`, and with zeros where that falls short.
fn pack<T: Tile>(panel: &mut [u16], s: Matrix<&[u16]>, padded: &mut [u16]) {
    let whole_rows = match s.columns == T::COLUMNS {
        true => s.rows - s.rows % T::STEP,
        false => 0,
    };
    let (whole, rest) = panel.split_at_mut(whole_rows * T::COLUMNS);
    if whole_rows > 0 {
        T::pack(whole, s.words, s.stride);
    }
    let steps = (whole_rows..).step_by(T::STEP);
    let padded = &mut padded[..T::STEP * T::COLUMNS];
    for (step, k) in rest.chunks_exact_mut(padded.len()).zip(steps) {
        padded.fill(0);
        let (from, rows) = (&s.words[k * s.stride..], T::STEP.min(s.rows - k));
        copy_block((from, s.stride), (padded, T::COLUMNS), rows, s.columns);
        T::pack(step, padded, T::COLUMNS);
    }
}

/// `e += a * panel`, one tile after another. `padded` holds a tile's rows of A and E at an edge.
pub(super) fn add_panel_product<T: Tile>(
    e: Matrix<&mut [u16]>,
    a: Matrix<&[u16]>,
    panel: &[u16],
    padded: &mut [u16],
) {
    let depth = panel.len() / T::COLUMNS;
    let (padded_a, padded_e) = padded.split_at_mut(MAX_ROWS * MAX_DEPTH);
    for i in (0..e.rows).step_by(T::ROWS) {
        let rows = T::ROWS.min(e.rows - i);
        let (mut a_tile, mut a_stride) = (&a.words[i * a.stride..], a.stride);
        if rows < T::ROWS || a_tile.len() < (T::ROWS - 1) * a_stride + depth {
            copy_block((a_tile, a_stride), (padded_a, depth), rows, a.columns);
            (a_tile, a_stride) = (&*padded_a, depth);
        }
        let e_tile = &mut e.words[i * e.stride..];
        if rows == T::ROWS && e.columns == T::COLUMNS {
            T::add_product(e_tile, e.stride, a_tile, a_stride, panel);
        } else {
            copy_block((e_tile, e.stride), (padded_e, T::COLUMNS), rows, e.columns);
            T::add_product(padded_e, T::COLUMNS, a_tile, a_stride, panel);
            copy_block((padded_e, T::COLUMNS), (e_tile, e.stride), rows, e.columns);
        }
    }
}
