//! The twenty parameter sets, as values.

/// Bytes in a key-generation seed.
pub const SEED_LEN: usize = 32;
/// Bytes in a shared secret.
pub(crate) const SHARED_SECRET_LEN: usize = 32;
/// Bytes in the hash that a `pc` ciphertext ends with.
pub(crate) const CONFIRMATION_LEN: usize = 32;
/// The largest t of any set.
pub(crate) const MAX_T: usize = 128;

/// The items of a batch that are done together.
pub(crate) const GROUP: usize = 64;

/// The five sizes, named for n and t.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    N348864,
    N460896,
    N6688128,
    N6960119,
    N8192128,
}

/// A parameter set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Params {
    /// The code's size.
    pub size: Size,
    /// The `f` sets: key generation may move the last 32 pivots.
    pub semi_systematic: bool,
    /// The `pc` sets: the ciphertext ends with a hash of the error vector.
    pub confirmation: bool,
}

impl Params {
    #[inline]
    const fn m_n_t(self) -> (usize, usize, usize) {
        match self.size {
            Size::N348864 => (12, 3488, 64),
            Size::N460896 => (13, 4608, 96),
            Size::N6688128 => (13, 6688, 128),
            Size::N6960119 => (13, 6960, 119),
            Size::N8192128 => (13, 8192, 128),
        }
    }

    /// The terms of F(y) below y^t, which defines GF(q^t): the constant, and the exponents of the
    /// others, whose coefficients are 1.
    pub(crate) const fn extension_modulus(self) -> (u16, &'static [usize]) {
        match self.size {
            Size::N348864 => (0b10, &[1, 3]),
            Size::N460896 => (1, &[6, 9, 10]),
            Size::N6688128 | Size::N8192128 => (1, &[1, 2, 7]),
            Size::N6960119 => (1, &[8]),
        }
    }

    /// Bits in a field element.
    #[inline]
    pub const fn m(self) -> usize {
        self.m_n_t().0
    }

    /// The code's length.
    #[inline]
    pub const fn n(self) -> usize {
        self.m_n_t().1
    }

    /// The number of errors.
    #[inline]
    pub const fn t(self) -> usize {
        self.m_n_t().2
    }

    #[inline]
    pub(crate) const fn q(self) -> usize {
        1 << self.m()
    }

    #[inline]
    pub(crate) const fn r(self) -> usize {
        self.m() * self.t()
    }

    /// The samples in one attempt of FixedWeight.
    #[inline]
    pub(crate) const fn tau(self) -> usize {
        self.t() * if self.n() == self.q() { 1 } else { 2 }
    }

    /// Bytes in a row of the public key.
    #[inline]
    pub const fn row_len(self) -> usize {
        (self.n() - self.r()).div_ceil(8)
    }

    #[inline]
    pub(crate) const fn syndrome_len(self) -> usize {
        self.r().div_ceil(8)
    }

    /// Bytes in the 2m - 1 layers of control bits.
    #[inline]
    pub(crate) const fn control_len(self) -> usize {
        (2 * self.m() - 1) * self.q() / 16
    }

    /// Bytes in a public key.
    #[inline]
    pub const fn public_key_len(self) -> usize {
        self.r() * self.row_len()
    }

    /// Bytes in a ciphertext.
    #[inline]
    pub const fn ciphertext_len(self) -> usize {
        self.syndrome_len()
            + if self.confirmation {
                CONFIRMATION_LEN
            } else {
                0
            }
    }
}

/// The bits of the last byte that lie past a string of `bits` bits.
#[inline]
pub(crate) const fn padding_mask(bits: usize) -> u8 {
    !(0xff >> (bits.wrapping_neg() % 8))
}
