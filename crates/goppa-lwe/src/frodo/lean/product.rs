//! Gen, section 6.6, and the products with A, a small tile at a time.

use super::super::encoding::unpack;
use super::super::params::{Generator, NARROW, Params};
use super::aes::{self, Block, RoundKeys};
use super::stream::{Reader, Stream};
use core::ops::Range;
use goppa_arch::lean::KERNELS;
use goppa_base::shake::{RATE_128, Sponge};
use goppa_base::workspace::Workspace;

/// Every n is a multiple of this.
pub const TILE_COLUMNS: usize = 16;

/// Eight columns of S', by rows.
pub type Factors = [[u16; 8]; NARROW];

/// A sponge or a tile of eight rows, then a tile of two, and then [`Factors`].
pub type Scratch = [u64; 50 + 8 + 16];

/// The sponge in `scratch`.
#[inline(always)]
pub fn sponge(scratch: &mut [u64]) -> &mut Sponge {
    leading(scratch)
}

#[inline(always)]
pub fn parts(scratch: &mut Scratch) -> (&mut [u64], &mut [[u16; TILE_COLUMNS]; 2], &mut Factors) {
    let (shared, rest) = scratch.split_at_mut(50);
    let (tile, factors) = rest.split_at_mut(8);
    (shared, leading(tile), leading(factors))
}

#[inline(always)]
fn leading<T: bytemuck::Pod>(lanes: &mut [u64]) -> &mut T {
    &mut bytemuck::cast_slice_mut(&mut lanes[..size_of::<T>() / 8])[0]
}

/// The rows of a strip of B', or of V.
pub type Sums<'a> = [&'a mut [u16]; NARROW];

/// What generates some columns of A.
pub enum Source<'a> {
    /// The round keys, room for the parts of eight rows, and the parts of the columns.
    Aes(&'a RoundKeys, &'a mut [Block; 8], &'a [Block]),
    /// seedA, a stream for each of two rows, and the columns.
    Shake(&'a [u8], &'a mut [Stream; 2], Range<usize>),
}

impl<'a> Source<'a> {
    pub fn new(
        params: Params,
        seed_a: &'a [u8],
        columns: Range<usize>,
        mut room: Workspace<'a>,
    ) -> Self {
        if params.generator == Generator::Shake {
            return Self::Shake(seed_a, room.take_one(), columns);
        }
        let keys = room.take_one();
        let (rows, parts) = room
            .take(8 + columns.len() / 8)
            .split_first_chunk_mut()
            .expect("taken");
        aes::expand(seed_a, keys);
        let origin = aes::two_rounds(keys, 0, 0);
        for (part, j) in parts.iter_mut().zip(columns.step_by(8)) {
            *part = aes::xor(aes::two_rounds(keys, 0, j), origin);
        }
        Self::Aes(keys, rows, parts)
    }

    /// Adds the [`Factors`] in `scratch`, times the eight rows of A from `first` on, to `sums`.
    #[inline(never)]
    pub fn add_rows(&mut self, first: usize, sums: &mut Sums, scratch: &mut Scratch) {
        let (shared, two_rows, factors) = parts(scratch);
        match self {
            Self::Aes(keys, rows, columns) => {
                for (row, i) in rows.iter_mut().zip(first..) {
                    *row = aes::two_rounds(keys, i, 0);
                }
                let tile: &mut [[u16; TILE_COLUMNS]; 8] = leading(shared);
                for (columns, j) in columns
                    .as_chunks()
                    .0
                    .iter()
                    .zip((0..).step_by(TILE_COLUMNS))
                {
                    aes::finish(keys, *rows, columns, bytemuck::cast_slice_mut(tile));
                    add_tile::<8, TILE_COLUMNS>((sums, j), (factors, 0), tile);
                }
            }
            Self::Shake(seed_a, streams, columns) => {
                for row in (0..8).step_by(2) {
                    for (stream, i) in streams.iter_mut().zip(first + row..) {
                        open_row(
                            &mut Reader(stream, sponge(shared)),
                            seed_a,
                            i,
                            columns.start,
                        );
                    }
                    for j in (0..columns.len()).step_by(TILE_COLUMNS) {
                        for (stream, entries) in streams.iter_mut().zip(&mut *two_rows) {
                            Reader(stream, sponge(shared)).read(entries);
                        }
                        add_tile::<2, TILE_COLUMNS>((sums, j), (factors, row), two_rows);
                    }
                }
            }
        }
    }

