//! Holds one back end to record 0 and the edge vectors, and its other calls to another back end's bytes.
//!
//! `cargo test` does as much for the back ends that the CPU runs. This program takes one back end and
//! chosen sets, because an emulator has no time for more.

use goppa::{Backend, Kem, SecretKey, kat};
use goppa_checks::{
    kems,
    scene::{Call, Scene, batch_len},
};
use serde_json::Value;
use sha2::{Digest, Sha256};

const RECORDS: &str = include_str!("../../../crates/goppa/tests/vectors/record0.json");
const EDGES: &str = include_str!("../../../crates/goppa/tests/vectors/edges.json");

/// The quickest back end to compare with.
const PEER: Backend = if cfg!(target_arch = "x86_64") {
    Backend::Avx2
} else {
    Backend::Portable
};

fn main() {
    let records: Value = serde_json::from_str(RECORDS).unwrap();
    let edges: Vec<Value> = serde_json::from_str(EDGES).unwrap();
    for kem in kems() {
        let name = kem.set().name();
        let record = kat::records(kem).next().unwrap().unwrap();
        assert_eq!(
            Sha256::digest(record)[..],
            bytes(&records[name]["nistkat"]),
            "{name}: record 0"
        );
        println!("{name} on {}: record 0", kem.backend());

        // One key of a `pcf` set serves the cases with and without the confirmation.
        if let Some(size) = name
            .strip_prefix("mceliece")
            .and_then(|name| name.strip_suffix("pcf"))
        {
            let cases: usize = edges
                .iter()
                .filter(|key| key["size"] == size)
                .map(|key| edge_cases(kem, key))
                .sum();
            assert!(cases > 0, "no edge vectors for {size}");
            same_calls_as(PEER, kem);
            println!(
                "{name} on {}: {cases} edge cases, and every call as on {PEER}",
                kem.backend()
            );
        }
    }
}

fn edge_cases(kem: Kem, key: &Value) -> usize {
    let (public, confirming) = kem.generate_from_seed(&bytes(&key["seed"])).unwrap();
    assert_eq!(
        Sha256::digest(public.as_bytes())[..],
        bytes(&key["pk_sha256"])
    );
    assert_eq!(
        Sha256::digest(confirming.as_bytes())[..],
        bytes(&key["sk_sha256"])
    );
    let plain_set: goppa::ParameterSet = kem.set().name().replace("pc", "").parse().unwrap();
    let plain = SecretKey::from_bytes(
        plain_set.with_backend(kem.backend()).unwrap(),
        confirming.as_bytes(),
    )
    .unwrap();

    let cases = key["cases"].as_array().unwrap();
    for (secret, fields, answer) in [
        (plain, &["ct"][..], "ss"),
        (confirming, &["ct", "pc_tail"], "pc_ss"),
    ] {
        let ciphertext = |case: &Value| -> Vec<u8> {
            fields
                .iter()
                .flat_map(|&field| bytes(&case[field]))
                .collect()
        };
        let ciphertexts: Vec<Vec<u8>> = cases.iter().map(ciphertext).collect();
        let batch = secret.prepare().decapsulate_batch(&ciphertexts).unwrap();
        for (index, case) in cases.iter().enumerate() {
            let single = secret.decapsulate(&ciphertexts[index]).unwrap();
            assert_eq!(
                single.as_bytes(),
                bytes(&case[answer]),
                "{}: {}",
                secret.set(),
                case["case"]
            );
            assert_eq!(
                batch[index],
                single,
                "{}: {} in a batch",
                secret.set(),
                case["case"]
            );
        }
    }
    cases.len()
}

fn same_calls_as(peer: Backend, kem: Kem) {
    let expected = Scene::new(
        kem.set().with_backend(peer).unwrap(),
        0,
        batch_len(kem.set()),
    );
    let (mut scene, mut workspace) = (expected.clone(), expected.workspace());
    // The vectors have tried key generation.
    for call in Call::all(kem.set()).filter(|&call| call != Call::Generate) {
        scene.play(call, kem.backend(), &mut workspace, &mut |call| call());
        assert!(
            scene == expected,
            "{}: {call:?} gave other bytes",
            kem.set()
        );
    }
}

fn bytes(text: &Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}
