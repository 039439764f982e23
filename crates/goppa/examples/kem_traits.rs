//! Code that is generic over the `kem` crate's traits, given a Classic McEliece set.
//!
//!     cargo run --release --example kem_traits --features kem-0_3

use getrandom::{SysRng, rand_core::UnwrapErr};
use kem::{Decapsulate, Encapsulate, Kem};

fn exchange<K: Kem<DecapsulationKey: Decapsulate>>() {
    let mut rng = UnwrapErr(SysRng);
    let (secret, public) = K::generate_keypair_from_rng(&mut rng);
    let (ciphertext, sent) = public.encapsulate_with_rng(&mut rng);
    println!("client: sent a ciphertext of {} bytes", ciphertext.len());

    assert!(secret.decapsulate(&ciphertext) == sent);
    println!("both sides hold the same secret");
}

fn main() {
    exchange::<goppa::kem_0_3::McEliece6688128f>();
}
