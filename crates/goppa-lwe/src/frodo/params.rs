//! The twelve parameter sets, and every length that follows from them, in bytes.

use crate::noise::Noise;

/// The narrow side of every matrix but A: the draft's nHat.
pub(super) const NARROW: usize = 8;
pub(super) const SEED_A_LEN: usize = 16;
/// The most bytes in u, k, s, pkh or a shared secret. A salt and seedSE have up to twice as many.
pub(super) const MAX_SECRET_LEN: usize = 32;

/// The side of A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Size {
    N640,
    N976,
    N1344,
}

/// What expands seedA into A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Generator {
    Aes,
    Shake,
}

/// A parameter set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Params {
    /// The side of A.
    pub size: Size,
    /// What expands A.
    pub generator: Generator,
    /// FrodoKEM rather than eFrodoKEM: a salt in the ciphertext, and a seedSE twice as long.
    pub salted: bool,
}

impl Params {
    #[inline]
    pub(super) const fn n(self) -> usize {
        [640, 976, 1344][self.size as usize]
    }

    /// The draft's D: q is 2^D.
    #[inline]
    pub(super) const fn log_q(self) -> usize {
        [15, 16, 16][self.size as usize]
    }

    /// The draft's B: bits of the message in each entry of C.
    #[inline]
    pub(super) const fn bits_per_entry(self) -> usize {
        [2, 3, 4][self.size as usize]
    }

    /// The draft's table T, without its last entry, which no draw exceeds.
    pub(super) fn noise(self) -> Noise {
        Noise::new(match self.size {
            Size::N640 => &[
                4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766,
            ],
            Size::N976 => &[
                5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766,
            ],
            Size::N1344 => &[9142, 23462, 30338, 32361, 32725, 32765],
        })
    }

    /// A shared secret, and also u, k, s and pkh: the draft's lensec.
    #[inline]
    pub const fn shared_secret_len(self) -> usize {
        self.bits_per_entry() * NARROW * NARROW / 8
    }

    #[inline]
    pub(super) const fn salt_len(self) -> usize {
        self.salted as usize * 2 * self.shared_secret_len()
    }

    #[inline]
    pub(super) const fn seed_se_len(self) -> usize {
        (1 + self.salted as usize) * self.shared_secret_len()
    }

    /// Encapsulation's randomness: u and the salt.
    #[inline]
    pub(super) const fn drawn_len(self) -> usize {
        self.shared_secret_len() + self.salt_len()
    }

    /// The entries in a matrix of n by [`NARROW`].
    #[inline]
    pub(super) const fn narrow_len(self) -> usize {
        self.n() * NARROW
    }

    /// Key generation's randomness: s, seedSE and z.
    #[inline]
    pub const fn seed_len(self) -> usize {
        self.shared_secret_len() + self.seed_se_len() + SEED_A_LEN
    }

    /// A packed matrix of `side` by [`NARROW`] entries.
    #[inline]
    pub(super) const fn packed_len(self, side: usize) -> usize {
        side * NARROW * self.log_q() / 8
    }

    /// seedA and B.
    #[inline]
    pub const fn public_key_len(self) -> usize {
        SEED_A_LEN + self.packed_len(self.n())
    }

    /// s, the public key, S transposed, and pkh.
    #[inline]
    pub const fn secret_key_len(self) -> usize {
        2 * self.shared_secret_len() + self.public_key_len() + 2 * self.n() * NARROW
    }

    /// B', C and the salt.
    #[inline]
    pub const fn ciphertext_len(self) -> usize {
        self.packed_len(self.n() + NARROW) + self.salt_len()
    }
}
