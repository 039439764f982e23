//! One hash over many keys and ciphertexts is the same on every back end, word size and byte order,
//! and the peers agree. `crates/goppa/tests/agreement` defines it, and covers this CPU.

use std::{fs, process::Command};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{X86_BACKENDS, has_avx512, program_for};
use crate::{
    arm::Arm,
    cortex_m4::{
        CortexM4,
        harness::{Harness, Operation},
    },
    cross::Toolchain,
    qemu::Detail,
    sets::{self, SIZES},
    shell::{self, Run},
};

pub fn check(full: bool) -> Result<()> {
    let sizes = if full { &SIZES[..] } else { &SIZES[..1] };
    let sets = |suffix| sets::names(sizes, &[suffix]);
    let run = |mut cargo: Command, program: &str, backend: &str, sets: &[String]| {
        cargo.args(["--features=probe", "--bin", program, "--", backend]);
        cargo.args(sets).run()
    };
    let vector_sets = if full {
        vec!["mceliece".to_owned()]
    } else {
        sets("pcf")
    };

    println!("AArch64:");
    let aarch64 = Arm::v8()?;
    for backend in ["neon", "portable"] {
        run(
            aarch64.cargo("checks", "run")?,
            "agreement",
            backend,
            &sets("f"),
        )?;
    }
    println!("ARMv7, which has 32 bits:");
    let armv7 = Arm::v7()?;
    run(
        armv7.cargo("checks", "run")?,
        "agreement",
        "portable",
        &sets("f"),
    )?;
    run(
        armv7.cargo("checks", "run")?,
        "vectors",
        "portable",
        &vector_sets,
    )?;
    if !full {
        return Ok(());
    }

    println!("s390x, which is big-endian:");
    run(big_endian()?, "agreement", "portable", &sets("f"))?;
    run(big_endian()?, "vectors", "portable", &vector_sets)?;
    run(
        big_endian()?,
        "frodo-vectors",
        "portable",
        &["frodo".into()],
    )?;

    println!("x86-64:");
    for backend in X86_BACKENDS {
        let is_native = backend != "avx512" || has_avx512();
        let mut program = program_for(backend, "agreement")?;
        program.args(sets("f")).args(is_native.then_some("--long"));
        program.run()?;
    }

    println!("Cortex-M4:");
    let board = CortexM4::new()?;
    for size in sizes {
        on_cortex_m4(&board, size)?;
    }

    shell::require("cc", &["gcc", "libc6-dev"])?;
    let peers = ["run", "--quiet", "--release", "--locked", "--bin=agreement"];
    shell::cargo("bench").args(peers).run()
}

/// `cargo run` in `checks/`, for s390x under QEMU.
fn big_endian() -> Result<Command> {
    const LINKER: &str = "s390x-linux-gnu-gcc";
    shell::require("qemu-s390x", &["qemu-user"])?;
    shell::require(LINKER, &["gcc-s390x-linux-gnu"])?;
    shell::require(
        "/usr/s390x-linux-gnu/lib/libc.a",
        &["libc6-dev-s390x-cross"],
    )?;
    let mut cargo = Toolchain::for_target("s390x-unknown-linux-gnu")?.cargo("checks")?;
    cargo
        .args(["run", "--quiet", "--release", "--locked"])
        .env("CARGO_TARGET_S390X_UNKNOWN_LINUX_GNU_LINKER", LINKER)
        .env("CARGO_TARGET_S390X_UNKNOWN_LINUX_GNU_RUNNER", "qemu-s390x")
        .env("QEMU_LD_PREFIX", "/usr/s390x-linux-gnu");
    Ok(cargo)
}

/// Gives the firmware the inputs of the short transcript, and hashes its outputs.
fn on_cortex_m4(board: &CortexM4, size: &str) -> Result<()> {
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
    let library = board.nist(&set)?;
    let outcomes = Harness::new(&library, &library)?.run(&calls, Detail::Count)?;

    let mut hash = Sha256::new_with_prefix(&outcomes[0].public);
    hash.update(&outcomes[0].secret);
    for [sent, received] in outcomes[1..].as_chunks().0 {
        for part in [&sent.ciphertext, &sent.shared, &received.shared] {
            hash.update(part);
        }
    }
    let frozen = fs::read(shell::root().join("crates/goppa/tests/vectors/agreement.json"))?;
    let frozen: Value = serde_json::from_slice(&frozen)?;
    let agrees = hex::encode(hash.finalize()) == frozen[size]["short"];
    ensure!(agrees, "{size} has another hash on the Cortex-M4");
    println!("{size}: the frozen hash");
    Ok(())
}
