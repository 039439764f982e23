//! The fields of a secret key.

use crate::field::Gf;
use crate::params::{MAX_T, Params, SEED_LEN};

const PIVOTS_LEN: usize = 8;

impl Params {
    const fn secret_field_lens(self) -> [usize; 5] {
        [
            SEED_LEN,
            PIVOTS_LEN,
            2 * self.t(),
            self.control_len(),
            self.n() / 8,
        ]
    }

    /// Bytes in a secret key.
    #[inline]
    pub const fn secret_key_len(self) -> usize {
        let [seed, pivots, goppa, control, rejection] = self.secret_field_lens();
        seed + pivots + goppa + control + rejection
    }
}

/// A secret key cut into its fields, in their order.
pub struct SecretKey<B> {
    /// The seed of the attempt that succeeded.
    pub seed: B,
    /// Which 32 of the columns r - 32 to r + 31 were pivots.
    pub pivots: B,
    /// The coefficients of the Goppa polynomial g, without the leading 1.
    pub goppa: B,
    /// The Benes network that turns the field, in the FFT's order, into the support.
    pub control: B,
    /// The string s, which stands in for the error vector of a rejected ciphertext.
    pub rejection: B,
}

impl<B> From<[B; 5]> for SecretKey<B> {
    fn from([seed, pivots, goppa, control, rejection]: [B; 5]) -> Self {
        Self {
            seed,
            pivots,
            goppa,
            control,
            rejection,
        }
    }
}

impl<'a> SecretKey<&'a [u8]> {
    pub fn split(params: Params, mut bytes: &'a [u8]) -> Self {
        let take = |len| bytes.split_off(..len).expect("a whole secret key");
        params.secret_field_lens().map(take).into()
    }

    /// All t + 1 coefficients of g, lowest first, then zeros.
    pub fn goppa_polynomial<const M: usize>(&self) -> [Gf<M>; MAX_T + 1] {
        let mut g = [Gf::ZERO; MAX_T + 1];
        Gf::read_all(self.goppa, &mut g);
        g[self.goppa.len() / 2] = Gf::ONE;
        g
    }
}

impl<'a> SecretKey<&'a mut [u8]> {
    pub fn split_mut(params: Params, mut bytes: &'a mut [u8]) -> Self {
        let take = |len| bytes.split_off_mut(..len).expect("a whole secret key");
        params.secret_field_lens().map(take).into()
    }
}
