//! Gen, section 6.6, and products with A.
//!
//! Only a prepared key holds A whole. Otherwise it is generated one block at a time. AES gives any
//! eight entries of a row on their own, so its blocks are cut to suit the product and the cache. SHAKE
//! gives only whole rows.

use super::hash::shake128_each;
use super::params::{Generator, NARROW, Params};
use super::room::{Group, untranspose};
use crate::matrix::product::{Scratch, aligned, multiply_add};
use crate::matrix::{Matrix, packed};
use aes::Aes128Enc;
use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use core::ops::Range;
use goppa_arch::Cpu;
use goppa_arch::aes::Grid;
use goppa_base::workspace::{Workspace, aligned_part, room, unaligned};

/// Rows in a block from SHAKE: for one item, and for several, whose sums are too many to stay in the
/// cache from one block to the next.
const SHAKE_ROWS: [usize; 2] = [32, 64];
/// Rows and columns in a block from AES: when A is the left factor, and when it is the right one.
const AES_LEFT_BLOCK: (usize, usize) = (32, 336);
const AES_RIGHT_BLOCK: (usize, usize) = (160, 64);

pub(super) struct PublicMatrix<'a> {
    cpu: Cpu,
    params: Params,
    source: Source<'a>,
    block: &'a mut [u16],
}

