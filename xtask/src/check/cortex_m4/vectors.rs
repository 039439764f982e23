//! The NIST library reproduces record 0 and the edge vectors.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Subject;
use crate::firmware::harness::Operation::{Decap, Encap, Keygen};
use crate::firmware::harness::{Call, Harness, Outcome};
use crate::qemu::Detail;
use crate::vectors::{bytes, expect_keys, json, list};

pub fn check(harness: &Harness, subject: &Subject) -> Result<()> {
    record_0(harness, subject, &json("record0.json")?[subject.name]).context("record 0")?;
    println!("  record 0 and its damaged ciphertexts");

    if subject.generates_keys && subject.name.ends_with('f') {
        let mut cases = 0;
        for key in list(&json("edges.json")?)? {
            let size = key["size"].as_str().context("a key has no size")?;
            if subject.name.contains(size) {
                cases += edges(harness, key, subject.name.contains("pc"))?;
            }
        }
        ensure!(cases > 0, "there are no edge vectors");
        println!("  {cases} edge cases");
    }
    Ok(())
}

pub fn once(harness: &Harness, call: Call) -> Result<Outcome> {
    Ok(harness.run(&[call], Detail::Count)?.remove(0))
}

/// A name, a ciphertext and its shared secret.
type Case = (String, Vec<u8>, Vec<u8>);

fn decapsulate(harness: &Harness, secret: &[u8], cases: &[Case]) -> Result<()> {
    let calls: Vec<Call> = cases
        .iter()
        .map(|(_, ciphertext, _)| Decap.with_ciphertext(secret, ciphertext))
        .collect();
    for (outcome, (name, _, shared)) in harness.run(&calls, Detail::Count)?.iter().zip(cases) {
        outcome.expect_shared(shared).context(name.clone())?;
    }
    Ok(())
}

fn record_0(harness: &Harness, subject: &Subject, record: &Value) -> Result<()> {
    let key = &subject.answers.keys[0];
    let attempts = &subject.answers.encapsulations[0].attempts;
    expect_keys(&key.public, &key.secret, record)?;
    if subject.generates_keys {
        once(harness, Keygen.with_seed(&key.seed))?.expect_key(key)?;
    }

    let ciphertext = bytes(&record["ct"])?;
    let sent = once(harness, Encap.with_attempts(&key.public, attempts))?;
    ensure!(sent.ciphertext == ciphertext, "the ciphertext differs");
    sent.expect_shared(&bytes(&record["ss"])?)?;

    let mut cases = Vec::new();
    for (field, shared) in record.as_object().context("there is no record")? {
        let mut changed = ciphertext.clone();
        match (field.as_str(), field.strip_prefix("ss_low")) {
            ("ss", _) => {}
            ("ss_flip_first", _) => changed[0] ^= 1,
            ("ss_flip_last", _) => changed[ciphertext.len() - 1] ^= 1,
            (_, Some(weight)) => {
                changed.fill(0);
                (0..weight.parse()?).for_each(|bit: usize| changed[bit / 8] |= 1 << (bit % 8));
            }
            _ => continue,
        }
        cases.push((field.clone(), changed, bytes(shared)?));
    }
    decapsulate(harness, &key.secret, &cases)
}

fn edges(harness: &Harness, key: &Value, confirming: bool) -> Result<usize> {
    let made = once(harness, Keygen.with_seed(&bytes(&key["seed"])?))?;
    expect_keys(&made.public, &made.secret, key).context("an edge key")?;
    let mut cases = Vec::new();
    for case in list(&key["cases"])? {
        let mut ciphertext = bytes(&case["ct"])?;
        if confirming {
            ciphertext.extend(bytes(&case["pc_tail"])?);
        }
        let shared = bytes(&case[if confirming { "pc_ss" } else { "ss" }])?;
        cases.push((case["case"].to_string(), ciphertext, shared));
    }
    decapsulate(harness, &made.secret, &cases)?;
    Ok(cases.len())
}
