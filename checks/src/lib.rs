//! What the programs share. Each is run as `PROGRAM BACKEND SET... [--FLAG]`.

pub mod marker;
pub mod plant;
pub mod retries;
#[path = "../../crates/goppa/tests/stack/scene.rs"]
pub mod scene;
pub mod workload;

use std::env;

use goppa::{Backend, Kem, ParameterSet};
use goppa_arch::Cpu;
use goppa_mceliece::Size;

const USAGE: &str = "usage: PROGRAM (best | BACKEND) (all | SET...) [--extensions=NAMES]";

/// The sets that the command line names, on the back end that it names.
///
/// # Panics
/// If this CPU lacks the back end, or it would use other extensions than those named: a check
/// never falls back.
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
    for names in values_of("--extensions") {
        assert_eq!(cpu(backend).extensions(), names, "{backend}'s extensions");
    }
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

/// The value of each `OPTION=VALUE` on the command line.
pub fn values_of(option: &str) -> Vec<String> {
    let value = |word: String| Some(word.strip_prefix(option)?.strip_prefix('=')?.to_owned());
    env::args().filter_map(value).collect()
}

/// The inner crates' name for a back end.
pub fn cpu(backend: Backend) -> Cpu {
    Cpu::all()
        .find(|cpu| format!("{:?}", cpu.backend()) == format!("{backend:?}"))
        .expect("this CPU runs the back end")
}

/// The inner crates' name for a set's size.
pub fn size(set: ParameterSet) -> Size {
    use Size::*;
    [N348864, N460896, N6688128, N6960119, N8192128]
        .into_iter()
        .find(|size| set.name().contains(&format!("{size:?}")[1..]))
        .expect("a Classic McEliece set")
}
