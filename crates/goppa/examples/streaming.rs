//! A client with no allocator encapsulates to a key that arrives in packets and is never stored.
//!
//!     cargo run --release --example streaming

use goppa::{Error, Operation, ParameterSet, SystemRandom, slices::Encapsulation};

const SET: ParameterSet = ParameterSet::McEliece348864f;
const WORKSPACE_LEN: usize = SET.workspace_len(Operation::EncapsulateInPieces);

fn main() -> Result<(), Error> {
    let (public, secret) = SET.generate()?;

    let mut workspace = [0; WORKSPACE_LEN];
    let mut stream = Encapsulation::start(SET, &mut SystemRandom, &mut workspace)?;
    for packet in public.as_bytes().chunks(1280) {
        stream.absorb(packet)?;
    }
    let mut ciphertext = [0; SET.ciphertext_len()];
    let mut shared = [0; SET.shared_secret_len()];
    stream.finish(&mut ciphertext, &mut shared)?;
    let key_len = SET.public_key_len();
    println!("client: passed a key of {key_len} bytes through {WORKSPACE_LEN} bytes of workspace");

    assert!(secret.decapsulate(&ciphertext)?.as_bytes() == shared);
    println!("both sides hold the same secret");
    Ok(())
}
