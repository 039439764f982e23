//! What the programs share. Each is run as `PROGRAM BACKEND SET... [--FLAG]`.

pub mod matrices;
pub mod plant;
pub mod retries;

use std::env;

use goppa::{Backend, Kem, ParameterSet};
use goppa_arch::Cpu;
use goppa_kit::{
    marker::marked,
    scene::{Call, Scene, is_frodo},
};
use goppa_mceliece::Size;

const USAGE: &str =
    "usage: PROGRAM (best | BACKEND) (all | mceliece | frodo | SET)... [--extensions=NAMES]";

fn operands() -> impl Iterator<Item = String> {
    env::args().skip(1).filter(|word| !word.starts_with("--"))
}

/// The back end that the command line names.
///
/// # Panics
/// If it would use other extensions than those named.
pub fn backend() -> Backend {
    let backend = match operands().next().expect(USAGE).as_str() {
        "best" => Backend::best(),
        name => name.parse().unwrap(),
    };
    for names in values_of("--extensions") {
        assert_eq!(cpu(backend).extensions(), names, "{backend}'s extensions");
    }
    backend
}

/// The sets that the command line names, singly or by scheme, on its [`backend`].
///
/// # Panics
/// If this CPU lacks the back end: a check never falls back.
pub fn kems() -> Vec<Kem> {
    let named = |name: String| -> Vec<ParameterSet> {
        let all = ParameterSet::ALL.iter().copied();
        match name.as_str() {
            "all" => all.collect(),
            "mceliece" => all.filter(|set| set.name().starts_with(&name)).collect(),
            "frodo" => all.filter(|&set| is_frodo(set)).collect(),
            _ => vec![name.parse().unwrap()],
        }
    };
    let backend = backend();
    let sets = Vec::from_iter(operands().skip(1).flat_map(named));
    assert!(!sets.is_empty(), "{USAGE}");
    let on_backend = |set: ParameterSet| -> Kem {
        let kem = set.with_backend(backend).unwrap();
        assert_eq!(kem.backend(), backend);
        kem
    };
    sets.into_iter().map(on_backend).collect()
}

/// Such as `mceliece348864 on avx2`.
pub fn title(kem: Kem) -> String {
    format!("{} on {}", kem.set(), kem.backend())
}

/// The calls of a FrodoKEM set that are traced. The generator of A makes no difference to the others
/// that it does not make to these three, so the slow tier makes them with the faster one alone.
pub fn frodo_calls(set: ParameterSet, full: bool) -> Vec<Call> {
    if full && set.name().ends_with("AES") {
        return Call::ALL.to_vec();
    }
    vec![Call::Generate, Call::Encapsulate, Call::Decapsulate]
}

/// Makes `call` on each of `scenes` at the same addresses, and names a region for each of its steps.
pub fn marked_call(kem: Kem, call: Call, scenes: &[Scene]) {
    let (mut scene, mut workspace) = (scenes[0].clone(), scenes[0].workspace());
    for source in scenes {
        scene.load(source);
        let mut steps = 0;
        scene.play(call, kem.backend(), &mut workspace, &mut |call| {
            marked(call);
            steps += 1;
        });
        for step in 1..=steps {
            let items = source.sent.len() / kem.set().shared_secret_len();
            println!("region {} {call:?} of {items}, step {step}", kem.set());
        }
    }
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
