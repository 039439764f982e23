//! The syndrome (I | T) e, from the rows of T as they arrive.
//!
//! The identity block only copies the first r bits of e. Each row of T is ANDed with the *tail*,
//! the other n - r bits, and the parity of that is one more bit to add.

use crate::machine::{Machine, Work};
use crate::params::{Params, padding_mask};
use goppa_arch::{Vector, WIDEST, kernel};
use goppa_base::workspace::{Workspace, room};
use goppa_base::{Error, Outcome};

/// Rows that share each load of the tail.
const ROWS: usize = 8;

/// An error vector, and its syndrome so far. That lives in the workspace, so an encoder that is made
/// again on the same memory goes on where the last one stopped.
pub struct Encoder<'a> {
    params: Params,
    error: &'a [u8],
    syndrome: &'a mut [u8],
    /// A tail that begins inside a byte of the error vector needs a copy. Any other leaves this empty.
    shifted_tail: &'a mut [u8],
}

impl<'a> Encoder<'a> {
    const fn lens(params: Params) -> [usize; 2] {
        let is_shifted = !params.r().is_multiple_of(8);
        [
            params.syndrome_len(),
            is_shifted as usize * params.row_len(),
        ]
    }

    pub const fn room(params: Params) -> usize {
        room(&Self::lens(params))
    }

    #[inline(always)]
    pub fn new(params: Params, error: &'a [u8], mut workspace: Workspace<'a>) -> Self {
        let [syndrome_len, tail_len] = Self::lens(params);
        Self {
            params,
            error,
            syndrome: workspace.take(syndrome_len),
            shifted_tail: workspace.take(tail_len),
        }
    }

    #[inline(always)]
    pub fn start_with_identity(&mut self) {
        copy_head(self.params, self.error, self.syndrome);
        if !self.shifted_tail.is_empty() {
            copy_tail(self.params, self.error, self.shifted_tail);
        }
    }

    /// The work of adding `piece`, which is the bytes of T from `offset` on.
    #[inline(always)]
    pub fn part_of_t<'p>(&'p mut self, offset: usize, piece: &'p [u8]) -> PartOfT<'p> {
        let tail = match self.params.r() % 8 {
            0 => &self.error[self.params.r() / 8..],
            _ => &*self.shifted_tail,
        };
        PartOfT::new(self.params, tail, offset, piece, self.syndrome)
    }

    /// Writes the syndrome to the start of `ciphertext`.
    #[inline(always)]
    pub fn write(&self, ciphertext: &mut [u8]) {
        ciphertext[..self.syndrome.len()].copy_from_slice(self.syndrome);
    }
}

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

/// Some bytes of T, on their way into a syndrome.
pub struct PartOfT<'a> {
    piece: &'a [u8],
    /// The row and the column of their first.
    start: (usize, usize),
    /// The bits that must be clear in a row's last byte.
    padding: u8,
    tail: &'a [u8],
    syndrome: &'a mut [u8],
}

impl<'a> PartOfT<'a> {
    #[inline(always)]
    pub fn new(
        params: Params,
        tail: &'a [u8],
        offset: usize,
        piece: &'a [u8],
        syndrome: &'a mut [u8],
    ) -> Self {
        let start = (offset / params.row_len(), offset % params.row_len());
        let padding = padding_mask(params.n() - params.r());
        Self {
            piece,
            start,
            padding,
            tail,
            syndrome,
        }
    }
}

impl Work for PartOfT<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn with<K: Machine>(self) -> Outcome {
        match add_piece::<K>(self) {
            true => Ok(()),
            false => Err(Error::PublicKeyPadding),
        }
    }
}

/// Tells whether the padding is clear.
#[inline(always)]
fn add_piece<K: Machine>(part: PartOfT) -> bool {
    let PartOfT {
        piece,
        start,
        padding,
        tail,
        syndrome,
    } = part;
    kernel!(K::V, |piece, tail, syndrome| {
        let (row_len, (mut row, mut column)) = (tail.len(), start);
        let (mut piece, mut last_bytes) = (piece, 0);
        while !piece.is_empty() {
            if column == 0
                && piece.len() >= 3 * row_len
                && let (mut bits, rows @ 1..) = K::leading_parities(piece, tail)
            {
                let whole_rows;
                (whole_rows, piece) = piece.split_at(rows * row_len);
                // The rows' last bytes are looked at now, while they are in the cache.
                if padding != 0 {
                    whole_rows
                        .chunks_exact(row_len)
                        .for_each(|row| last_bytes |= row[row_len - 1]);
                }
                bits <<= row % 8;
                for byte in &mut syndrome[row / 8..(row + rows).div_ceil(8)] {
                    *byte ^= bits as u8;
                    bits >>= 8;
                }
                row += rows;
                continue;
            }
            // One row, or the part of it that is here. Only the piece's last part can end early.
            let (tail, part) = (&tail[column..], piece);
            let Some((part, rest)) = part.split_at_checked(tail.len()) else {
                syndrome[row / 8] ^= (K::parity(part, &tail[..part.len()]) << (row % 8)) as u8;
                break;
            };
            syndrome[row / 8] ^= (K::parity(part, tail) << (row % 8)) as u8;
            last_bytes |= part.last().unwrap_or(&0);
            (row, column, piece) = (row + 1, 0, rest);
        }
        last_bytes & padding == 0
    })
}

/// [`Machine::leading_parities`], from a function that gives those of eight rows. It stops at 24
/// rows, since the caller shifts the 32-bit result up by as many as seven places.
#[inline(always)]
pub fn in_eights(mut piece: &[u8], row_len: usize, eight: impl Fn(&[u8]) -> u32) -> (u32, usize) {
    let (mut bits, mut count) = (0, 0);
    while count < 24
        && let Some(rows) = piece.split_off(..ROWS * row_len)
    {
        bits |= eight(rows) << count;
        count += ROWS;
    }
    (bits, count)
}

/// The dot products of `N` rows, back to back, with `tail`: one bit each.
#[inline(always)]
pub fn parities<V: Vector, const N: usize>(rows: &[u8], tail: &[u8]) -> u32 {
    const LAST_BYTES: [[u8; WIDEST]; 2] = [[0; WIDEST], [0xff; WIDEST]];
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
            let fresh = V::load(&LAST_BYTES.as_flattened()[WIDEST - V::BYTES + rest..]);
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
                let partner = *sums.get(i + distance).unwrap_or(&V::zero());
                let (even, odd) = sums[i].exchange(partner, 32 << level);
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
