//! The semi-systematic form: choosing the last 32 pivots among 64 columns.

use goppa_arch::ct::Mask;

/// The pivots that may move.
pub const MOVABLE: usize = 32;
/// The columns that they may move to.
pub const WINDOW: usize = 64;
/// The choice that moves none.
pub const UNMOVED: u64 = (1 << MOVABLE) - 1;

/// Finds the pivot columns of `rows`, as a mask, and brings their entries of `ordering` to the
/// front. If the rank is too low the result is meaningless, and the elimination after it fails.
pub fn move_pivots(mut rows: [u64; MOVABLE], ordering: &mut [u16; WINDOW]) -> u64 {
    let mut pivots = 0;
    for i in 0..MOVABLE {
        let any = rows[i..].iter().fold(0, |any, row| any | row);
        let column = any & any.wrapping_neg();
        pivots |= column;

        for below in i + 1..MOVABLE {
            rows[i] ^= rows[below] & zero(rows[i] & column);
        }
        for below in i + 1..MOVABLE {
            rows[below] ^= rows[i] & !zero(rows[below] & column);
        }
        for other in i + 1..WINDOW {
            let difference = (ordering[i] ^ ordering[other]) & !zero(column & 1 << other) as u16;
            ordering[i] ^= difference;
            ordering[other] ^= difference;
        }
    }
    pivots
}

/// All ones if `word` is zero.
fn zero(word: u64) -> u64 {
    Mask::zero((word | word >> 32) as u32).bits() as i32 as u64
}