    /// Row `i` of A S, for a source of whole rows.
    #[inline(never)]
    pub fn row_times_s(
        &mut self,
        i: usize,
        s_transposed: &[u8],
        scratch: &mut Scratch,
    ) -> [u32; NARROW] {
        let (shared, two_rows, _) = parts(scratch);
        let (piece, mut sums) = (&mut two_rows[0], [0; NARROW]);
        match self {
            Self::Aes(keys, rows, _) => rows[0] = aes::two_rounds(keys, i, 0),
            Self::Shake(seed_a, streams, _) => {
                open_row(&mut Reader(&mut streams[0], sponge(shared)), seed_a, i, 0)
            }
        }
        for j in (0..s_transposed.len() / 2 / NARROW).step_by(TILE_COLUMNS) {
            match self {
                Self::Aes(keys, rows, columns) => {
                    let blocks = bytemuck::cast_slice_mut(piece);
                    aes::finish(
                        keys,
                        &rows[..1],
                        &columns.as_chunks().0[j / TILE_COLUMNS],
                        blocks,
                    );
                }
                Self::Shake(_, streams, _) => Reader(&mut streams[0], sponge(shared)).read(piece),
            }
            add_times_s(&mut sums, piece, j, s_transposed);
        }
        sums
    }
}

fn open_row(reader: &mut Reader, seed_a: &[u8], i: usize, column: usize) {
    reader.open_at::<RATE_128>(&[&(i as u16).to_le_bytes(), seed_a]);
    reader.skip(column);
}

/// Adds the [`Factors`] in `scratch`, times eight packed rows of B, to `sums`.
#[inline(never)]
pub fn add_rows_of_b(
    params: Params,
    packed: &[u8],
    sums: &mut [[u16; NARROW]; NARROW],
    scratch: &mut Scratch,
) {
    let (shared, _, factors) = parts(scratch);
    let tile: &mut [[u16; TILE_COLUMNS]; 8] = leading(shared);
    for (row, packed) in tile.iter_mut().zip(packed.chunks(params.packed_len(1))) {
        unpack(params, packed, row);
    }
    let sums = &mut sums.each_mut().map(|row| &mut row[..]);
    add_tile::<8, NARROW>((sums, 0), (factors, 0), tile);
}

/// Adds `ROWS` columns of `factors` from `first` on, times the first `COLUMNS` of `tile`, to `sums` from
/// column `j` on.
#[inline(never)]
fn add_tile<const ROWS: usize, const COLUMNS: usize>(
    (sums, j): (&mut Sums, usize),
    (factors, first): (&Factors, usize),
    tile: &[[u16; TILE_COLUMNS]; ROWS],
) {
    if let Some(kernels) = KERNELS {
        return (kernels.add_tile)((sums, j), (factors, first), tile, COLUMNS);
    }
    for (sums, factors) in sums.iter_mut().zip(factors) {
        let factors = &factors[first..][..ROWS];
        for (column, sum) in sums[j..][..COLUMNS].iter_mut().enumerate() {
            unroll!(ROWS, |i| *sum =
                sum.wrapping_add(factors[i].wrapping_mul(tile[i][column])));
        }
    }
}

/// Adds `piece`, which is part of a row from column `j` on, times S, to the low 16 bits of `sums`.
#[inline]
pub fn add_times_s(
    sums: &mut [u32; NARROW],
    piece: &[u16; TILE_COLUMNS],
    j: usize,
    s_transposed: &[u8],
) {
    if let Some(kernels) = KERNELS {
        return (kernels.add_times_s)(sums, piece, j, s_transposed);
    }
    for (sum, row) in sums
        .iter_mut()
        .zip(s_transposed.chunks_exact(s_transposed.len() / NARROW))
    {
        let s = row[2 * j..][..2 * TILE_COLUMNS].as_chunks().0;
        unroll!(TILE_COLUMNS, |i| *sum = sum.wrapping_add(
            piece[i].wrapping_mul(u16::from_le_bytes(s[i])).into()
        ));
    }
}
