//! The innermost kernels of E += A S on 16-bit words.
//!
//! A *tile* is a small block of E, whose sums are made in registers. It is multiplied from rows of A, where
//! they lie, and from a *panel*: as many columns of S, packed in the order that the tile reads them.
//! A stride is the distance from one row to the next, in words.

#[cfg(armv7)]
pub(crate) mod armv7;
#[cfg(neon)]
pub(crate) mod neon;
pub(crate) mod portable;
#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;

/// No tile has more rows.
pub const MAX_ROWS: usize = 8;
/// Every [`Tile::COLUMNS`] divides this.
pub const MAX_COLUMNS: usize = 64;

/// How wide a product is, which decides the tile that wastes least on it.
#[derive(Clone, Copy)]
pub enum Shape {
    /// E has at most eight columns.
    Narrow,
    /// E has fewer than [`MAX_COLUMNS`].
    Medium,
    /// E has a multiple of that.
    Wide,
}

/// One size of tile on one back end. No method's time depends on an entry.
pub trait Tile {
    /// Rows of E and of A.
    const ROWS: usize;
    /// Columns of E and of the panel.
    const COLUMNS: usize;
    /// A panel's depth, its number of rows, is a multiple of this, which divides 16.
    const STEP: usize;

    /// Fills `panel` from the top left corner of `s`.
    #[inline]
    fn pack(panel: &mut [u16], s: &[u16], stride: usize) {
        assert_block(s, stride, panel.len() / Self::COLUMNS, Self::COLUMNS);
        for (k, row) in panel.chunks_exact_mut(Self::COLUMNS).enumerate() {
            // SAFETY: the row lies in the block that was just checked.
            row.copy_from_slice(unsafe { s.get_unchecked(k * stride..k * stride + Self::COLUMNS) });
        }
    }

    /// Adds the top left corner of `a` times `panel` to that of `e`.
    fn add_product(e: &mut [u16], e_stride: usize, a: &[u16], a_stride: usize, panel: &[u16]);
}

/// Work that is generic over the tile: see [`Cpu::run_tiled`](crate::Cpu::run_tiled).
pub trait TiledJob {
    /// Does the work.
    fn with<T: Tile>(self);
}

/// See [`Cpu::transposer`](crate::Cpu::transposer).
pub type Transposer = fn(&[u16], usize, &mut [u16], usize);

/// Panics unless `words` starts with a block of that size. Kernels then use plain pointers.
#[inline(always)]
fn assert_block(words: &[u16], stride: usize, rows: usize, columns: usize) {
    let before_last_row = rows.saturating_sub(1).saturating_mul(stride);
    assert!(before_last_row.saturating_add(columns) <= words.len());
}

/// Checks the arguments of [`Tile::add_product`], and returns the panel's depth, which is not zero.
#[inline(always)]
fn checked_depth<T: Tile>(
    e: &[u16],
    e_stride: usize,
    a: &[u16],
    a_stride: usize,
    panel: &[u16],
) -> usize {
    let depth = panel.len() / T::COLUMNS;
    assert!(depth != 0 && depth.is_multiple_of(T::STEP));
    assert_block(e, e_stride, T::ROWS, T::COLUMNS);
    assert_block(a, a_stride, T::ROWS, depth);
    depth
}
