//! The fields of a secret key.

use super::params::Params;

/// A secret key cut into its fields, in their order.
pub(super) struct SecretKey<B> {
    /// What stands in for k when a ciphertext is rejected.
    pub s: B,
    /// The public key: seedA, and B packed.
    pub pk: B,
    /// S transposed, as signed little-endian words.
    pub s_transposed: B,
    /// The public key's hash.
    pub pkh: B,
}

const fn field_lens(params: Params) -> [usize; 4] {
    let len = params.shared_secret_len();
    [len, params.public_key_len(), 2 * params.narrow_len(), len]
}

impl<'a> SecretKey<&'a [u8]> {
    pub(super) fn split(params: Params, mut bytes: &'a [u8]) -> Self {
        let take = |len| bytes.split_off(..len).expect("a whole secret key");
        let [s, pk, s_transposed, pkh] = field_lens(params).map(take);
        Self {
            s,
            pk,
            s_transposed,
            pkh,
        }
    }

    /// Reads -S, transposed. The kernels only add, so every product with S takes it negated.
    pub(super) fn read_minus_s(&self, entries: &mut [u16]) {
        for (entry, bytes) in entries.iter_mut().zip(self.s_transposed.as_chunks().0) {
            *entry = u16::from_le_bytes(*bytes).wrapping_neg();
        }
    }
}

impl<'a> SecretKey<&'a mut [u8]> {
    pub(super) fn split_mut(params: Params, mut bytes: &'a mut [u8]) -> Self {
        let take = |len| bytes.split_off_mut(..len).expect("a whole secret key");
        let [s, pk, s_transposed, pkh] = field_lens(params).map(take);
        Self {
            s,
            pk,
            s_transposed,
            pkh,
        }
    }

    pub(super) fn write_s(&mut self, transposed: &[u16]) {
        for (bytes, entry) in self
            .s_transposed
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(transposed)
        {
            *bytes = entry.to_le_bytes();
        }
    }
}
