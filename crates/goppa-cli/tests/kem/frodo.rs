//! Each command on FrodoKEM, held to the published record 0.

use crate::common::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const SET: &str = "--set FrodoKEM-640-AES";
const SEED: &[u8] = include_bytes!("../../../goppa/tests/vectors/frodo-record0/seed.bin");
const CIPHERTEXT: &[u8] =
    include_bytes!("../../../goppa/tests/vectors/frodo-record0/ciphertext.bin");

fn json_of(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn record_0(set: &str) -> Value {
    json_of(include_str!("../../../goppa/tests/vectors/frodo.json"))["sets"][set]["cases"][0].take()
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn with_keys() -> Folder {
    let folder = Folder::new();
    folder.write("seed", &SEED[..64]);
    folder.ok(&format!(
        "keygen {SET} --seed-file seed --public pk --secret sk --format raw"
    ));
    folder
}

#[test]
fn every_listed_set_gives_the_known_keys_and_exchanges() {
    let listing = json_of(&Folder::new().ok("sets --json"));
    let sets = &listing.as_array().unwrap()[20..];
    assert_eq!(sets.len(), 12);
    for set in sets {
        let (folder, name) = (Folder::new(), set["name"].as_str().unwrap());
        folder.write(
            "seed",
            &SEED[..set["seed_bytes"].as_u64().unwrap() as usize],
        );
        for line in [
            "keygen --seed-file seed --public pk --secret sk --format raw",
            "pubkey --secret sk --public rebuilt --format raw",
            "encap --public pk --ciphertext ct --shared sent",
            "decap --secret sk --ciphertext ct --shared received",
        ] {
            folder.ok(&format!("{line} --set {}", name.to_lowercase()));
        }
        let known = record_0(name);
        assert_eq!(sha256(folder.read("pk")), known["pk_sha256"]);
        assert_eq!(sha256(folder.read("rebuilt")), known["pk_sha256"]);
        assert_eq!(sha256(folder.read("sk")), known["sk_sha256"]);
        assert_eq!(folder.read("sent"), folder.read("received"));
        assert_eq!(folder.read("sent").len(), set["shared_secret_bytes"]);
    }
}

#[test]
fn keys_name_their_set_by_default() {
    let folder = Folder::new();
    folder.ok("keygen --set FrodoKEM-976-AES --public pk --secret sk");
    folder.ok("encap --public pk --ciphertext ct --shared sent");
    folder.ok("decap --secret sk --ciphertext ct --shared received");
    assert_eq!(folder.read("sent"), folder.read("received"));
    folder.fails(
        "encap --set FrodoKEM-976-SHAKE --public pk --ciphertext a --shared b",
        1,
        &["the key is for FrodoKEM-976-AES"],
    );
}

#[test]
fn decap_and_kat_give_record_0() {
    let (folder, known) = (with_keys(), record_0("FrodoKEM-640-AES"));
    folder.write("ct", CIPHERTEXT);
    folder.ok(&format!(
        "decap {SET} --secret sk --ciphertext ct --shared ss"
    ));
    assert_eq!(hex::encode(folder.read("ss")), known["ss"]);

    assert_eq!(sha256(CIPHERTEXT), known["ct_sha256"]);
    let lines = ["pk", "sk", "ct", "ss"]
        .map(|name| format!("{name} = {}\n", hex::encode_upper(folder.read(name))));
    assert!(folder.ok(&format!("kat {SET}")).ends_with(&lines.concat()));
}

#[test]
fn inspect_and_convert_do_not_ask_for_a_seed() {
    let folder = with_keys();
    let fingerprint = format!("sha256:{}", sha256(folder.read("pk")));
    for (file, kind, len) in [("pk", "public", 9616), ("sk", "secret", 19888)] {
        let mut key = json!({
            "kind": kind, "set": "FrodoKEM-640-AES", "format": "raw", "form": "specification",
            "raw_bytes": len, "fingerprint": fingerprint,
        });
        if kind == "secret" {
            key["lacks_seed"] = false.into();
            key["encrypted"] = false.into();
        } else {
            key["unverified_certificate"] = false.into();
        }
        let report = folder.ok(&format!("inspect {SET} {file} --json"));
        assert_eq!(json_of(&report), json!({ "keys": [key] }));
        assert!(!folder.ok(&format!("inspect {SET} {file}")).contains("seed"));
        folder.ok(&format!(
            "convert {SET} {file} --to raw --output copy --force"
        ));
        assert!(folder.read("copy") == folder.read(file));
    }
}

#[test]
fn demo_and_bench_speak_of_frodo_alone() {
    let folder = Folder::new();
    let demo = folder.ok(&format!("demo {SET}"));
    assert!(demo.starts_with("FrodoKEM-640-AES on") && demo.contains("shared secret 16 bytes"));
    assert!(!demo.to_lowercase().contains("mceliece"));
    let report = json_of(&folder.ok(&format!("bench {SET} --json")));
    assert_eq!(report["set"], "FrodoKEM-640-AES");
    assert!(report["microseconds"]["decap_batch"].is_f64());
}

#[test]
fn mistakes_are_named() {
    let folder = with_keys();
    folder.write("short", &SEED[..32]);
    folder.write("unsalted", &CIPHERTEXT[..9720]);
    let mut damaged = folder.read("sk");
    damaged[100] ^= 1;
    folder.write("damaged", damaged);
    folder.write("ct", CIPHERTEXT);
    folder.write("hex", hex::encode(&SEED[..32]));
    folder.write("constant", [0; 64]);
    for (line, phrase) in [
        (
            "keygen --public a --secret b --seed-file hex",
            "a seed is raw bytes",
        ),
        (
            "keygen --public a --secret b --seed-file constant",
            "one byte repeated",
        ),
        (
            "decap --secret damaged --ciphertext ct --shared a",
            "key is damaged",
        ),
        (
            "keygen --public a --secret b --seed-file short",
            "64 bytes, not 32",
        ),
        (
            "decap --secret sk --ciphertext unsalted --shared a",
            "eFrodoKEM-640-AES",
        ),
        (
            "encap --public sk --ciphertext a --shared b",
            "this is a secret key",
        ),
        ("expand --secret sk --output a", "hardware core"),
        ("pubkey --secret damaged --public a", "is damaged"),
    ] {
        folder.fails(&format!("{line} {SET}"), 1, &[phrase]);
    }
    folder.fails(
        "decap --set FrodoKEM-640-SHAKE --secret sk --ciphertext ct --shared a",
        1,
        &["is for FrodoKEM-640-AES", "--set"],
    );
    folder.fails("inspect pk", 1, &["--set", "FrodoKEM-640-SHAKE"]);
}
