//! The host's keys and encapsulations, from `checks/src/bin/answers.rs`.

use std::fs;

use anyhow::Result;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::command::Words;
use crate::shell::{self, Run};
use crate::vectors::{self, bytes};

pub struct Answers {
    /// Record 0's key, then two others that share a pattern of retries.
    pub keys: Vec<Key>,
    /// To the first key, with the randomness of records 0 to 20.
    pub encapsulations: Vec<Encapsulation>,
}

pub struct Key {
    pub seed: Vec<u8>,
    pub public: Vec<u8>,
    pub secret: Vec<u8>,
}

pub struct Encapsulation {
    /// The random bytes of each sampling attempt. All but the last fail.
    pub attempts: Vec<Vec<u8>>,
    pub ciphertext: Vec<u8>,
    pub shared: Vec<u8>,
}

impl Answers {
    pub fn for_set(set: &str) -> Result<Self> {
        let json: Value = serde_json::from_str(&text(set)?)?;
        let key = |key: &Value| {
            Ok(Key {
                seed: bytes(&key["seed"])?,
                public: bytes(&key["public"])?,
                secret: bytes(&key["secret"])?,
            })
        };
        let encapsulation = |each: &Value| {
            Ok(Encapsulation {
                attempts: list(&each["attempts"], bytes)?,
                ciphertext: bytes(&each["ciphertext"])?,
                shared: bytes(&each["shared"])?,
            })
        };
        Ok(Self {
            keys: list(&json["keys"], key)?,
            encapsulations: list(&json["encapsulations"], encapsulation)?,
        })
    }
}

/// The specification fixes the answers, so they are kept until the questions change. That spares a
/// build for the host after each change to a kernel.
fn text(set: &str) -> Result<String> {
    let mut questions = Sha256::new();
    for source in ["checks/src/bin/answers.rs", "checks/src/retries.rs"] {
        questions.update(fs::read(shell::root().join(source))?);
    }
    let folder = shell::target("firmware").join("answers");
    let version = hex::encode(&questions.finalize()[..8]);
    let path = folder.join(format!("{set}-{version}.json"));
    if let Ok(text) = fs::read_to_string(&path) {
        return Ok(text);
    }
    let mut cargo = shell::cargo("checks");
    let text = cargo.release("run").args(["--bin=answers", set]).read()?;
    fs::create_dir_all(&folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&file, &text)?;
    file.persist(path)?;
    Ok(text)
}

fn list<T>(items: &Value, read: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    vectors::list(items)?.iter().map(read).collect()
}
