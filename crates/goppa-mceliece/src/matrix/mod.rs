//! Bit matrices, in constant time.
//!
//! A matrix is stored as *strips* of eight columns, each a byte per row from top to bottom. So a
//! vector holds one byte each of many rows, which is the shape that table look-ups work on. Two
//! strips make a *panel*, the unit of elimination.

pub mod eliminate;
pub mod parity_check;
pub mod pivots;
pub mod product;

use goppa_arch::{Vector, kernel};
use goppa_base::transpose::transpose_bytes;

/// Columns in a panel.
pub const PANEL: usize = 16;
/// The number of rows is a multiple of this, so that a strip is whole vectors on every back end.
pub const ROW_MULTIPLE: usize = 32;

/// Transposes the bytes of each square tile of `V::BYTES` strips. That turns whole rows, with row
/// i standing as vector i / `V::BYTES` of strip i % `V::BYTES`, into strips, and back.
pub fn transpose_tiles<V: Vector>(strips: &mut [V]) {
    match V::BYTES {
        4 => transpose_tiles_by::<V, 4>(strips),
        8 => transpose_tiles_by::<V, 8>(strips),
        _ => transpose_tiles_by::<V, 16>(strips),
    }
}

/// Takes `N` strips at a time: all of a tile, or half of it.
fn transpose_tiles_by<V: Vector, const N: usize>(strips: &mut [V]) {
    let height = strips.len() / V::BYTES;
    kernel!(V, |strips| {
        for part in strips.chunks_exact_mut(N * height) {
            for tile in 0..height {
                let mut rows = [V::zero(); N];
                unroll!(N, |i| rows[i] = part[i * height + tile]);
                transpose_bytes(&mut rows);
                unroll!(N, |i| part[i * height + tile] = rows[i]);
            }
        }
        let (upper, lower) = strips.split_at_mut(N * height);
        for (a, b) in upper.iter_mut().zip(lower) {
            (*a, *b) = a.exchange(*b, V::BITS / 2);
        }
    })
}

/// Turns one vector each of `V::BYTES` rows, `row_len` bytes apart, into the first vector of as
/// many strips.
pub fn load_tile<V: Vector>(rows: &[u8], row_len: usize, strips: &mut [V], height: usize) {
    match V::BYTES {
        4 => load_tile_by::<V, 4>(rows, row_len, strips, height),
        8 => load_tile_by::<V, 8>(rows, row_len, strips, height),
        _ => load_tile_by::<V, 16>(rows, row_len, strips, height),
    }
}

fn load_tile_by<V: Vector, const N: usize>(
    rows: &[u8],
    row_len: usize,
    strips: &mut [V],
    height: usize,
) {
    kernel!(V, |rows, strips| {
        let mut parts = [[V::zero(); N]; 2];
        unroll!(N, |i| {
            let upper = V::load(&rows[i * row_len..]);
            if V::BYTES > N {
                let lower = V::load(&rows[(N + i) * row_len..]);
                (parts[0][i], parts[1][i]) = upper.exchange(lower, V::BITS / 2);
            } else {
                parts[0][i] = upper;
            }
        });
        unroll!(V::BYTES / N, |part| {
            transpose_bytes(&mut parts[part]);
            unroll!(N, |i| strips[(part * N + i) * height] = parts[part][i]);
        });
    })
}

/// Where row `row` stands in the row form of [`transpose_tiles`].
#[inline(always)]
pub fn row_place<V: Vector>(row: usize, height: usize) -> usize {
    row % V::BYTES * height + row / V::BYTES
}
