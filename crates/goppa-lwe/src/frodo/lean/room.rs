//! The memory of a call.

use super::super::params::{Generator, NARROW, Params, Size};
use super::aes::{Block, RoundKeys};
use super::product::{Scratch, TILE_COLUMNS};
use super::stream::Stream;
use goppa_base::workspace::{Workspace, room};

pub struct Room<'a> {
    /// u and the salt.
    pub drawn: &'a mut [u8],
    /// seedSE and k.
    pub derived: &'a mut [u8],
    /// V, which becomes C.
    pub c: &'a mut [[u16; NARROW]; NARROW],
    /// A stream for each row of S'.
    pub streams: &'a mut [Stream; NARROW],
    pub scratch: &'a mut Scratch,
    /// All the rest: the sums of B', and what generates A.
    pub rest: Workspace<'a>,
}

impl<'a> Room<'a> {
    const fn fixed(params: Params) -> usize {
        room(&[
            params.drawn_len(),
            params.seed_se_len() + params.shared_secret_len(),
            2 * NARROW * NARROW,
            size_of::<[Stream; NARROW]>(),
            size_of::<Scratch>(),
        ])
    }

    /// The room for `len` bytes of sums, and for whole rows of A.
    pub const fn with_sums(params: Params, len: usize) -> usize {
        Self::fixed(params) + room(&[len, for_a(params, params.n())])
    }

    /// The room for a strip of so many columns. It serves the key check too.
    pub const fn with_strip(params: Params, columns: usize) -> usize {
        Self::fixed(params) + strip_room(params, columns)
    }

    #[inline(always)]
    pub fn cut(params: Params, mut rest: Workspace<'a>) -> Self {
        Self {
            drawn: rest.take(params.drawn_len()),
            derived: rest.take(params.seed_se_len() + params.shared_secret_len()),
            c: rest.take_one(),
            streams: rest.take_one(),
            scratch: rest.take_one(),
            rest,
        }
    }

    /// The columns of the widest strip that fits.
    pub fn widest_strip(&self, params: Params) -> usize {
        let mut columns = params.n();
        while strip_room(params, columns) > self.rest.len() {
            columns -= TILE_COLUMNS;
        }
        columns
    }
}

/// The columns of a strip in the least workspace. With the stack, that stays within 8 KiB at 640 and
/// 16 KiB at 1344.
pub const fn narrowest_strip(params: Params) -> usize {
    match (params.size, params.generator) {
        (Size::N640, Generator::Aes) => 224,
        (Size::N640, Generator::Shake) => 240,
        (Size::N976, _) => 496,
        (Size::N1344, _) => 672,
    }
}

const fn strip_room(params: Params, columns: usize) -> usize {
    room(&[2 * NARROW * columns, for_a(params, columns)])
}

/// What [`Source::new`](super::product::Source::new) takes for so many columns.
const fn for_a(params: Params, columns: usize) -> usize {
    match params.generator {
        Generator::Aes => room(&[
            size_of::<RoundKeys>(),
            (8 + columns / 8) * size_of::<Block>(),
        ]),
        Generator::Shake => room(&[size_of::<[Stream; 2]>()]),
    }
}
