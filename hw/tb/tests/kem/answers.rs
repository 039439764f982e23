//! Known answers, and exchanges between the core and the library.

use goppa::{Random, SecretKey, kat::Generator};
use goppa_hardware::{
    code::{Code, SIZES, Size},
    kem::{
        Core,
        design::{Built, Design},
        inputs::{Exchange, KeyPair},
        status,
    },
    vectors::edge_keys,
};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::FAST;

fn record(size: Size, suffix: &str) -> Value {
    let text = include_str!("../../../../crates/goppa/tests/vectors/record0.json");
    serde_json::from_str::<Value>(text).unwrap()[size.set(suffix).name()].take()
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Record 0's key seed, and its generator after that request.
fn record_seed() -> ([u8; 32], Generator) {
    let mut random = Generator::new(&Generator::record_seeds().next().unwrap());
    let mut seed = [0; 32];
    random.fill(&mut seed).unwrap();
    (seed, random)
}

/// With record 0's key in the core and in `secret`: the record's exchange and its rejections, with
/// and without `pc`, and each side's ciphertexts on the other.
fn exchange(core: &mut Core, public: &[u8], secret: &SecretKey, f: &str) {
    let size = core.size;
    for (pc, confirm) in [("", false), ("pc", true)] {
        let suffix = format!("{pc}{f}");
        let record = record(size, &suffix);
        let secret = SecretKey::from_bytes(size.set(&suffix), secret.as_bytes()).unwrap();

        let software = Exchange::new(size, public, confirm, &mut record_seed().1);
        let [ciphertext, shared] = core.encapsulate(public, &software.entropy, confirm);
        assert_eq!(core.retries(), software.retries);
        assert_eq!(hex::encode(&ciphertext), record["ct"], "{suffix}");
        assert_eq!(hex::encode(&shared), record["ss"], "{suffix}");
        assert_eq!(secret.decapsulate(&ciphertext).unwrap().as_bytes(), shared);

        for (field, place, flip) in [
            ("ss", 0, 0),
            ("ss_flip_first", 0, 1),
            ("ss_flip_last", ciphertext.len() - 1, 1),
        ] {
            let mut changed = ciphertext.clone();
            changed[place] ^= flip;
            let shared = core.decapsulate(&changed, confirm);
            assert_eq!(hex::encode(shared), record[field], "{suffix}: {field}");
        }

        let fresh = Exchange::new(size, public, confirm, &mut Generator::new(&[7; 48]));
        assert_eq!(core.decapsulate(&fresh.ciphertext, confirm), fresh.shared);
    }
}

/// Record 0 of the size's four sets, with keys that the core makes.
pub fn record_0(built: &Built) {
    let mut core = Core::new(built, Some(1));
    let (size, (seed, _)) = (core.size, record_seed());
    for f in ["f", ""] {
        let pair = KeyPair::new(size, f, &seed);
        core.generate(&pair);
        assert_eq!(core.status(), status::HAS_KEY | status::HAS_SEED);
        assert_eq!(sha256(&pair.public), record(size, f)["pk_sha256"]);
        assert_eq!(sha256(&core.export_key()), record(size, f)["sk_sha256"]);
        exchange(&mut core, &pair.public, &pair.secret, f);
        assert_eq!(core.export_seed(), pair.last_seed());
    }
}

pub fn edge_vectors(built: &Built) {
    let mut core = Core::new(built, Some(2));
    for key in edge_keys(core.size) {
        let (_, secret) = core.size.set("f").generate_from_seed(&key.seed).unwrap();
        core.load(&secret);
        for case in key.cases {
            let name = &case.name;
            let shared = core.decapsulate(&case.ciphertext, false);
            assert_eq!(shared, case.shared, "{name}");
            let shared = core.decapsulate(&[case.ciphertext, case.confirmation].concat(), true);
            assert_eq!(shared, case.confirmed_shared, "{name}, with pc");
        }
    }
}

fn generates(built: &Built, expected: &KeyPair) {
    let mut core = Core::new(built, Some(3));
    core.generate(expected);
    let is_right = core.export_key() == expected.secret.as_bytes();
    assert!(is_right, "{:?}", built.design);
}

/// Key generation by the two systemizers that `design` does not use: with a failed attempt, and
/// with pivots to move.
pub fn other_systemizers(design: &Design) {
    let retried = KeyPair::retrying(design.size(), 1, 0);
    let [_, moved] = KeyPair::unmoved_and_moved(design.size());
    for systemizer in (1..=3).filter(|&other| other != design.get("Systemizer")) {
        let built = design.clone().generator(systemizer).build();
        generates(&built, &retried);
        generates(&built, &moved);
    }
}

#[test]
fn record_0_in_every_direction() {
    record_0(&FAST);
}

#[test]
fn the_edge_vectors() {
    edge_vectors(&FAST);
}

#[test]
#[ignore = "slow"]
fn the_other_systemizers() {
    other_systemizers(&FAST.design);
}

#[test]
#[ignore = "slow"]
fn a_seed_with_two_equal_ordering_words() {
    let size = FAST.design.size();
    for f in ["", "f"] {
        generates(&FAST, &KeyPair::new(size, f, &edge_keys(size)[0].seed));
    }
}

#[test]
fn the_library_expands_a_key_as_the_specification_reads_it() {
    for size in SIZES {
        let (_, secret) = size
            .set("f")
            .generate_from_seed(&goppa_hardware::key_seed(1))
            .unwrap();
        let Code { goppa, support, .. } = Code::of(size, &secret);
        let elements = support.iter().chain(&goppa[..size.t]);
        let mut expected: Vec<u8> = elements.flat_map(|it| it.to_le_bytes()).collect();
        expected.extend(secret.as_bytes().rchunks(size.n / 8).next().unwrap());
        for &backend in goppa::Backend::ALL.iter().filter(|it| it.is_available()) {
            let expanded = secret
                .clone()
                .with_backend(backend)
                .unwrap()
                .expand_for_hardware();
            assert!(
                expanded.unwrap().as_bytes() == expected,
                "{size:?} on {backend}"
            );
        }
    }
}
