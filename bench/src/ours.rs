//! Goppa, through its owned types.

use std::hint::black_box;

use goppa::{Backend, Kem, ParameterSet, PreparedKey, PublicKey, SecretKey};

use crate::contender::{BATCH, Contender, Seed};
use crate::generator::{Cheap, Source};

pub struct Goppa {
    systematic: Kem,
    semi_systematic: Kem,
    pub public: PublicKey<'static>,
    secret: SecretKey,
    prepared: PreparedKey,
    ciphertexts: [Vec<u8>; BATCH],
}

impl Goppa {
    pub fn new(size: &str, seed: &Seed, backend: Backend) -> Self {
        let kem = |suffix: &str| -> Kem {
            let set: ParameterSet = format!("mceliece{size}{suffix}").parse().unwrap();
            set.with_backend(backend).unwrap()
        };
        let (public, secret) = kem("f").generate_from_seed(seed).unwrap();
        assert_eq!((public.backend(), secret.backend()), (backend, backend));
        Self {
            systematic: kem(""),
            semi_systematic: kem("f"),
            ciphertexts: std::array::from_fn(|_| public.encapsulate().unwrap().0),
            prepared: secret.prepare(),
            public,
            secret,
        }
    }

    pub fn encapsulate_on_threads(&self, count: usize) {
        black_box(self.public.par_encapsulate_batch(count).unwrap());
    }

    pub fn decapsulate_on_threads(&self, count: usize) {
        black_box(
            self.prepared
                .par_decapsulate_batch(&self.batch(count))
                .unwrap(),
        );
    }

    fn batch(&self, count: usize) -> Vec<&Vec<u8>> {
        self.ciphertexts.iter().cycle().take(count).collect()
    }
}

impl Contender for Goppa {
    fn name(&self) -> &'static str {
        self.public.backend().name()
    }

    fn generate(&self) {
        black_box(self.semi_systematic.generate().unwrap());
    }

    fn generate_systematic(&self, seed: &Seed) -> Vec<u8> {
        let (_, secret) = self.systematic.generate_from_seed(seed).unwrap();
        secret.as_bytes().to_vec()
    }

    fn encapsulate(&self, source: Source) {
        let sent = match source {
            Source::System => self.public.encapsulate(),
            Source::Cheap => self.public.encapsulate_with(&mut |request: &mut [u8]| {
                Cheap::fill(request);
                Ok(())
            }),
        };
        black_box(sent.unwrap());
    }

    fn decapsulate(&self, index: usize) {
        black_box(self.secret.decapsulate(&self.ciphertexts[index]).unwrap());
    }

    fn decapsulate_prepared(&self, index: usize) {
        black_box(self.prepared.decapsulate(&self.ciphertexts[index]).unwrap());
    }

    fn encapsulate_batch(&self, count: usize) {
        black_box(self.public.encapsulate_batch(count).unwrap());
    }

    fn decapsulate_batch(&self, count: usize) {
        black_box(self.prepared.decapsulate_batch(&self.batch(count)).unwrap());
    }

    fn seal(&self) -> (Vec<u8>, Vec<u8>) {
        let (ciphertext, shared) = self.public.encapsulate().unwrap();
        (ciphertext, shared.as_bytes().to_vec())
    }

    fn open(&self, ciphertext: &[u8]) -> Vec<u8> {
        let shared = self.secret.decapsulate(ciphertext).unwrap();
        shared.as_bytes().to_vec()
    }
}
