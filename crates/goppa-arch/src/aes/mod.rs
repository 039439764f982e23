//! AES-128 of a square grid of blocks, which is how FrodoKEM expands its public matrix.
//!
//! Block (i, j) is the 16-bit numbers i and j, little-endian, followed by zeros, and j is a multiple
//! of 8. ShiftRows sends those four bytes to four different columns, so no S-box sees both i and j
//! before the third round. The state after two rounds is therefore the XOR of a part for the row
//! and a part for the column. Both are tabulated, which leaves eight rounds a block.

#[cfg(target_arch = "x86_64")]
mod fused;
#[cfg(neon)]
mod neon;
#[cfg(any(neon, simd128))]
mod shuffles;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::Cpu;
use core::ops::Range;

type Block = [u8; 16];
/// Takes the round keys and the parts of rows and columns, and writes their blocks.
type Finish = unsafe fn(&[Block; 11], &[Block], &[[Block; 2]], &mut [u8]);
/// Takes the round keys, those parts, and the arguments of [`Grid::add_product`].
type Fused = unsafe fn(&[Block; 11], (&[Block], &[Block]), &[u16], &mut [u16], &mut [u16]);

/// The table of column parts is padded to a multiple of this many columns.
const GROUP_COLUMNS: usize = 128;

/// A grid under one key.
pub struct Grid<'a> {
    round_keys: [Block; 11],
    row_parts: &'a [Block],
    column_parts: &'a [Block],
    // Only detection chooses these.
    finish: Finish,
    fused: Option<Fused>,
    fused_left: Option<Fused>,
}

impl<'a> Grid<'a> {
    /// Bytes of tables for a grid whose i and j stay below `side`, a multiple of 16.
    #[inline]
    pub const fn tables_len(side: usize) -> usize {
        (side + side.next_multiple_of(GROUP_COLUMNS) / 8) * size_of::<Block>()
    }

    /// The grid, if the back end has a faster way than a general AES library's.
    #[allow(unused_variables)]
    pub fn new(cpu: Cpu, key: Block, side: usize, tables: &'a mut [u8]) -> Option<Self> {
        #[cfg(any(target_arch = "x86_64", neon, simd128))]
        if cpu.backend() != crate::Backend::Portable {
            let (row_parts, column_parts) = tables.as_chunks_mut().0.split_at_mut(side);
            #[cfg(neon)]
            return Some(neon::grid(key, row_parts, column_parts));
            #[cfg(simd128)]
            return Some(shuffles::grid::<crate::backend::wasm::Packed>(
                key,
                row_parts,
                column_parts,
            ));
            #[cfg(target_arch = "x86_64")]
            return x86::grid(cpu, key, row_parts, column_parts);
        }
        None
    }

    /// Writes a part of the grid by rows. It has a multiple of 8 rows, and its columns start and end
    /// at multiples of 16.
    pub fn encrypt(&self, rows: Range<usize>, columns: Range<usize>, bytes: &mut [u8]) {
        assert!(rows.len().is_multiple_of(8) && (columns.start | columns.end).is_multiple_of(16));
        assert_eq!(bytes.len(), 2 * rows.len() * columns.len());
        let columns = &self.column_parts.as_chunks().0[columns.start / 16..columns.end / 16];
        // SAFETY: the CPU has the function's instructions, and `bytes` has room for every block.
        unsafe { (self.finish)(&self.round_keys, &self.row_parts[rows], columns, bytes) }
    }

    /// Where the back end has a faster way than generating and multiplying in turn: takes the grid
    /// as a matrix A of words, does `b += A * s` for eight columns, and returns true. `scratch`
    /// holds eight words for each column of A, counted up to a multiple of 128.
    pub fn add_product(&self, s_transposed: &[u16], b: &mut [u16], scratch: &mut [u16]) -> bool {
        self.run(self.fused, s_transposed, b, scratch)
    }

    /// Likewise `b += s * A` for eight rows. `scratch` holds 8,192 words.
    pub fn add_left_product(&self, s: &[u16], b: &mut [u16], scratch: &mut [u16]) -> bool {
        self.run(self.fused_left, s, b, scratch)
    }

    fn run(&self, kernel: Option<Fused>, s: &[u16], b: &mut [u16], scratch: &mut [u16]) -> bool {
        let parts = (self.row_parts, self.column_parts);
        // SAFETY: the CPU has the function's instructions.
        kernel.is_some_and(|kernel| unsafe {
            kernel(&self.round_keys, parts, s, b, scratch);
            true
        })
    }
}

/// Fills in the states after two rounds, and returns the round keys. `substitute` is SubBytes with
/// ShiftRows, and `round` is those with MixColumns.
#[cfg(any(target_arch = "x86_64", neon, simd128))]
#[inline(always)]
fn tabulate(
    key: Block,
    row_parts: &mut [Block],
    column_parts: &mut [Block],
    substitute: impl Fn(Block) -> Block,
    round: impl Fn(Block) -> Block,
) -> [Block; 11] {
    let (mut keys, mut constant) = ([key; 11], 1);
    for i in 1..keys.len() {
        let mut words: [u32; 4] = bytemuck::cast(keys[i - 1]);
        // ShiftRows changes nothing where all four columns are equal.
        let substituted: [u32; 4] = bytemuck::cast(substitute(bytemuck::cast([words[3]; 4])));
        let mut before = substituted[0].rotate_right(8) ^ constant;
        for word in &mut words {
            *word ^= before;
            before = *word;
        }
        keys[i] = bytemuck::cast(words);
        constant = (constant << 1) ^ ((constant >> 7) * 0x11b);
    }
    let xor = |a: Block, b: Block| -> Block { core::array::from_fn(|i| a[i] ^ b[i]) };
    let round = |state, key| xor(round(state), key);
    let two_rounds = |i: usize, j: usize| {
        let start = xor(bytemuck::cast([(j << 16 | i) as u32, 0, 0, 0]), key);
        round(round(start, keys[1]), keys[2])
    };
    for (i, part) in row_parts.iter_mut().enumerate() {
        *part = two_rounds(i, 0);
    }
    let origin = two_rounds(0, 0);
    for (j, part) in column_parts.iter_mut().enumerate() {
        *part = xor(two_rounds(0, 8 * j), origin);
    }
    keys
}
