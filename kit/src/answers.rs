//! Holding Classic McEliece's decapsulation to known answers.

use goppa::{Kem, ParameterSet, SecretKey};
use serde_json::Value;

use crate::common::{bytes, sha256};

/// Decapsulates each ciphertext singly, with a prepared key, and in a batch that repeats them all until
/// it has whole groups.
pub fn assert_decapsulates(secret: &SecretKey, cases: &[(String, Vec<u8>, Vec<u8>)]) {
    let (prepared, len) = (secret.prepare(), cases.len().next_multiple_of(64));
    let ciphertexts = Vec::from_iter(cases.iter().map(|case| &case.1).cycle().take(len));
    let batch = prepared.decapsulate_batch(&ciphertexts).unwrap();
    assert_eq!(batch.len(), len);
    for (index, (name, ciphertext, expected)) in cases.iter().enumerate() {
        let case = format!("{} on {}: {name}", secret.set(), secret.backend());
        assert_eq!(
            secret.decapsulate(ciphertext).unwrap().as_bytes(),
            expected,
            "{case}"
        );
        assert_eq!(
            prepared.decapsulate(ciphertext).unwrap().as_bytes(),
            expected,
            "prepared {case}"
        );
        for batched in batch.iter().skip(index).step_by(cases.len()) {
            assert_eq!(batched.as_bytes(), expected, "batched {case}");
        }
    }
}

/// Generates one `key` of `edges.json` with `kem`, and decapsulates its cases with the confirmation
/// and without. Returns how many it has.
pub fn check_edges(kem: Kem, key: &Value) -> usize {
    let (public, secret) = kem.generate_from_seed(&bytes(&key["seed"])).unwrap();
    assert_eq!(sha256(secret.as_bytes()), key["sk_sha256"], "{kem:?}");
    assert_eq!(sha256(&public), key["pk_sha256"], "{kem:?}");

    let (mut plain, mut confirmed) = (Vec::new(), Vec::new());
    for case in key["cases"].as_array().unwrap() {
        let (name, ciphertext) = (case["case"].to_string(), bytes(&case["ct"]));
        let with_tail = [ciphertext.clone(), bytes(&case["pc_tail"])].concat();
        plain.push((name.clone(), ciphertext, bytes(&case["ss"])));
        confirmed.push((name, with_tail, bytes(&case["pc_ss"])));
    }
    let size = key["size"].as_str().unwrap();
    for (suffix, cases) in [("f", &plain), ("pcf", &confirmed)] {
        let set: ParameterSet = format!("mceliece{size}{suffix}").parse().unwrap();
        let kem = set.with_backend(kem.backend()).unwrap();
        let secret = SecretKey::from_bytes(kem, secret.as_bytes()).unwrap();
        assert_decapsulates(&secret, cases);
    }
    plain.len()
}
