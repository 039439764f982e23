//! Known keys and secrets through `goppa.h`, on the default and the portable back end.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::prefix::{Linking, Prefix};
use crate::shell::{self, Run};

struct Answer<'a> {
    set: String,
    seed: Vec<u8>,
    ciphertext: Vec<u8>,
    /// Has `pk_sha256` and `sk_sha256`.
    keys: &'a Value,
    shared: &'a Value,
}

pub fn check(prefix: &Prefix) -> Result<()> {
    let program = prefix.test("answers", &["goppa"], Linking::Shared)?;
    let edges: Vec<Value> = serde_json::from_slice(&vector_file("edges.json")?)?;
    ensure!(!edges.is_empty(), "edges.json is empty");
    let frodo: Value = serde_json::from_slice(&vector_file("frodo.json")?)?;
    let mut answers = edges.iter().map(edge).collect::<Result<Vec<_>>>()?;
    answers.extend(frodo_record_0(&frodo)?);

    let digest = |name| fs::read(prefix.work(name)).map(|file| Sha256::digest(file).to_vec());
    for answer @ Answer { set, keys, .. } in &answers {
        fs::write(prefix.work("seed"), &answer.seed)?;
        fs::write(prefix.work("ciphertext"), &answer.ciphertext)?;
        for backend in [None, Some("portable")] {
            prefix.command(&program).arg(set).args(backend).run()?;
            let is_right = digest("public")? == bytes(&keys["pk_sha256"])?
                && digest("secret")? == bytes(&keys["sk_sha256"])?
                && fs::read(prefix.work("shared"))? == bytes(answer.shared)?;
            ensure!(
                is_right,
                "{set} on back end {backend:?} gave a wrong answer"
            );
        }
    }
    println!(
        "{} known answers, from seed to shared secret",
        answers.len()
    );
    Ok(())
}

/// An edge vector's keys and first secret.
fn edge(vector: &Value) -> Result<Answer<'_>> {
    Ok(Answer {
        set: format!("mceliece{}f", vector["size"].as_str().unwrap_or_default()),
        seed: bytes(&vector["seed"])?,
        ciphertext: bytes(&vector["cases"][0]["ct"])?,
        keys: vector,
        shared: &vector["cases"][0]["ss"],
    })
}

/// With its ciphertext intact, and damaged.
fn frodo_record_0(vectors: &Value) -> Result<[Answer<'_>; 2]> {
    const SET: &str = "FrodoKEM-640-AES";
    const SEED_LEN: usize = 64;
    let mut seed = vector_file("frodo-record0/seed.bin")?;
    seed.truncate(SEED_LEN);
    let intact = vector_file("frodo-record0/ciphertext.bin")?;
    let mut damaged = intact.clone();
    damaged[0] ^= 1;
    let known = &vectors["sets"][SET];
    let record = &known["cases"][0];
    let cases = [
        (intact, &record["ss"]),
        (damaged, &known["count0_ss_reject"]),
    ];
    Ok(cases.map(|(ciphertext, shared)| Answer {
        set: SET.into(),
        seed: seed.clone(),
        ciphertext,
        keys: record,
        shared,
    }))
}

fn vector_file(name: &str) -> Result<Vec<u8>> {
    let path = shell::root().join("crates/goppa/tests/vectors").join(name);
    fs::read(path).context(name.to_owned())
}

fn bytes(value: &Value) -> Result<Vec<u8>> {
    let text = value.as_str().context("a vector lacks a field")?;
    Ok(hex::decode(text)?)
}
