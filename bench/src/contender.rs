//! What the race asks of each library.

use crate::generator::Source;

/// Items in a batch, and ciphertexts that each contender keeps to decapsulate.
pub const BATCH: usize = 64;

/// A key-generation seed.
pub type Seed = [u8; 32];

/// One library at one size, holding a key pair of the `f` set and `BATCH` ciphertexts for it.
///
/// A library without prepared keys or batches gets what its users would write: single calls.
pub trait Contender {
    /// The name in result keys.
    fn name(&self) -> &'static str;

    /// Generates a key pair of the `f` set from system randomness.
    fn generate(&self);

    /// Generates a key pair of the set without `f`, and returns the secret key.
    fn generate_systematic(&self, seed: &Seed) -> Vec<u8>;

    fn encapsulate(&self, source: Source);

    /// Decapsulates one of the kept ciphertexts.
    fn decapsulate(&self, index: usize);

    fn decapsulate_prepared(&self, index: usize) {
        self.decapsulate(index);
    }

    fn encapsulate_batch(&self, count: usize) {
        (0..count).for_each(|_| self.encapsulate(Source::System));
    }

    fn decapsulate_batch(&self, count: usize) {
        (0..count).for_each(|index| self.decapsulate_prepared(index % BATCH));
    }

    /// A fresh ciphertext and its shared secret, for another library to check. Not timed.
    fn seal(&self) -> (Vec<u8>, Vec<u8>);

    /// The shared secret of another library's ciphertext. Not timed.
    fn open(&self, ciphertext: &[u8]) -> Vec<u8>;
}
