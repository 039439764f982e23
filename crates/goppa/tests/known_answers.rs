//! Record 0 and the edge cases, on every back end that this CPU runs.

mod common;

use common::*;
use goppa::{
    Error, Item, Kem, ParameterSet, PublicKey, SecretKey,
    kat::{self, Generator},
};
use serde_json::Value;

/// Decapsulates each ciphertext singly, with a prepared key, and all as one batch.
fn assert_decapsulates(secret: &SecretKey, cases: &[(String, Vec<u8>, Vec<u8>)]) {
    let prepared = secret.prepare();
    let ciphertexts: Vec<_> = cases.iter().map(|case| &case.1).collect();
    let batch = prepared.decapsulate_batch(&ciphertexts).unwrap();
    assert_eq!(batch.len(), cases.len());
    for ((name, ciphertext, expected), batched) in cases.iter().zip(batch) {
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
        assert_eq!(batched.as_bytes(), expected, "batched {case}");
    }
}

fn check_record_0(kem: Kem, expected: &Value) {
    let mut random = Generator::new(&Generator::record_seeds().next().unwrap());
    let (public, secret) = kem.generate_with(&mut random).unwrap();
    assert_eq!(secret.backend(), kem.backend());
    assert_eq!(
        secret.as_bytes()[32..40],
        bytes(&expected["pivots"]),
        "{kem:?}"
    );
    assert_eq!(sha256(secret.as_bytes()), expected["sk_sha256"], "{kem:?}");
    assert_eq!(sha256(&public), expected["pk_sha256"], "{kem:?}");
    let (ciphertext, shared) = public.encapsulate_with(&mut random).unwrap();
    assert_eq!(hex::encode(&ciphertext), expected["ct"], "{kem:?}");
    assert_eq!(hex::encode(&shared), expected["ss"], "{kem:?}");

    let mut cases = Vec::new();
    for (name, value) in expected.as_object().unwrap() {
        let Some(change) = name.strip_prefix("ss") else {
            continue;
        };
        let mut changed = ciphertext.clone();
        match change {
            "" => {}
            "_flip_first" => changed[0] ^= 1,
            "_flip_last" => *changed.last_mut().unwrap() ^= 1,
            low => {
                changed.fill(0);
                for bit in 0..low.strip_prefix("_low").unwrap().parse().unwrap() {
                    changed[bit / 8] |= 1 << (bit % 8);
                }
            }
        }
        cases.push((name.clone(), changed, bytes(value)));
    }
    assert_eq!(cases.len(), 7);
    assert_decapsulates(&secret, &cases);

    if expected["ctpad_rc"] == "-1" {
        let (mut ciphertext, mut key) = (ciphertext, public.as_bytes().to_vec());
        ciphertext[193] ^= 0x80;
        key[676] ^= 0x80;
        assert_eq!(
            secret.decapsulate(&ciphertext),
            Err(Error::Padding(Item::Ciphertext))
        );
        assert_eq!(
            PublicKey::borrowed(kem, &key),
            Err(Error::Padding(Item::PublicKey))
        );
    }
}

#[test]
fn record_0_of_every_set() {
    let records = vectors("record0.json");
    assert_eq!(records.as_object().unwrap().len(), 20);
    for (name, expected) in records.as_object().unwrap() {
        for kem in on_each_backend(name.parse().unwrap()) {
            check_record_0(kem, expected);
        }
    }
}

#[test]
fn record_0_text_has_the_published_digest() {
    let (records, official) = (vectors("record0.json"), vectors("official.json"));
    for (name, record) in records.as_object().unwrap() {
        let set: ParameterSet = name.parse().unwrap();
        let digest = sha256(kat::records(set).next().unwrap().unwrap());
        assert_eq!(digest, record["nistkat"], "{set}");
        if !name.contains("pc") {
            assert_eq!(digest, official[name]["one_record_sha256"], "{set}");
        }
    }
}

#[test]
fn edge_cases() {
    let keys = vectors("edges.json");
    assert_eq!(keys.as_array().unwrap().len(), 9);
    for key in keys.as_array().unwrap() {
        let size = key["size"].as_str().unwrap();
        let confirmed: ParameterSet = format!("mceliece{size}pcf").parse().unwrap();
        let (mut cases, mut confirmed_cases) = (Vec::new(), Vec::new());
        for case in key["cases"].as_array().unwrap() {
            let (name, ciphertext) = (case["case"].to_string(), bytes(&case["ct"]));
            let with_tail = [ciphertext.clone(), bytes(&case["pc_tail"])].concat();
            cases.push((name.clone(), ciphertext, bytes(&case["ss"])));
            confirmed_cases.push((name, with_tail, bytes(&case["pc_ss"])));
        }
        for kem in on_each_backend(format!("mceliece{size}f").parse().unwrap()) {
            let (public, secret) = kem.generate_from_seed(&bytes(&key["seed"])).unwrap();
            assert_eq!(sha256(secret.as_bytes()), key["sk_sha256"], "{kem:?}");
            assert_eq!(sha256(&public), key["pk_sha256"], "{kem:?}");
            assert_decapsulates(&secret, &cases);

            let confirmed = confirmed.with_backend(kem.backend()).unwrap();
            assert_decapsulates(
                &SecretKey::from_bytes(confirmed, secret.as_bytes()).unwrap(),
                &confirmed_cases,
            );
        }
    }
}
