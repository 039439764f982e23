//! The library fails as its headers say.

use anyhow::{Result, ensure};

use super::{Subject, vectors::once};
use crate::firmware::harness::Operation::{CheckSecret, Decap, Encap, Keygen, Misuse};
use crate::firmware::harness::{Call, Harness, Outcome};
use crate::qemu::Detail;

pub fn check(harness: &Harness, subject: &Subject) -> Result<()> {
    let (key, sent) = (&subject.answers.keys[0], &subject.answers.encapsulations[0]);
    let all = |bytes: &[u8], value: u8| bytes.iter().all(|&byte| byte == value);
    // A call that succeeds goes first, so that the outputs hold something to overwrite.
    let refused = |call: Call| -> Result<Outcome> {
        let first = Call {
            secret: &key.secret,
            ..Encap.with_attempts(&key.public, &sent.attempts)
        };
        let outcome = harness.run(&[first, call], Detail::Count)?.remove(1);
        ensure!(
            outcome.status < 0,
            "a call that must fail returned {}",
            outcome.status
        );
        Ok(outcome)
    };
    let refused_with_zeros = |call: Call, cause: &str| -> Result<()> {
        let outcome = refused(call)?;
        ensure!(
            all(&outcome.ciphertext, 0) && all(&outcome.shared, 0),
            "{cause} left outputs"
        );
        Ok(())
    };

    ensure!(
        all(&refused(Keygen.alone())?.secret, 0),
        "a failed generator left a secret key"
    );
    refused_with_zeros(Encap.alone(), "a failed generator")?;
    refused(Keygen.with_seed(&vec![0x55; key.seed.len()]))?;
    let stuck = [vec![0x55; sent.attempts[0].len()]];
    refused_with_zeros(
        Encap.with_attempts(&key.public, &stuck),
        "a stuck generator",
    )?;
    for (blank, kept) in [(0, 0), (0xff, 0), (0, key.public.len() / 2)] {
        let mut public = key.public.clone();
        public[kept..].fill(blank);
        refused_with_zeros(Encap.with_attempts(&public, &sent.attempts), "a blank key")?;
    }

    let whole = once(harness, CheckSecret.with_ciphertext(&key.secret, &[]))?;
    ensure!(whole.status == 0, "a whole secret key was refused");
    let mut damaged = key.secret.clone();
    damaged[key.secret.len() / 3] ^= 1;
    refused(CheckSecret.with_ciphertext(&damaged, &[]))?;

    let twice = [&sent.attempts[..]; 2].concat();
    let line = once(harness, Misuse.with_attempts(&key.public, &twice))?.status;
    ensure!(
        line == 0,
        "a mistake got another status, at line {line} of harness.c"
    );

    if subject.name.contains("6960119") {
        let (mut public, mut ciphertext) = (key.public.clone(), sent.ciphertext.clone());
        public[676] ^= 0x80;
        ciphertext[193] ^= 0x80;
        refused_with_zeros(
            Encap.with_attempts(&public, &sent.attempts),
            "a key's padding",
        )?;
        let outcome = refused(Decap.with_ciphertext(&key.secret, &ciphertext))?;
        ensure!(
            all(&outcome.shared, if outcome.status == -1 { 0xff } else { 0 }),
            "a ciphertext's padding left a secret"
        );
    }
    println!("  failures, blank keys and a damaged key");
    Ok(())
}
