//! AES-128 by a table, for the public matrix alone: its addresses give the key and the blocks away.
//!
//! As `goppa_arch::aes` explains, the state after two rounds is the XOR of a part for the row and a
//! part for the column. That leaves eight rounds a block.

pub use goppa_arch::lean::Block;
use goppa_arch::lean::KERNELS;

pub type RoundKeys = [Block; 11];

/// What a byte at the top of a column becomes under SubBytes and MixColumns. The other three bytes
/// give rotations of this, and its second byte is the S-box.
static TABLE: [u32; 256] = {
    const fn doubled(byte: u8) -> u8 {
        (byte << 1) ^ ((byte >> 7) * 0x1b)
    }
    // The powers of 3 are all the nonzero bytes, so a power's inverse stands opposite it.
    let (mut powers, mut i) = ([1_u8; 256], 1);
    while i < 256 {
        powers[i] = powers[i - 1] ^ doubled(powers[i - 1]);
        i += 1;
    }
    let (mut table, mut i) = ([0; 256], 0);
    while i < 256 {
        let (byte, x) = if i < 255 {
            (powers[i], powers[255 - i])
        } else {
            (0, 0)
        };
        let s =
            x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4) ^ 0x63;
        table[byte as usize] = u32::from_le_bytes([doubled(s), s, s, doubled(s) ^ s]);
        i += 1;
    }
    table
};

#[inline(always)]
fn look_up(column: u32, row: usize) -> u32 {
    TABLE[(column >> (8 * row)) as u8 as usize]
}

#[inline(always)]
fn substitute(column: u32, row: usize) -> u32 {
    (look_up(column, row) >> 8 & 0xff) << (8 * row)
}

#[inline(always)]
fn round(state: Block, mut sum: Block) -> Block {
    unroll!(4, |c| unroll!(4, |r| {
        sum[c] ^= look_up(state[(c + r) % 4], r).rotate_left(8 * r as u32);
    }));
    sum
}

pub fn expand(key: &[u8], keys: &mut RoundKeys) {
    for (word, bytes) in keys[0].iter_mut().zip(key.as_chunks().0) {
        *word = u32::from_le_bytes(*bytes);
    }
    let mut constant = 1;
    for i in 1..keys.len() {
        let turned = keys[i - 1][3].rotate_right(8);
        let mut before = (0..4).fold(constant, |sum, row| sum ^ substitute(turned, row));
        keys[i] = keys[i - 1].map(|word| {
            before ^= word;
            before
        });
        constant = (constant << 1) ^ ((constant >> 7) * 0x11b);
    }
}

/// The state of block (i, j) after two rounds.
#[inline(never)]
pub fn two_rounds(keys: &RoundKeys, i: usize, j: usize) -> Block {
    let mut state = keys[0];
    state[0] ^= (j << 16 | i) as u32;
    keys[1..3]
        .iter()
        .fold(state, |state, &key| round(state, key))
}

#[inline(always)]
pub fn xor(a: Block, b: Block) -> Block {
    [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
}

/// Writes the two blocks of `columns` for each of `rows`, from their parts.
#[inline]
pub fn finish(keys: &RoundKeys, rows: &[Block], columns: &[Block; 2], blocks: &mut [[Block; 2]]) {
    let [_, _, _, keys @ ..] = keys;
    if let Some(kernels) = KERNELS {
        return (kernels.finish_aes)(&TABLE, keys, rows, columns, blocks);
    }
    for (row, blocks) in rows.iter().zip(blocks) {
        for (column, block) in columns.iter().zip(blocks) {
            let state = keys[..7]
                .iter()
                .fold(xor(*row, *column), |state, &key| round(state, key));
            *block = keys[7];
            unroll!(4, |c| unroll!(4, |r| block[c] ^=
                substitute(state[(c + r) % 4], r)));
            // The entry of the first two bytes must lie first in memory.
            if cfg!(target_endian = "big") {
                *block = block.map(|word| word.rotate_left(16));
            }
        }
    }
}
