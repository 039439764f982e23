//! A server publishes a key as PEM, and a client sends it a secret.
//!
//!     cargo run --release --example exchange -- mceliece348864f

use std::{env, process::ExitCode};

use goppa::{Error, ParameterSet, PublicKey, key_file::Format};

fn exchange(set: ParameterSet) -> Result<(), Error> {
    let (public, secret) = set.generate()?;
    let published = public.encode(Format::Pem)?;
    println!("server: published {} bytes of PEM", published.len());

    let (ciphertext, sent) = PublicKey::decode(&published, Some(set))?.encapsulate()?;
    println!("client: sent a ciphertext of {} bytes", ciphertext.len());

    assert_eq!(secret.decapsulate(&ciphertext)?, sent);
    println!("both sides hold the same secret");
    Ok(())
}

fn main() -> ExitCode {
    let name = env::args().nth(1).unwrap_or("mceliece6688128f".into());
    match name.parse().and_then(exchange) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
