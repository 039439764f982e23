//! One hash over many keys and ciphertexts is the same on every back end, word size and byte order,
//! and the peers agree. `kit/src/transcript.rs` defines it, and `cargo test` covers this CPU.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::{X86_BACKENDS, is_native, program_for, running};
use crate::command::Words;
use crate::firmware::Library;
use crate::firmware::harness::{Harness, Operation};
use crate::qemu::{Detail, user::S390X};
use crate::sets::{self, SIZES};
use crate::shell::{self, Run};
use crate::{arm::Arm, vectors};

pub fn check(full: bool) -> Result<()> {
    let sizes = if full { &SIZES[..] } else { &SIZES[..1] };
    let sets = sets::names(sizes, &["f"]);
    let vector_sets = if full {
        "mceliece"
    } else {
        "mceliece348864pcf"
    };
    let agreement = |cargo, backend| running(cargo, "agreement", backend).args(&sets).run();
    let known = |cargo, program, sets| running(cargo, program, "portable").arg(sets).run();

    println!("AArch64:");
    let aarch64 = Arm::v8()?;
    for backend in ["neon", "portable"] {
        agreement(aarch64.cargo("checks", "run")?, backend)?;
    }
    println!("ARMv7, which has 32 bits:");
    let armv7 = Arm::v7()?;
    agreement(armv7.cargo("checks", "run")?, "portable")?;
    known(armv7.cargo("checks", "run")?, "vectors", vector_sets)?;
    if !full {
        return Ok(());
    }

    println!("s390x, which is big-endian:");
    agreement(big_endian()?, "portable")?;
    known(big_endian()?, "vectors", vector_sets)?;
    known(big_endian()?, "frodo-vectors", "frodo")?;

    println!("x86-64:");
    for backend in X86_BACKENDS {
        let mut program = program_for(backend, "agreement")?;
        program
            .args(&sets)
            .args(is_native(backend).then_some("--long"));
        program.run()?;
    }

    println!("Cortex-M4:");
    for size in sizes {
        on_cortex_m4(size)?;
    }

    shell::require("cc", &["gcc", "libc6-dev"])?;
    let mut peers = shell::cargo("bench");
    peers.release("run").arg("--bin=agreement").run()
}

/// `cargo run` in `checks/`, for s390x under QEMU.
fn big_endian() -> Result<Command> {
    let mut cargo = S390X.cargo(&S390X.toolchain()?, "checks", "run")?;
    cargo.env("QEMU_LD_PREFIX", format!("/usr/{}", S390X.gnu));
    Ok(cargo)
}

/// Gives the firmware the inputs of the short transcript, and hashes its outputs.
fn on_cortex_m4(size: &str) -> Result<()> {
    let set = format!("mceliece{size}f");
    let mut host = program_for("portable", "agreement")?;
    let listing = host.args([&set, "--print"]).read()?;
    let fields: Result<Vec<_>, _> = listing.split_whitespace().map(hex::decode).collect();
    let fields = fields?;
    let steps: &[[Vec<u8>; 3]] = fields.as_chunks().0;

    let [seed, ..] = steps.first().context("the transcript is empty")?;
    let mut calls = vec![Operation::Keygen.with_seed(seed)];
    for [_, randomness, delivered] in steps {
        calls.push(Operation::Encap.with_seed(randomness));
        calls.push(Operation::Decap.with_ciphertext(&[], delivered));
    }
    let library = Library::tuned(&set)?;
    let outcomes = Harness::new(&library, &set)?.run(&calls, Detail::Count)?;

    let mut hash = Sha256::new_with_prefix(&outcomes[0].public);
    hash.update(&outcomes[0].secret);
    for [sent, received] in outcomes[1..].as_chunks().0 {
        for part in [&sent.ciphertext, &sent.shared, &received.shared] {
            hash.update(part);
        }
    }
    let frozen = vectors::json("agreement.json")?;
    let agrees = hex::encode(hash.finalize()) == frozen[size]["short"];
    ensure!(agrees, "{size} has another hash on the Cortex-M4");
    println!("{size}: the frozen hash");
    Ok(())
}
