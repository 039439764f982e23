//! What the programs share. Each is run as `PROGRAM BACKEND SET... [--FLAG]`.

pub mod plant;
#[path = "../../crates/goppa/tests/stack/scene.rs"]
pub mod scene;

use std::env;

use goppa::{Backend, Kem, ParameterSet};

const USAGE: &str = "usage: PROGRAM (best | BACKEND) (all | SET...)";

/// The sets that the command line names, on the back end that it names.
///
/// # Panics
/// If this CPU lacks the back end: a check never falls back to another.
pub fn kems() -> Vec<Kem> {
    let arguments: Vec<String> = env::args()
        .skip(1)
        .filter(|word| !word.starts_with("--"))
        .collect();
    let [backend, sets @ ..] = &arguments[..] else {
        panic!("{USAGE}")
    };
    let backend: Backend = if backend == "best" {
        Backend::best()
    } else {
        backend.parse().unwrap()
    };
    let sets: Vec<ParameterSet> = match sets {
        [] => panic!("{USAGE}"),
        [all] if all == "all" => ParameterSet::ALL.to_vec(),
        _ => sets.iter().map(|set| set.parse().unwrap()).collect(),
    };
    let on_backend = |set: ParameterSet| -> Kem {
        let kem = set.with_backend(backend).unwrap();
        assert_eq!(kem.backend(), backend);
        kem
    };
    sets.into_iter().map(on_backend).collect()
}

pub fn has_flag(flag: &str) -> bool {
    env::args().any(|word| word == flag)
}
