//! FrodoKEM gives the host's bytes, which `cargo test` holds to the vectors.

use anyhow::Result;

use super::Subject;
use crate::firmware::harness::{
    Harness,
    Operation::{Decap, DecapFastest, Encap, Keygen},
};
use crate::qemu::Detail;

/// Both generators, both moduli and the largest size, with a salt and without.
pub const SETS: [&str; 3] = [
    "FrodoKEM-1344-AES",
    "eFrodoKEM-976-SHAKE",
    "eFrodoKEM-640-SHAKE",
];

pub fn exchange(harness: &Harness, subject: &Subject) -> Result<()> {
    let (key, sent) = (&subject.answers.keys[0], &subject.answers.encapsulations[0]);
    let calls = [
        Keygen.with_seed(&key.seed),
        Encap.with_attempts(&key.public, &sent.attempts),
        Decap.with_ciphertext(&key.secret, &sent.ciphertext),
        DecapFastest.alone(),
    ];
    let outcomes = harness.run(&calls, Detail::Count)?;
    outcomes[0].expect_key(key)?;
    outcomes[1].expect_encapsulation(sent)?;
    outcomes[2].expect_shared(&sent.shared)?;
    outcomes[3].expect_shared(&sent.shared)?;
    let stack = outcomes[..3].iter().map(|outcome| outcome.stack.len());
    println!("  record 0, in {} bytes of stack", stack.max().unwrap_or(0));
    Ok(())
}
