//! Noticing a public key that was never wholly written.
//!
//! Any bytes of the right length are a well-formed key, so erased flash (0xFF) and a file that was
//! allocated but not filled (0x00) pass for one, and a ciphertext to such a key gives its secret
//! away. Reading every byte again would slow encapsulation, so only the end of each page and the end
//! of the key are looked at. A generated key is taken for blank with probability under 2^-60.

use goppa_arch::{IS_MICROCONTROLLER, ct::Mask, guarded};
use goppa_base::stack;

use crate::Error;

const PAGE_LEN: usize = 4096;
/// The blank bytes at the end of a page that condemn a key.
const PAGE_RUN: usize = 16;
/// The same at the end of the key. It is one word of common flash, so that a key is blank until
/// its last word has been programmed.
pub(crate) const END_RUN: usize = 8;

/// Two flags about some bytes: all are 0x00, and all are 0xFF. With no bytes, both hold.
type Blankness = u8;
const ZEROS: Blankness = 1;
const ONES: Blankness = 2;

/// Fails if the whole key `bytes` is blank in part.
#[inline]
pub(crate) fn check(bytes: &[u8]) -> Result<(), Error> {
    let mut watch = Watch::START;
    watch.see(bytes.len(), 0, bytes);
    watch.verdict()
}

/// Gives the same verdict on a key that comes in pieces.
#[derive(Clone, Copy)]
pub(crate) struct Watch {
    /// Of any page that is past.
    pages: Blankness,
    /// Of what has come of this page's end, and of the key's.
    page: Blankness,
    end: Blankness,
}

impl Watch {
    pub(crate) const START: Self = Self {
        pages: 0,
        page: ZEROS | ONES,
        end: ZEROS | ONES,
    };

    /// Takes the next piece, which begins at `offset` in a key of `key_len` bytes.
    #[inline]
    pub(crate) fn see(&mut self, key_len: usize, offset: usize, piece: &[u8]) {
        // Most short pieces have no byte that counts.
        let end = offset + piece.len();
        if offset % PAGE_LEN + piece.len() > PAGE_LEN - PAGE_RUN || end > key_len - END_RUN {
            *self = self.look_at(key_len, offset, piece);
        }
    }

    /// By value, since a reference would hide from the compiler that a stream's set never changes.
    #[inline(never)]
    fn look_at(mut self, key_len: usize, offset: usize, piece: &[u8]) -> Self {
        // The key's bytes may be spilled. They are public, but with them wiped the checks can
        // require one stack for all keys. Only a microcontroller would notice the cost.
        match cfg!(debug_assertions) || !IS_MICROCONTROLLER {
            true => guarded::<{ stack::LEAF }, _>(|| self.take(key_len, offset, piece)),
            false => self.take(key_len, offset, piece),
        }
        self
    }

    #[inline]
    fn take(&mut self, key_len: usize, offset: usize, piece: &[u8]) {
        let before = |end: usize, run: usize| {
            let place = |at: usize| at.saturating_sub(offset).min(piece.len());
            blankness(&piece[place(end - run)..place(end)])
        };
        let mut page_end = (offset / PAGE_LEN + 1) * PAGE_LEN;
        if let Some(rest) = piece.get(page_end - offset..) {
            self.pages |= self.page & before(page_end, PAGE_RUN);
            self.page = ZEROS | ONES;
            let (pages, _) = rest.as_chunks::<PAGE_LEN>();
            for page in pages {
                self.pages |= blankness(&page[PAGE_LEN - PAGE_RUN..]);
            }
            page_end += (pages.len() + 1) * PAGE_LEN;
        }
        self.page &= before(page_end, PAGE_RUN);
        self.end &= before(key_len, END_RUN);
    }

    #[inline]
    pub(crate) fn verdict(self) -> Result<(), Error> {
        match self.pages | self.end {
            0 => Ok(()),
            _ => Err(Error::BlankPublicKey),
        }
    }
}

/// The key is public, but this does not branch on it, so that the checks of constant time can
/// require one trace for all keys.
#[inline(always)]
fn blankness(bytes: &[u8]) -> Blankness {
    let (words, rest) = bytes.as_chunks();
    let words = words
        .iter()
        .copied()
        .chain(rest.iter().map(|&byte| [byte; 4]));
    let add = |(any, all): (u32, u32), word: u32| (any | word, all & word);
    let (any, all) = words.map(u32::from_ne_bytes).fold((0, u32::MAX), add);
    Mask::zero(any).bits() as u8 & ZEROS | Mask::zero(!all).bits() as u8 & ONES
}
