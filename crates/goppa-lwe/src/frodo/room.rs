//! The memory of a call.
//!
//! A call works on a *group* of items at a time, and a single call is a group of one. Most buffers hold
//! a piece for each item, back to back. So the items' matrices S' are the rows of one tall matrix, and
//! one product with A serves them all.

use super::params::{NARROW, Params};
use super::public_matrix::PublicMatrix;
use crate::matrix::product::{Scratch, multiply_add};
use crate::matrix::{Matrix, transposition::transpose};
use goppa_arch::Cpu;
use goppa_base::workspace::Workspace;

/// A number of items of one set.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub params: Params,
    pub count: usize,
}

layout! {
    pub(super) struct Room<'a> for group: Group {
        /// A ciphertext, or a public key that has come in pieces.
        spare: &'a mut [u8] = group.params.ciphertext_len(),
        /// For each item: u and the salt.
        drawn: &'a mut [u8] = group.count * group.params.drawn_len(),
        /// For each item: seedSE.
        seed_se: &'a mut [u8] = group.count * group.params.seed_se_len(),
        /// For each item: k.
        k: &'a mut [u8] = group.count * group.params.shared_secret_len(),
        /// For each item: S', or S transposed.
        s: &'a mut [u16] = group.count * 2 * group.params.narrow_len(),
        /// For each item: E', which becomes B'. Or E, which becomes B.
        b: &'a mut [u16] = group.count * 2 * group.params.narrow_len(),
        /// For each item: E", which becomes C.
        c: &'a mut [u16] = group.count * 2 * NARROW * NARROW,
        /// One more narrow matrix: B unpacked, or S.
        factor: &'a mut [u16] = 2 * group.params.narrow_len(),
        scratch: &'a mut [Scratch] = size_of::<Scratch>(),
        /// The blocks of A.
        for_a: Workspace<'a> = PublicMatrix::room(group),
    }
}

/// Piece `index` of a buffer that has `count`.
pub(super) fn piece<T>(buffer: &[T], count: usize, index: usize) -> &[T] {
    let len = buffer.len() / count;
    &buffer[index * len..][..len]
}

/// Turns a matrix of [`NARROW`] rows into one of as many columns.
pub(super) fn untranspose(cpu: Cpu, wide: &[u16], tall: &mut [u16]) {
    let n = wide.len() / NARROW;
    transpose(
        cpu,
        Matrix::new(wide, NARROW, n),
        Matrix::new(tall, n, NARROW),
    );
}

/// `squares += wide * tall`, where the first two are stacks of one matrix for each item.
pub(super) fn add_small_product(
    cpu: Cpu,
    squares: &mut [u16],
    wide: &[u16],
    tall: &[u16],
    scratch: &mut Scratch,
) {
    let (rows, n) = (squares.len() / NARROW, tall.len() / NARROW);
    let (wide, tall) = (Matrix::new(wide, rows, n), Matrix::new(tall, n, NARROW));
    multiply_add(cpu, Matrix::new(squares, rows, NARROW), wide, tall, scratch);
}
