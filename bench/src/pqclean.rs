//! PQClean's AVX2 code, through the crate `pqcrypto-classicmceliece`.

use std::{ffi::c_int, hint::black_box, slice};

use pqcrypto_classicmceliece as pq;
use pqcrypto_traits::kem::{Ciphertext, SecretKey, SharedSecret};

use crate::contender::{BATCH, Contender, Seed};
use crate::generator::{self, Source};

unsafe extern "C" {
    fn __real_PQCRYPTO_RUST_randombytes(output: *mut u8, len: usize) -> c_int;
}

/// The crate takes no seed, so the linker sends its requests here (see `build.rs`).
///
/// # Safety
/// `output` is valid for writing `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_PQCRYPTO_RUST_randombytes(output: *mut u8, len: usize) -> c_int {
    // SAFETY: the caller's promise, which is also what the wrapped function needs.
    unsafe {
        match generator::answer(slice::from_raw_parts_mut(output, len)) {
            true => 0,
            false => __real_PQCRYPTO_RUST_randombytes(output, len),
        }
    }
}

/// The crate has one module a set, with no trait over them.
macro_rules! contender {
    ($seed:expr, $systematic:ident, $f:ident) => {{
        struct PqClean {
            public: pq::$f::PublicKey,
            secret: pq::$f::SecretKey,
            ciphertexts: [pq::$f::Ciphertext; BATCH],
        }

        impl Contender for PqClean {
            fn name(&self) -> &'static str {
                "pqclean"
            }

            fn generate(&self) {
                black_box(&pq::$f::keypair());
            }

            fn generate_systematic(&self, seed: &Seed) -> Vec<u8> {
                generator::offer(seed);
                pq::$systematic::keypair().1.as_bytes().to_vec()
            }

            fn encapsulate(&self, source: Source) {
                black_box(generator::drawing_from(source, || {
                    pq::$f::encapsulate(&self.public)
                }));
            }

            fn decapsulate(&self, index: usize) {
                black_box(pq::$f::decapsulate(&self.ciphertexts[index], &self.secret));
            }

            fn seal(&self) -> (Vec<u8>, Vec<u8>) {
                let (shared, ciphertext) = pq::$f::encapsulate(&self.public);
                (ciphertext.as_bytes().to_vec(), shared.as_bytes().to_vec())
            }

            fn open(&self, ciphertext: &[u8]) -> Vec<u8> {
                let ciphertext = Ciphertext::from_bytes(ciphertext).expect("a whole ciphertext");
                let shared = pq::$f::decapsulate(&ciphertext, &self.secret);
                shared.as_bytes().to_vec()
            }
        }

        generator::offer($seed);
        let (public, secret) = pq::$f::keypair();
        let ciphertexts = std::array::from_fn(|_| pq::$f::encapsulate(&public).1);
        Box::new(PqClean {
            public,
            secret,
            ciphertexts,
        })
    }};
}

pub fn contender(size: &str, seed: &Seed) -> Box<dyn Contender> {
    match size {
        "348864" => contender!(seed, mceliece348864, mceliece348864f),
        "460896" => contender!(seed, mceliece460896, mceliece460896f),
        "6688128" => contender!(seed, mceliece6688128, mceliece6688128f),
        "6960119" => contender!(seed, mceliece6960119, mceliece6960119f),
        "8192128" => contender!(seed, mceliece8192128, mceliece8192128f),
        _ => unreachable!("the command line admits only the five sizes"),
    }
}
