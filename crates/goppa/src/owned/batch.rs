//! Many operations with one key, on the calling thread.

use alloc::{vec, vec::Vec};

use super::{PreparedKey, PublicKey, SecretBytes, SharedSecret};
use crate::{
    Error, Operation, ParameterSet, Random,
    slices::{self, check, decap::decapsulate_prepared},
};

impl ParameterSet {
    /// The most items in an owned batch, so that a wild count is an error and not a failed
    /// allocation: 2^20, or for FrodoKEM as many ciphertexts as fit 256 MiB. For eFrodoKEM it is
    /// 255, which is all that a key is for.
    pub fn max_batch_len(self) -> usize {
        let fitting = ((256 << 20) / self.ciphertext_len()).min(1 << 20);
        fitting.min(self.lengths().max_ciphertexts)
    }
}

impl PublicKey<'_> {
    /// Makes `count` encapsulations with the operating system's generator.
    #[cfg(feature = "getrandom")]
    pub fn encapsulate_batch(&self, count: usize) -> Result<Vec<(Vec<u8>, SharedSecret)>, Error> {
        self.encapsulate_batch_with(count, &mut crate::system::OneCallRandom::default())
    }

    /// Gives the same results as `count` calls of [`encapsulate_with`](Self::encapsulate_with), in
    /// fewer passes over the key.
    pub fn encapsulate_batch_with(
        &self,
        count: usize,
        random: &mut (impl Random + ?Sized),
    ) -> Result<Vec<(Vec<u8>, SharedSecret)>, Error> {
        check_count(self.set(), count)?;
        let set = self.set();
        let mut ciphertexts = vec![0; count * set.ciphertext_len()];
        let mut shared = SecretBytes::zeroed(count * set.shared_secret_len());
        let workspace = &mut vec![0; set.batch_workspace_len(Operation::EncapsulateBatch, count)];
        let (kem, public, sent) = (self.kem, self.as_bytes(), shared.as_mut_bytes());
        match self.as_prepared() {
            Some(key) => key.encapsulate_batch(random, &mut ciphertexts, sent, workspace),
            None => {
                slices::encapsulate_batch(kem, public, random, &mut ciphertexts, sent, workspace)
            }
        }?;
        let ciphertexts = ciphertexts.chunks(set.ciphertext_len()).map(<[u8]>::to_vec);
        Ok(ciphertexts.zip(split_secrets(set, &shared)).collect())
    }
}

impl PreparedKey {
    /// Gives the same results as calling [`decapsulate`](Self::decapsulate) on each ciphertext.
    /// A malformed one fails the whole batch.
    pub fn decapsulate_batch(
        &self,
        ciphertexts: &[impl AsRef<[u8]>],
    ) -> Result<Vec<SharedSecret>, Error> {
        check_count(self.set(), ciphertexts.len())?;
        let set = self.set();
        let mut joined = Vec::with_capacity(ciphertexts.len() * set.ciphertext_len());
        for ciphertext in ciphertexts.iter().map(AsRef::as_ref) {
            check::ciphertext(set, ciphertext)?;
            joined.extend_from_slice(ciphertext);
        }
        let mut shared = SecretBytes::zeroed(ciphertexts.len() * set.shared_secret_len());
        let workspace =
            &mut vec![0; set.batch_workspace_len(Operation::DecapsulateBatch, ciphertexts.len())];
        decapsulate_prepared(
            self.kem,
            self.bytes.as_bytes(),
            &joined,
            shared.as_mut_bytes(),
            workspace,
        )?;
        Ok(split_secrets(set, &shared).collect())
    }
}

pub(super) fn check_count(set: ParameterSet, count: usize) -> Result<(), Error> {
    check::salt(set, count)?;
    if count <= set.max_batch_len() {
        Ok(())
    } else {
        Err(Error::BatchTooLong)
    }
}

fn split_secrets(set: ParameterSet, joined: &SecretBytes) -> impl Iterator<Item = SharedSecret> {
    let secrets = joined.as_bytes().chunks(set.shared_secret_len());
    secrets.map(|secret| SharedSecret(SecretBytes::copy_of(secret)))
}
