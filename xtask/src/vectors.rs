//! Reading the known answers in `crates/goppa/tests/vectors`.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::shell;

fn path(name: &str) -> PathBuf {
    shell::root().join("crates/goppa/tests/vectors").join(name)
}

pub fn file(name: &str) -> Result<Vec<u8>> {
    fs::read(path(name)).context(name.to_owned())
}

/// For each scheme, a folder with another library's `secret.der`, `ciphertext.bin` and `shared.bin`.
pub fn samples() -> [PathBuf; 2] {
    ["FrodoKEM-976-AES", "mceliece460896f"].map(|set| path(&format!("bouncycastle-1.86-{set}")))
}

pub fn json(name: &str) -> Result<Value> {
    Ok(serde_json::from_slice(&file(name)?)?)
}

/// A field in hex.
pub fn bytes(text: &Value) -> Result<Vec<u8>> {
    Ok(hex::decode(text.as_str().context("a field is missing")?)?)
}

pub fn list(items: &Value) -> Result<&Vec<Value>> {
    items.as_array().context("a list is missing")
}

/// Requires the keys whose hashes `vector` has.
pub fn expect_keys(public: &[u8], secret: &[u8], vector: &Value) -> Result<()> {
    for (key, field) in [(public, "pk_sha256"), (secret, "sk_sha256")] {
        let is_same = Sha256::digest(key)[..] == bytes(&vector[field])?;
        ensure!(is_same, "{field} differs");
    }
    Ok(())
}
