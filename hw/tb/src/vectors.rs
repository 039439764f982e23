//! The library's edge vectors, and the hash that shared secrets come from.

use serde_json::Value;
use shake::{ExtendableOutput, Shake256, Update};

use crate::code::Size;

/// `len` bytes of SHAKE256 of `parts`, one after another.
pub fn shake256(parts: &[&[u8]], len: usize) -> Vec<u8> {
    let mut hash = Shake256::default();
    parts.iter().for_each(|part| hash.update(part));
    let mut output = vec![0; len];
    hash.finalize_xof_into(&mut output);
    output
}

/// A key of the `f` set, and ciphertexts on which decoders go wrong.
pub struct EdgeKey {
    /// The seed of key generation.
    pub seed: Vec<u8>,
    /// The ciphertexts.
    pub cases: Vec<EdgeCase>,
}

/// One ciphertext, with and without `pc`.
pub struct EdgeCase {
    /// Where its errors lie.
    pub name: String,
    /// The ciphertext without `pc`.
    pub ciphertext: Vec<u8>,
    /// Its shared secret.
    pub shared: Vec<u8>,
    /// What follows the ciphertext under `pc`.
    pub confirmation: Vec<u8>,
    /// The shared secret then.
    pub confirmed_shared: Vec<u8>,
}

/// The keys of `edges.json` for one size.
pub fn edge_keys(size: Size) -> Vec<EdgeKey> {
    let text = include_str!("../../../crates/goppa/tests/vectors/edges.json");
    let bytes = |value: &Value| hex::decode(value.as_str().unwrap()).unwrap();
    let case = |case: &Value| EdgeCase {
        name: case["case"].as_str().unwrap().to_owned(),
        ciphertext: bytes(&case["ct"]),
        shared: bytes(&case["ss"]),
        confirmation: bytes(&case["pc_tail"]),
        confirmed_shared: bytes(&case["pc_ss"]),
    };
    let keys: Vec<EdgeKey> = serde_json::from_str::<Vec<Value>>(text)
        .unwrap()
        .iter()
        .filter(|key| key["size"].as_str() == Some(&size.number().to_string()))
        .map(|key| EdgeKey {
            seed: bytes(&key["seed"]),
            cases: key["cases"].as_array().unwrap().iter().map(case).collect(),
        })
        .collect();
    assert!(!keys.is_empty(), "no edge vectors for {size:?}");
    keys
}
