//! Holds one back end to record 0 and the edge vectors, and its other calls to another back end's bytes.
//!
//! `cargo test` does as much for the back ends that the CPU runs. This program takes one back end and
//! chosen sets, because an emulator has no time for more.

use goppa::{Backend, Kem, kat};
use goppa_checks::{kems, title};
use goppa_kit::{
    answers::check_edges,
    common::sha256,
    scene::{Call, Scene, batch_len},
};
use serde_json::Value;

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
        let (name, title) = (kem.set().name(), title(kem));
        let record = kat::records(kem).next().unwrap().unwrap();
        assert_eq!(sha256(record), records[name]["nistkat"], "{name}: record 0");
        println!("{title}: record 0");

        // One key of a `pcf` set serves the cases with and without the confirmation.
        if let Some(size) = name.trim_start_matches("mceliece").strip_suffix("pcf") {
            let keys = edges.iter().filter(|key| key["size"] == size);
            let cases: usize = keys.map(|key| check_edges(kem, key)).sum();
            assert!(cases > 0, "no edge vectors for {size}");
            same_calls_as(PEER, kem);
            println!("{title}: {cases} edge cases, and every call as on {PEER}");
        }
    }
}

fn same_calls_as(peer: Backend, kem: Kem) {
    let set = kem.set();
    let expected = Scene::new(set.with_backend(peer).unwrap(), 0, batch_len(set));
    let (mut scene, mut workspace) = (expected.clone(), expected.workspace());
    // The vectors have tried key generation.
    for call in Call::ALL.into_iter().filter(|&call| call != Call::Generate) {
        scene.play(call, kem.backend(), &mut workspace, &mut |call| call());
        assert!(scene == expected, "{set}: {call:?} gave other bytes");
    }
}
