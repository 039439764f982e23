//! NIST's known-answer generator and records, for checking a build against published digests.
//!
//! Everything here follows from a public seed. Never use it for a real key.

use aes::{
    Aes256,
    cipher::{BlockCipherEncrypt, KeyInit},
};

use crate::{Failure, Random};

/// AES-256 in counter mode, rekeyed after every request: SP 800-90A's CTR_DRBG without a
/// derivation function.
#[derive(Clone, Debug)]
pub struct Generator {
    key: [u8; 32],
    counter: u128,
}

impl Generator {
    /// The generator on `seed`.
    pub fn new(seed: &[u8; 48]) -> Self {
        let mut generator = Self {
            key: [0; 32],
            counter: 0,
        };
        generator.refresh(seed);
        generator
    }

    /// The seeds of records 0, 1, 2 and so on.
    pub fn record_seeds() -> impl Iterator<Item = [u8; 48]> {
        let mut master = Self::new(&core::array::from_fn(|index| index as u8));
        core::iter::repeat_with(move || {
            let mut seed = [0; 48];
            master.request(&mut seed);
            seed
        })
    }

    fn request(&mut self, bytes: &mut [u8]) {
        self.keystream(bytes);
        self.refresh(&[0; 48]);
    }

    fn refresh(&mut self, input: &[u8; 48]) {
        let mut stream = [0; 48];
        self.keystream(&mut stream);
        let mixed = |index: usize| stream[index] ^ input[index];
        self.key = core::array::from_fn(mixed);
        self.counter = u128::from_be_bytes(core::array::from_fn(|index| mixed(32 + index)));
    }

    fn keystream(&mut self, bytes: &mut [u8]) {
        let cipher = Aes256::new(&self.key.into());
        for chunk in bytes.chunks_mut(16) {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
    }
}

impl Random for Generator {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Failure> {
        self.request(bytes);
        Ok(())
    }
}

/// The text of records 0, 1, 2 and so on: six lines each (`count`, `seed`, `pk`, `sk`, `ct`, `ss`).
/// NIST's files put an empty line between records.
#[cfg(feature = "alloc")]
pub fn records(
    kem: impl Into<crate::Kem>,
) -> impl Iterator<Item = Result<alloc::string::String, crate::Error>> {
    let kem = kem.into();
    Generator::record_seeds()
        .enumerate()
        .map(move |(count, seed)| {
            let mut random = Generator::new(&seed);
            let (public, secret) = kem.generate_with(&mut random)?;
            let (ciphertext, shared) = public.encapsulate_with(&mut random)?;
            let mut text = alloc::format!("count = {count}\n");
            for (label, bytes) in [
                ("seed = ", &seed[..]),
                ("pk = ", public.as_bytes()),
                ("sk = ", secret.as_bytes()),
                ("ct = ", &ciphertext),
                ("ss = ", shared.as_bytes()),
            ] {
                let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
                text.push_str(label);
                text.extend(
                    nibbles.map(|nibble| char::from(b"0123456789ABCDEF"[usize::from(nibble)])),
                );
                text.push('\n');
            }
            Ok(text)
        })
}
