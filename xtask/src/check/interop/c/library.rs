//! `goppa.h`, through the programs in `checks/c/`.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::prefix::{Linking, Prefix};
use crate::shell::{self, Run};

pub fn check(prefix: &Prefix, full: bool) -> Result<()> {
    prefix.install("c")?;
    for file in ["bin", "include/mceliece.h", "lib/libmceliece.so.1"] {
        ensure!(!prefix.path(file).exists(), "{file} came unasked");
    }
    let count = prefix.check_exports("goppa")?;
    println!("libgoppa exports the {count} functions of goppa.h, and nothing else");
    let build = |name, linking| prefix.test(name, &["goppa"], linking);

    println!("Every call on a 128 KiB stack, linked statically");
    prefix.command(build("calls", Linking::Static)?).run()?;
    known_answers(prefix)?;
    for (name, shows) in [
        ("errors", "Bad input gets its status"),
        ("shortage", "So does a lack of memory or randomness"),
        (
            "concurrency",
            "Threads share keys; after fork both sides finish and differ",
        ),
    ] {
        prefix.command(build(name, Linking::Shared)?).run()?;
        println!("{shows}");
    }

    println!("No leak or stray access under Memcheck");
    shell::require("valgrind", &["valgrind"])?;
    let memcheck = |name| -> Result<_> {
        let mut valgrind = prefix.command("valgrind");
        valgrind.args(["--quiet", "--error-exitcode=1", "--leak-check=full"]);
        valgrind.arg(build(name, Linking::Shared)?);
        Ok(valgrind)
    };
    memcheck("calls")?.arg("mceliece348864f").run()?;
    if full {
        memcheck("errors")?.run()?;
    }
    Ok(())
}

/// Each edge vector's keys and first secret, on the default and the portable back end.
fn known_answers(prefix: &Prefix) -> Result<()> {
    let program = prefix.test("answers", &["goppa"], Linking::Shared)?;
    let vectors = fs::read(shell::root().join("crates/goppa/tests/vectors/edges.json"))?;
    let vectors: Vec<Value> = serde_json::from_slice(&vectors)?;
    ensure!(!vectors.is_empty(), "edges.json is empty");
    let bytes = |value: &Value| -> Result<Vec<u8>> {
        Ok(hex::decode(
            value.as_str().context("edges.json lacks a field")?,
        )?)
    };
    let digest = |name| fs::read(prefix.work(name)).map(|file| Sha256::digest(file).to_vec());
    for vector in &vectors {
        let set = format!("mceliece{}f", vector["size"].as_str().unwrap_or_default());
        let case = &vector["cases"][0];
        fs::write(prefix.work("seed"), bytes(&vector["seed"])?)?;
        fs::write(prefix.work("ciphertext"), bytes(&case["ct"])?)?;
        for backend in [None, Some("portable")] {
            prefix.command(&program).arg(&set).args(backend).run()?;
            let is_right = digest("public")? == bytes(&vector["pk_sha256"])?
                && digest("secret")? == bytes(&vector["sk_sha256"])?
                && fs::read(prefix.work("shared"))? == bytes(&case["ss"])?;
            ensure!(
                is_right,
                "{set} on back end {backend:?} gave a wrong answer"
            );
        }
    }
    println!("{} seeds give their known keys and secrets", vectors.len());
    Ok(())
}
