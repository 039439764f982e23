//! The six parameter sets, and every length that follows from them, in bytes.

/// The most bytes in a message.
pub(super) const MAX_MESSAGE_LEN: usize = 64;
/// The most rows in A.
pub(super) const MAX_M: usize = 2048;

/// A parameter set. A is m by n, S is n by l, and B is m by l.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Params {
    /// The dimension of the LWE secret.
    pub n: usize,
    /// The number of samples.
    pub m: usize,
    /// The number of bits in a message.
    pub l: usize,
    pub(super) log_q: usize,
    pub(super) log_p: usize,
    /// The number of entries of r that are not zero.
    pub(super) weight: usize,
    /// An entry of S is -1 or +1 when a random byte under this mask is 0 or 1.
    pub(super) secret_mask: u16,
    pub(super) noise_bits: usize,
    pub(super) thresholds: &'static [u16],
}

/// N536, N663, N816, N952, N1088 and N1300. The 334 in the first looks like a slip for 344, but the
/// round-1 code has it, and keys must match.
#[rustfmt::skip]
pub const SETS: [Params; 6] = [
    set([ 536, 1024, 256], [11,  9], 140, 3,  9, &[78, 226, 334, 425, 473, 495, 506, 510]),
    set([ 663, 1024, 256], [10,  8], 128, 7, 10, &[458, 946, 1020]),
    set([ 816, 1024, 384], [11,  9], 200, 3,  9, &[151, 382, 482, 507]),
    set([ 952, 1024, 384], [11,  9], 200, 7,  9, &[121, 325, 445, 494, 508]),
    set([1088, 2048, 512], [12, 10], 200, 3, 11, &[262, 761, 1188, 1518, 1748, 1892, 1974, 2016, 2035, 2043, 2046]),
    set([1300, 1024, 512], [11,  9], 200, 7, 10, &[380, 874, 1008]),
];

const fn set(
    [n, m, l]: [usize; 3],
    [log_q, log_p]: [usize; 2],
    weight: usize,
    secret_mask: u16,
    noise_bits: usize,
    thresholds: &'static [u16],
) -> Params {
    Params {
        n,
        m,
        l,
        log_q,
        log_p,
        weight,
        secret_mask,
        noise_bits,
        thresholds,
    }
}

impl Params {
    /// A and then B, as big-endian words.
    pub const fn public_key_len(self) -> usize {
        2 * self.m * (self.n + self.l)
    }

    /// S, a byte for each entry.
    pub const fn secret_key_len(self) -> usize {
        self.n * self.l
    }

    /// A message, and also d, its mask and its tag.
    pub const fn message_len(self) -> usize {
        self.l / 8
    }

    /// The masked message, a, b and the tag.
    pub const fn ciphertext_len(self) -> usize {
        2 * self.message_len() + (self.n + self.l) * self.rounded_len()
    }

    /// An entry of a or b.
    pub(super) const fn rounded_len(self) -> usize {
        self.log_p.div_ceil(8)
    }
}
