//! Both peers decapsulate every ciphertext of the long transcripts to the secret that we get.
//! Nothing is timed. It is here because only the race builds PQClean's fast code.

#[path = "../../../crates/goppa/tests/agreement/transcript.rs"]
#[allow(dead_code, reason = "firmware needs more of it")]
mod transcript;

use goppa::Backend;
use pq_mceliece::{Algorithm, Ciphertext, DecapsulationKey};
use pqcrypto_traits::kem::{Ciphertext as _, SecretKey as _, SharedSecret as _};
use transcript::{Exchange, LONG, SIZES};

fn pq_mceliece(step: &Exchange) -> Vec<u8> {
    let algorithm: Algorithm = step.secret.set().name().parse().unwrap();
    let secret = DecapsulationKey::from_bytes(algorithm, step.secret.as_bytes()).unwrap();
    let ciphertext = Ciphertext::from_bytes(algorithm, step.delivered).unwrap();
    secret.decapsulate(&ciphertext).unwrap().value().into()
}

fn pqclean(step: &Exchange) -> Vec<u8> {
    // The crate has one module a set, with no trait over them.
    macro_rules! by_name {
        ($($set:ident)*) => {
            match step.secret.set().name() {
                $(stringify!($set) => {
                    use pqcrypto_classicmceliece::$set as pq;
                    let secret = pq::SecretKey::from_bytes(step.secret.as_bytes()).unwrap();
                    let ciphertext = pq::Ciphertext::from_bytes(step.delivered).unwrap();
                    pq::decapsulate(&ciphertext, &secret).as_bytes().into()
                })*
                other => panic!("PQClean has no {other}"),
            }
        };
    }
    by_name!(
        mceliece348864 mceliece348864f mceliece460896 mceliece460896f
        mceliece6688128 mceliece6688128f mceliece6960119 mceliece6960119f
        mceliece8192128 mceliece8192128f
    )
}

fn main() {
    for size in SIZES {
        let mut count = 0;
        transcript::check(size, Backend::best(), LONG, &mut |step| {
            assert_eq!(pqclean(&step), step.received, "PQClean, step {count}");
            assert_eq!(
                pq_mceliece(&step),
                step.received,
                "pq-mceliece, step {count}"
            );
            count += 1;
        });
        println!("{size}: both peers agree on {count} ciphertexts");
    }
}
