//! Keys go into flash and come from flash and streams, in the RAM of an STM32L4R5.

use anyhow::{Result, ensure};

use super::Subject;
use crate::firmware::harness::Operation::{EncapFromFlash, EncapFromStream, KeygenToFlash};
use crate::firmware::harness::{Call, Harness, Outcome, WORN_OUT};
use crate::firmware::{RAM, answers::Key};
use crate::qemu::Detail;

pub fn check(harness: &Harness, subject: &Subject) -> Result<()> {
    let (key, sent) = (&subject.answers.keys[0], &subject.answers.encapsulations[0]);
    let mut public = &key.public[..];
    let mut calls = Vec::new();
    if subject.generates_keys {
        // The encapsulations are then given no key, so they read the one that was just generated.
        calls.push(KeygenToFlash.with_seed(&key.seed));
        public = &[];
    }
    let from_flash = EncapFromFlash.with_attempts(public, &sent.attempts);
    calls.extend([
        from_flash.clone(),
        EncapFromStream.with_attempts(&[], &sent.attempts),
    ]);
    calls.push(Call {
        flash_lifetime: Some(5),
        ..from_flash
    });
    let outcomes = harness.run(&calls, Detail::Count)?;
    let [first @ .., read, streamed, unread] = &outcomes[..] else {
        unreachable!()
    };
    read.expect_encapsulation(sent)?;
    streamed.expect_encapsulation(sent)?;
    expect_failure(unread, &unread.shared)?;
    if let [generated] = first {
        generated.expect_key(key)?;
        let ram = generated.stack.len() + key.secret.len();
        ensure!(ram <= RAM, "key generation into flash takes {ram} bytes");
    }
    println!("  flash, its failure midway, and a stream");
    Ok(())
}

pub fn expect_failure(outcome: &Outcome, secret: &[u8]) -> Result<()> {
    let status = outcome.status;
    ensure!(
        status == WORN_OUT,
        "a flash failure was reported as {status}"
    );
    ensure!(
        secret.iter().all(|&byte| byte == 0),
        "a flash failure left a secret"
    );
    Ok(())
}

/// A key generation whose flash fails after the erasures, and for Classic McEliece after some rows.
pub fn wearing_out(key: &Key) -> Call<'static> {
    let pages = key.public.len().div_ceil(4096) as u32;
    Call {
        flash_lifetime: Some(if pages < 10 { pages } else { 2000 }),
        ..KeygenToFlash.with_seed(&key.seed)
    }
}
