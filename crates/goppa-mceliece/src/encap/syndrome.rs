//! The syndrome (I | T) e, from the rows of T as they arrive.
//!
//! The identity block only copies the first r bits of e. Each row of T is ANDed with the *tail*,
//! the other n - r bits, and the parity of that is one more bit to add.

use crate::params::{Params, padding_mask};
use goppa_arch::{Vector, kernel};

/// Rows that share each load of the tail.
const ROWS: usize = 8;

/// Starts the syndrome with the identity block's part: the first r bits of `error`.
#[inline]
pub fn copy_head(params: Params, error: &[u8], syndrome: &mut [u8]) {
    syndrome.copy_from_slice(&error[..params.syndrome_len()]);
    syndrome[params.syndrome_len() - 1] &= !padding_mask(params.r());
}

/// Copies the other n - r bits of `error`, lined up with a row.
pub fn copy_tail(params: Params, error: &[u8], tail: &mut [u8]) {
    let (rest, shift) = (&error[params.r() / 8..params.n() / 8], params.r() % 8);
    if shift == 0 {
        return tail.copy_from_slice(rest);
    }
    for ((out, low), high) in tail.iter_mut().zip(rest).zip(&rest[1..]) {
        *out = low >> shift | high << (8 - shift);
    }
    tail[rest.len() - 1] = rest[rest.len() - 1] >> shift;
}

/// Adds what the bytes of the key from `offset` on contribute. Tells whether their padding is clear.
pub fn add_piece<V: Vector>(
    params: Params,
    tail: &[u8],
    offset: usize,
    piece: &[u8],
    syndrome: &mut [u8],
) -> bool {
    kernel!(V, |piece, tail, syndrome| {
        let (row_len, padding) = (tail.len(), padding_mask(params.n() - params.r()));
        let (mut row, mut column) = (offset / row_len, offset % row_len);
        let (mut piece, mut last_bytes) = (piece, 0);
        if padding != 0 {
            let ends = piece.iter().skip(row_len - 1 - column).step_by(row_len);
            last_bytes = ends.fold(0, |all, byte| all | byte);
        }

        while !piece.is_empty() {
            let (mut bits, mut rows) = match column {
                0 => leading_parities::<V>(piece, tail),
                _ => (0, 0),
            };
            let mut len = rows * row_len;
            if rows == 0 {
                len = piece.len().min(row_len - column);
                (bits, rows) = (parities::<V, 1>(&piece[..len], &tail[column..][..len]), 1);
                column = (column + len) % row_len;
            }
            bits <<= row % 8;
            for byte in &mut syndrome[row / 8..(row + rows).div_ceil(8)] {
                *byte ^= bits as u8;
                bits >>= 8;
            }
            row += if column == 0 { rows } else { 0 };
            piece = &piece[len..];
        }
        last_bytes & padding == 0
    })
}

#[cfg(cortex_m4)]
use crate::cortex_m4::leading_parities;

/// The dot products with `tail` of up to 24 whole rows that begin `piece`, and their number, which
/// is zero if there are too few.
#[cfg(not(cortex_m4))]
#[inline(always)]
fn leading_parities<V: Vector>(piece: &[u8], tail: &[u8]) -> (u32, usize) {
    let (mut piece, mut bits, mut count) = (piece, 0, 0);
    while count < 24
        && let Some(rows) = piece.split_off(..ROWS * tail.len())
    {
        bits |= match V::eight_parities(rows, tail) {
            Some(scheduled) => scheduled,
            None => parities::<V, ROWS>(rows, tail),
        } << count;
        count += ROWS;
    }
    (bits, count)
}

/// The dot products of `N` rows, back to back, with `tail`: one bit each.
#[inline(always)]
fn parities<V: Vector, const N: usize>(rows: &[u8], tail: &[u8]) -> u32 {
    const LAST_BYTES: [[u8; 32]; 2] = [[0; 32], [0xff; 32]];
    let len = tail.len();
    let (whole, rest) = (len / V::BYTES, len % V::BYTES);
    let mut sums = [V::zero(); ROWS];

    if whole == 0 {
        unroll!(N, |i| {
            let pairs = rows[i * len..].iter().zip(tail);
            let sum = pairs.fold(0, |sum, (a, b)| sum ^ (a & b));
            bytemuck::bytes_of_mut(&mut sums[i])[0] = sum;
        });
    } else {
        let tail_vectors = vectors::<V>(tail, whole);
        let mut row_vectors = [tail_vectors; N];
        unroll!(N, |i| {
            row_vectors[i] = vectors::<V>(&rows[i * len..], whole);
        });
        for k in 0..whole {
            // Rows this short and interleaved defeat the CPU's own prefetching.
            unroll!(N / 2, |line| {
                V::prefetch(rows, N * (len + k * V::BYTES) + 64 * line);
            });
            let bits = V::read(&tail_vectors[k]);
            unroll!(N, |i| sums[i] ^= V::read(&row_vectors[i][k]) & bits);
        }
        if rest != 0 {
            // One more vector that ends where the row does, less the bytes already counted.
            let fresh = V::load(&LAST_BYTES.as_flattened()[32 - V::BYTES + rest..]);
            let bits = V::load(&tail[len - V::BYTES..]) & fresh;
            unroll!(N, |i| {
                sums[i] ^= V::load(&rows[(i + 1) * len - V::BYTES..]) & bits;
            });
        }
    }

    // Fold each row into a lane of its own, then each lane into its top bit.
    unroll!(V::LANES.ilog2() as usize, |level| {
        let distance = 1 << level;
        unroll!(N, |i| {
            if i.is_multiple_of(2 * distance) {
                let (even, odd) = sums[i].exchange(sums[i + distance], 32 << level);
                sums[i] = even ^ odd;
            }
        });
    });
    let mut parities = 0;
    unroll!(N, |i| {
        if i.is_multiple_of(V::LANES) {
            unroll!(5, |level| sums[i] ^= sums[i].shift_up(1 << level));
            parities |= sums[i].top_bits() << i;
        }
    });
    parities
}

#[inline(always)]
fn vectors<V: Vector>(bytes: &[u8], count: usize) -> &[V::Unaligned] {
    &bytemuck::cast_slice(&bytes[..count * V::BYTES])[..count]
}
