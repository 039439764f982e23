//! Matrices of integers modulo 2^16, stored by rows. No branch or address depends on an entry.

pub(crate) mod packed;
pub(crate) mod product;
#[cfg(test)]
mod tests;
pub(crate) mod transposition;

use goppa_arch::{Cpu, guarded};
use goppa_base::stack;
use product::{SCRATCH_LEN, Scratch};

/// A matrix in a slice of words. Rows may have gaps between them, so a part of one is one too.
#[derive(Clone, Copy)]
pub struct Matrix<Words> {
    /// From the first entry to at least the last.
    pub words: Words,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The distance from one row to the next, in words.
    pub stride: usize,
}

impl<Words> Matrix<Words> {
    /// The matrix whose rows follow each other without gaps.
    pub fn new(words: Words, rows: usize, columns: usize) -> Self {
        Self::part(words, rows, columns, columns)
    }

    /// The top left corner of a matrix with `stride` columns.
    pub(crate) fn part(words: Words, rows: usize, columns: usize, stride: usize) -> Self {
        Self {
            words,
            rows,
            columns,
            stride,
        }
    }
}

/// `e += a * s`, for shapes that fit.
pub fn multiply_add(cpu: Cpu, e: Matrix<&mut [u16]>, a: Matrix<&[u16]>, s: Matrix<&[u16]>) {
    guarded::<{ stack::MATRIX + size_of::<Scratch>() }, _>(|| {
        product::multiply_add(cpu, e, a, s, &mut [0; SCRATCH_LEN]);
    });
}

/// Overwrites `to` with the transpose of `from`, for shapes that fit.
pub fn transpose(cpu: Cpu, from: Matrix<&[u16]>, to: Matrix<&mut [u16]>) {
    guarded::<{ stack::MATRIX }, _>(|| transposition::transpose(cpu, from, to));
}

/// Copies `rows` by `columns` words between the top left corners of two matrices, each given with
/// its stride.
fn copy_block(from: (&[u16], usize), to: (&mut [u16], usize), rows: usize, columns: usize) {
    for row in 0..rows {
        to.0[row * to.1..][..columns].copy_from_slice(&from.0[row * from.1..][..columns]);
    }
}
