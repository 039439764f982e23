//! The syndrome (I | T) e, from the rows of T as they arrive.
//!
//! The identity block only copies the first r bits of e. Each row of T is ANDed with the *tail*,
//! the other n - r bits, and the parity of that is one more bit to add.

use crate::params::{Params, padding_mask};
use goppa_arch::{Vector, kernel};

/// Rows that share each load of the tail.
const ROWS: usize = 8;

/// Cuts the n bits of `error` into the identity block's part of the syndrome, and the tail.
pub fn split_error(params: Params, error: &[u8], syndrome: &mut [u8], tail: &mut [u8]) {
    let (r, error) = (params.r(), &error[..params.n() / 8]);
    syndrome.copy_from_slice(&error[..params.syndrome_len()]);
    syndrome[params.syndrome_len() - 1] &= !padding_mask(r);

    let (rest, shift) = (&error[r / 8..], r % 8);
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
    mut piece: &[u8],
    syndrome: &mut [u8],
) -> bool {
    let (row_len, padding) = (tail.len(), padding_mask(params.n() - params.r()));
    let (mut row, mut column) = (offset / row_len, offset % row_len);
    let mut last_bytes = 0;
    kernel!(V, |tail, syndrome| while !piece.is_empty() {
        if column == 0
            && let Some(rows) = piece.split_off(..ROWS * row_len)
        {
            let bits = parities::<V, ROWS>(rows, tail) << (row % 8);
            syndrome[row / 8] ^= bits as u8;
            if row % 8 != 0 {
                syndrome[row / 8 + 1] ^= (bits >> 8) as u8;
            }
            if padding != 0 {
                unroll!(ROWS, |i| last_bytes |= rows[(i + 1) * row_len - 1]);
            }
            row += ROWS;
            continue;
        }

        let part;
        (part, piece) = piece.split_at(piece.len().min(row_len - column));
        let bit = parities::<V, 1>(part, &tail[column..][..part.len()]);
        syndrome[row / 8] ^= (bit << (row % 8)) as u8;
        column += part.len();
        if column == row_len {
            last_bytes |= part[part.len() - 1];
            (row, column) = (row + 1, 0);
        }
    });
    last_bytes & padding == 0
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
        unroll!(N, |i| row_vectors[i] =
            vectors::<V>(&rows[i * len..], whole));
        let fours = if V::MANY_REGISTERS { whole / 4 } else { 0 };
        for k in 0..fours {
            let mut masks = V::read_four(&tail_vectors.as_chunks().0[..fours][k]);
            unroll!(4, |j| masks[j] = masks[j].as_mask());
            unroll!(N, |i| {
                let bits = V::read_four(&row_vectors[i].as_chunks().0[..fours][k]);
                unroll!(4, |j| sums[i] = sums[i].add_masked(bits[j], masks[j]));
            });
        }
        for k in 4 * fours..whole {
            let bits = V::read(&tail_vectors[k]);
            unroll!(N, |i| sums[i] ^= V::read(&row_vectors[i][k]) & bits);
        }
        if rest != 0 {
            // One more vector that ends where the row does, less the bytes already counted.
            let fresh = V::load(&LAST_BYTES.as_flattened()[32 - V::BYTES + rest..]);
            let bits = V::load(&tail[len - V::BYTES..]) & fresh;
            unroll!(N, |i| sums[i] ^=
                V::load(&rows[(i + 1) * len - V::BYTES..]) & bits);
        }
    }

    // Fold each row into a lane of its own, then each lane into its top bit.
    unroll!(V::LANES.ilog2() as usize, |level| {
        let distance = 1 << level;
        unroll!(N, |i| if i.is_multiple_of(2 * distance) {
            let (even, odd) = sums[i].exchange(sums[i + distance], 32 << level);
            sums[i] = even ^ odd;
        });
    });
    let mut parities = 0;
    unroll!(N, |i| if i.is_multiple_of(V::LANES) {
        unroll!(5, |level| sums[i] ^= sums[i].shift_up(1 << level));
        parities |= sums[i].top_bits() << i;
    });
    parities
}

#[inline(always)]
fn vectors<V: Vector>(bytes: &[u8], count: usize) -> &[V::Unaligned] {
    &bytemuck::cast_slice(&bytes[..count * V::BYTES])[..count]
}