#[allow(clippy::large_enum_variant, reason = "there is no heap")]
enum Source<'a> {
    Shake(&'a [u8]),
    AesGrid(Grid<'a>),
    Aes(Aes128Enc),
    /// All of A, packed.
    Kept(&'a [u16]),
}

impl<'a> PublicMatrix<'a> {
    pub(super) const fn room(Group { params, count }: Group) -> usize {
        let block_len = match params.generator {
            Generator::Aes => AES_LEFT_BLOCK.0 * AES_LEFT_BLOCK.1,
            Generator::Shake => SHAKE_ROWS[(count > 1) as usize] * params.n(),
        };
        room(&[2 * block_len, Self::tables_len(params)])
    }

    /// The bytes that [`Self::keep`] fills.
    pub(super) const fn kept_len(params: Params) -> usize {
        unaligned(2 * params.n() * params.n())
    }

    /// A, in the bytes that [`Self::keep`] has filled.
    pub(super) fn kept(params: Params, bytes: &[u8]) -> &[u16] {
        let len = 2 * params.n() * params.n();
        bytemuck::cast_slice(&aligned_part(bytes)[..len])
    }

    const fn tables_len(params: Params) -> usize {
        match params.generator {
            Generator::Aes => Grid::tables_len(params.n()),
            Generator::Shake => 0,
        }
    }

    /// Prepares to generate the A of `seed`. With SHAKE, a block has as many rows as the workspace
    /// holds, which lets the key check use the workspace of the AES set.
    pub(super) fn new(
        cpu: Cpu,
        params: Params,
        seed: &'a [u8],
        mut workspace: Workspace<'a>,
    ) -> Self {
        let source = match params.generator {
            Generator::Shake => Source::Shake(seed),
            Generator::Aes => {
                let key = core::array::from_fn(|i| seed[i]);
                let tables = workspace.take(Self::tables_len(params));
                match Grid::new(cpu, key, params.n(), tables) {
                    Some(grid) => Source::AesGrid(grid),
                    None => Source::Aes(Aes128Enc::new(&key.into())),
                }
            }
        };
        Self {
            cpu,
            params,
            source,
            block: workspace.take(workspace.len() / 2),
        }
    }

    /// The matrix that is `kept` if there is one, and else as [`Self::new`].
    pub(super) fn kept_or_new(
        cpu: Cpu,
        params: Params,
        kept: Option<&'a [u16]>,
        seed: &'a [u8],
        workspace: Workspace<'a>,
    ) -> Self {
        match kept {
            Some(words) => Self {
                cpu,
                params,
                source: Source::Kept(words),
                block: &mut [],
            },
            None => Self::new(cpu, params, seed, workspace),
        }
    }

    /// Writes all of A, in the order that this back end's products read it.
    pub(super) fn keep(&mut self, bytes: &mut [u8]) {
        let (cpu, n) = (self.cpu, self.params.n());
        let words = Workspace::new(bytes).take(n * n);
        self.for_each_block(AES_RIGHT_BLOCK, |i, j, a| {
            packed::pack(cpu, Matrix::new(words, n, n), (i, j), a);
        });
    }

    /// Adds A S to `b`, where S and `b` have [`NARROW`] columns. S is given as `s_transposed`. `s` is
    /// scratch for S itself, which only some back ends need.
    pub(super) fn add_times(
        &mut self,
        s_transposed: &[u16],
        b: &mut [u16],
        s: &mut [u16],
        scratch: &mut Scratch,
    ) {
        if let Source::AesGrid(grid) = &self.source
            && grid.add_product(s_transposed, b, aligned(scratch))
        {
            return;
        }
        let cpu = self.cpu;
        untranspose(cpu, s_transposed, s);
        self.for_each_block(AES_LEFT_BLOCK, |i, j, a| {
            let b = Matrix::new(&mut b[i * NARROW..], a.rows, NARROW);
            let s = Matrix::new(&s[j * NARROW..], a.columns, NARROW);
            multiply_add(cpu, b, a, s, scratch);
        });
    }

    /// `b += s * A`, where both have [`NARROW`] rows for each item.
    pub(super) fn add_multiplied_by(&mut self, s: &[u16], b: &mut [u16], scratch: &mut Scratch) {
        let (cpu, n) = (self.cpu, self.params.n());
        let rows = s.len() / n;
        if let Source::Kept(a) = self.source {
            let (b, s) = (Matrix::new(b, rows, n), Matrix::new(s, rows, n));
            return packed::multiply_add(cpu, b, s, a, scratch);
        }
        if let Source::AesGrid(grid) = &self.source
            && rows == NARROW
            && grid.add_left_product(s, b, aligned(scratch))
        {
            return;
        }
        self.for_each_block(AES_RIGHT_BLOCK, |i, j, a| {
            let b = Matrix::part(&mut b[j..], rows, a.columns, n);
            let s = Matrix::part(&s[i..], rows, a.rows, n);
            multiply_add(cpu, b, s, a, scratch);
        });
    }

    /// Generates each block of A, and calls `visit` with the block's first row number, its first
    /// column number and the block.
    fn for_each_block(
        &mut self,
        aes_block: (usize, usize),
        mut visit: impl FnMut(usize, usize, Matrix<&[u16]>),
    ) {
        let n = self.params.n();
        let (height, width) = match self.params.generator {
            Generator::Aes => aes_block,
            Generator::Shake => (self.block.len() / n, n),
        };
        for i in (0..n).step_by(height) {
            for j in (0..n).step_by(width) {
                let (rows, columns) = (i..n.min(i + height), j..n.min(j + width));
                let (height, width) = (rows.len(), columns.len());
                let block = &mut self.block[..height * width];
                let bytes = bytemuck::cast_slice_mut(block);
                self.source.generate(self.cpu, rows, columns, bytes);
                block.iter_mut().for_each(|a| *a = u16::from_le(*a));
                visit(i, j, Matrix::new(block, height, width));
            }
        }
    }
}

impl Source<'_> {
    /// That part of A, as little-endian words.
    fn generate(&self, cpu: Cpu, rows: Range<usize>, columns: Range<usize>, bytes: &mut [u8]) {
        match self {
            Self::Shake(seed) => {
                let numbers: [_; SHAKE_ROWS[1]] =
                    core::array::from_fn(|i| ((rows.start + i) as u16).to_le_bytes());
                shake128_each(cpu, rows.len(), &|i| [&numbers[i], seed, &[]], &mut [bytes]);
            }
            Self::Kept(_) => unreachable!("a kept matrix has no blocks"),
            Self::AesGrid(grid) => grid.encrypt(rows, columns, bytes),
            Self::Aes(cipher) => {
                let blocks = bytes.as_chunks_mut().0;
                for (row, i) in blocks.chunks_exact_mut(columns.len() / 8).zip(rows) {
                    for (block, j) in row.iter_mut().zip(columns.clone().step_by(8)) {
                        *block = ((j << 16 | i) as u128).to_le_bytes();
                    }
                }
                cipher.encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
            }
        }
    }
}
