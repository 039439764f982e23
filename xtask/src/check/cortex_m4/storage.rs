//! Keys go into flash and come from flash and streams, in the RAM of an STM32L4R5.

use anyhow::{Result, ensure};

use super::Subject;
use crate::cortex_m4::RAM;
use crate::cortex_m4::harness::Operation::{EncapFromFlash, EncapFromStream, KeygenToFlash};
use crate::cortex_m4::harness::{Call, Harness, WORN_OUT};
use crate::qemu::Detail;

pub fn check(harness: &Harness, subject: &Subject) -> Result<()> {
    let (key, sent) = (&subject.answers.keys[0], &subject.answers.encapsulations[0]);
    // The encapsulations are given no key, so they read the one that was just generated.
    let calls = [
        KeygenToFlash.with_seed(&key.seed),
        EncapFromFlash.with_attempts(&[], &sent.attempts),
        EncapFromStream.with_attempts(&[], &sent.attempts),
        wearing_out(&key.seed),
    ];
    let outcomes = harness.run(&calls, Detail::Count)?;
    outcomes[0].expect_key(key)?;
    outcomes[1].expect_encapsulation(sent)?;
    outcomes[2].expect_encapsulation(sent)?;

    let worn = &outcomes[3];
    ensure!(
        worn.status == WORN_OUT,
        "a flash failure was reported as {}",
        worn.status
    );
    ensure!(
        worn.secret.iter().all(|&byte| byte == 0),
        "a flash failure left a secret key"
    );

    let ram = outcomes[0].stack.len() + key.secret.len();
    ensure!(ram <= RAM, "key generation into flash takes {ram} bytes");
    println!("  flash, its failure midway, and a stream; {ram} bytes of RAM with the secret key");
    Ok(())
}

/// A key generation whose flash fails after some rows have been written.
pub fn wearing_out(seed: &[u8]) -> Call<'static> {
    Call {
        flash_writes: Some(2000),
        ..KeygenToFlash.with_seed(seed)
    }
}
