//! The crate `pq-mceliece`.

use std::hint::black_box;

use pq_mceliece::{Algorithm, Ciphertext, EncapsulationKey, PreparedDecapsulationKey};
use rand::{rand_core::UnwrapErr, rngs::SysRng};

use crate::contender::{BATCH, Contender, Seed};
use crate::generator::{Cheap, Source};

struct PqMcEliece {
    systematic: Algorithm,
    public: EncapsulationKey,
    prepared: PreparedDecapsulationKey,
    ciphertexts: [Ciphertext; BATCH],
}

pub fn contender(size: &str, seed: &Seed) -> Box<dyn Contender> {
    let algorithm =
        |suffix: &str| -> Algorithm { format!("mceliece{size}{suffix}").parse().unwrap() };
    let (public, secret) = algorithm("f").generate_keypair_from_seed(seed).unwrap();
    let ciphertexts = std::array::from_fn(|_| public.encapsulate(UnwrapErr(SysRng)).unwrap().0);
    Box::new(PqMcEliece {
        systematic: algorithm(""),
        public,
        prepared: secret.prepare(),
        ciphertexts,
    })
}

impl Contender for PqMcEliece {
    fn name(&self) -> &'static str {
        "pq_mceliece"
    }

    fn generate(&self) {
        black_box(self.public.algorithm().generate_keypair(UnwrapErr(SysRng)));
    }

    fn generate_systematic(&self, seed: &Seed) -> Vec<u8> {
        let (_, secret) = self.systematic.generate_keypair_from_seed(seed).unwrap();
        secret.value().to_vec()
    }

    fn encapsulate(&self, source: Source) {
        let sent = match source {
            Source::System => self.public.encapsulate(UnwrapErr(SysRng)),
            Source::Cheap => self.public.encapsulate(Cheap),
        };
        black_box(sent.unwrap());
    }

    fn decapsulate(&self, index: usize) {
        let secret = self.prepared.key();
        black_box(secret.decapsulate(&self.ciphertexts[index]).unwrap());
    }

    fn decapsulate_prepared(&self, index: usize) {
        black_box(self.prepared.decapsulate(&self.ciphertexts[index]).unwrap());
    }

    fn seal(&self) -> (Vec<u8>, Vec<u8>) {
        let (ciphertext, shared) = self.public.encapsulate(UnwrapErr(SysRng)).unwrap();
        (ciphertext.value().to_vec(), shared.value().to_vec())
    }

    fn open(&self, ciphertext: &[u8]) -> Vec<u8> {
        let ciphertext = Ciphertext::from_bytes(self.public.algorithm(), ciphertext).unwrap();
        let shared = self.prepared.key().decapsulate(&ciphertext).unwrap();
        shared.value().to_vec()
    }
}
