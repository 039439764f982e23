//! Compares single-stepped traces across secrets, for each kernel alone and for whole calls.
//!
//! Unlike Memcheck this runs any instruction that the CPU does, but it sees only the leaks that its
//! inputs trigger.
//!
//! | flag | takes |
//! |---|---|
//! | `--full` | more secrets, and a second set of Lizard |
//! | `--every-call` | prepared, streamed and batch calls too, and Lizard |
//! | `--key-generation` | that alone, which is tens of millions of steps |
//! | `--divisions` | every call, but only its divisions, in a build that has kept them all |

mod breakpoints;
mod code;
mod registers;
mod stepper;
mod tracer;

use std::hint::black_box;

use breakpoints::Breakpoints;
use goppa::{Backend, Kem};
use goppa_arch::aes::Grid;
use goppa_checks::{
    cpu, frodo_calls, has_flag, kems,
    matrices::{Matrices, SHAPES},
    plant,
    retries::{groups, scenes, with_key_seeds},
};
use goppa_kit::{
    lizard::{self, Exchange},
    scene::{Call, Scene, is_frodo, noise},
};
use goppa_mceliece::{Size, probe};
use tracer::{Agreement, Leak, Tracer};

const CALLS: [Call; 8] = [
    Call::Decapsulate,
    Call::Encapsulate,
    Call::Prepare,
    Call::DecapsulatePrepared,
    Call::DecapsulateBatch,
    Call::EncapsulateStreamed,
    Call::EncapsulateBatch,
    Call::EncapsulatePrepared,
];

/// The first use of each CPU feature detects it, which would make the first trace unlike the others.
/// FrodoKEM with AES uses them all.
fn detect_features() {
    let set = goppa::ParameterSet::Frodo640Aes;
    let kem = set.with_backend(goppa_checks::backend()).unwrap();
    goppa_kit::scene::Scene::new(kem, 0, 1);
}

fn main() {
    detect_features();
    let kems = kems();
    let secrets = if has_flag("--full") { 4 } else { 2 };
    let every_call = has_flag("--every-call");
    if has_flag("--divisions") {
        return divisions(&kems);
    }
    let generates_keys = has_flag("--key-generation");
    let tracer = &mut Tracer::new(if generates_keys { 200 << 20 } else { 32 << 20 }, None);
    planted_leaks(tracer, kems[0].backend());
    if generates_keys {
        return kems.into_iter().for_each(|kem| key_generation(tracer, kem));
    }
    if !kems.iter().all(|kem| is_frodo(kem.set())) {
        kernels(tracer, kems[0].backend(), secrets);
    }
    matrix_kernels(tracer, kems[0].backend(), secrets);
    if kems[0].backend() != Backend::Portable {
        fused_aes_products(tracer, kems[0].backend(), secrets);
    }
    if every_call {
        let sets = if has_flag("--full") { 2 } else { 1 };
        lizard_calls(tracer, kems[0].backend(), sets, secrets);
    }
    for kem in kems {
        let calls = match is_frodo(kem.set()) {
            true => frodo_calls(kem.set(), every_call),
            false if every_call => CALLS.to_vec(),
            false => CALLS[..2].to_vec(),
        };
        whole_calls(tracer, kem, &calls, &scenes(kem, secrets));
        // A group is millions of steps, and on AVX2 Memcheck sees it.
        let is_affordable = has_flag("--full") || every_call && kem.set().name().contains("348864");
        if has_avx512(kem.backend()) && is_affordable {
            whole_calls(tracer, kem, &[Call::DecapsulateBatch], &groups(kem));
        }
    }
}

fn has_avx512(backend: Backend) -> bool {
    [Backend::Avx512, Backend::Gfni].contains(&backend)
}

/// A watcher that has each call traced.
fn between(marker: &mut dyn FnMut()) -> impl FnMut(&mut dyn FnMut()) {
    move |call| {
        marker();
        call();
        marker();
    }
}

fn divisions(kems: &[Kem]) {
    let tracer = &mut Tracer::new(8 << 20, Some(Breakpoints::on_divisions()));
    for plant in [plant::division, plant::division_by_a_constant] {
        assert_caught(tracer, "division", plant);
    }
    println!("caught a planted division by a variable, and one by a constant");
    lizard_calls(tracer, kems[0].backend(), 2, 4);
    for &kem in kems {
        key_generation(tracer, kem);
        whole_calls(tracer, kem, &CALLS, &scenes(kem, 4));
        whole_calls(tracer, kem, &[Call::DecapsulateBatch], &groups(kem));
    }
}

/// The plant called `branch` must be reported as one, and any other as an operand.
fn assert_caught(tracer: &mut Tracer, name: &str, plant: fn(u8)) {
    // A first call may detect the CPU, which is a branch of its own.
    plant(0);
    let outcome = tracer.compare(2, &mut |secret, marker| {
        marker();
        plant(black_box(secret as u8));
        marker();
    });
    let is_caught = match name {
        "branch" => matches!(outcome, Err(Leak::Branch(_))),
        _ => matches!(outcome, Err(Leak::Operand(_))),
    };
    assert!(is_caught, "missed a planted {name}");
}

fn planted_leaks(tracer: &mut Tracer, backend: Backend) {
    let mut plants = vec![
        ("branch", plant::branch as fn(u8)),
        ("index", plant::index),
        ("division", plant::division),
        ("gather", plant::gather),
    ];
    if has_avx512(backend) {
        plants.push(("mask", plant::mask));
    }
    for &(name, plant) in &plants {
        assert_caught(tracer, name, plant);
    }
    let names = Vec::from_iter(plants.iter().map(|&(name, _)| name));
    println!("caught each planted leak: {}", names.join(", "));
}

fn kernels(tracer: &mut Tracer, backend: Backend, secrets: usize) {
    let cpu = cpu(backend);
    let (mut secret, mut workspace) = ([0; 32], vec![0; 1 << 20]);
    assert!(!probe::KERNELS.is_empty());
    // One size for each field.
    for size in [Size::N348864, Size::N6960119] {
        for kernel in probe::KERNELS {
            let outcome = tracer.compare(secrets, &mut |number, marker| {
                secret.copy_from_slice(&noise(number as u64, 32));
                probe::run_size(cpu, size, kernel, &secret, &mut workspace, marker);
            });
            report(&format!("{backend}, {size:?} kernel {kernel}"), outcome);
        }
    }
}

fn matrix_kernels(tracer: &mut Tracer, backend: Backend, secrets: usize) {
    let mut avx512_steps = Vec::new();
    for shape in SHAPES {
        let mut matrices = Matrices::new(shape);
        let outcome = tracer.compare(secrets, &mut |number, marker| {
            matrices.load(number as u64);
            matrices.play(backend, &mut between(marker));
        });
        let subject = format!("{backend}, product and transpose of {shape:?}");
        avx512_steps.push(report(&subject, outcome).avx512_steps);
    }
    // Without VNNI the back end takes the AVX2 tiles.
    let has_wide_tiles = has_avx512(backend) && is_x86_feature_detected!("avx512vnni");
    // The first shape is too small for a tile, so its count is the C library's and the wipe's.
    assert!(
        !has_wide_tiles || avx512_steps[SHAPES.len() - 1] > 2 * avx512_steps[0],
        "AVX-512 code did not run"
    );
}

/// Valgrind hides VAES, so Memcheck never reaches these parts of FrodoKEM.
fn fused_aes_products(tracer: &mut Tracer, backend: Backend, secrets: usize) {
    // More than one group of columns and one block of rows, of which the last is not full.
    const SIDE: usize = 144;
    let mut tables = [0; Grid::tables_len(SIDE)];
    let (mut s, mut b, mut scratch) = ([0; 8 * SIDE], [0; 8 * SIDE], [0; 8192]);
    let grid = Grid::new(cpu(backend), [7; 16], SIDE, &mut tables).expect("AES-NI");
    for (name, kernel) in [
        ("A S", Grid::add_product as fn(_, &_, &mut _, &mut _) -> _),
        ("S A", Grid::add_left_product),
    ] {
        let subject = format!("{backend}, {name} with AES");
        if !kernel(&grid, &s, &mut b, &mut scratch) {
            println!("{subject}: not run, since it has no kernel of its own on this CPU");
            continue;
        }
        let outcome = tracer.compare(secrets, &mut |number, marker| {
            let bytes = noise(number as u64, 4 * s.len());
            for (word, bytes) in s.iter_mut().chain(&mut b).zip(bytes.as_chunks().0) {
                *word = u16::from_le_bytes(*bytes);
            }
            marker();
            black_box(kernel(&grid, &s, &mut b, &mut scratch));
            marker();
        });
        report(&subject, outcome);
    }
}

/// Valid and refused ciphertexts must have one trace.
fn lizard_calls(tracer: &mut Tracer, backend: Backend, sets: usize, secrets: usize) {
    let cpu = cpu(backend);
    for params in lizard::narrow_sets().into_iter().take(sets) {
        let numbers = 0..secrets as u64;
        let sources = Vec::from_iter(numbers.map(|number| Exchange::new(cpu, params, number)));
        let mut exchange = sources[0].clone();
        for call in lizard::Call::ALL {
            let outcome = tracer.compare(secrets, &mut |number, marker| {
                exchange.load(&sources[number]);
                exchange.play(call, cpu, &mut between(marker));
                assert!(exchange == sources[number], "tracing changed the result");
            });
            let subject = format!("{backend}, Lizard with m = {} {call:?}", params.m);
            report(&subject, outcome);
        }
    }
}

fn key_generation(tracer: &mut Tracer, kem: Kem) {
    let scenes = Vec::from([0, 1].map(|number| Scene::new(kem, number, 1)));
    let scenes = with_key_seeds(kem, scenes);
    let calls = [Call::Generate, Call::RebuildPublicKey];
    whole_calls(tracer, kem, &calls, &scenes);
}

fn whole_calls(tracer: &mut Tracer, kem: Kem, calls: &[Call], scenes: &[Scene]) {
    let (mut scene, mut workspace) = (scenes[0].clone(), scenes[0].workspace());
    for &call in calls {
        let outcome = tracer.compare(scenes.len(), &mut |number, marker| {
            scene.load(&scenes[number]);
            scene.play(call, kem.backend(), &mut workspace, &mut between(marker));
            let mut untraced = scenes[number].clone();
            untraced.play(call, kem.backend(), &mut workspace, &mut |call| call());
            assert!(scene == untraced, "tracing changed the call's result");
        });
        let subject = format!("{}, {} {call:?}", kem.backend(), kem.set());
        let agreement = report(&subject, outcome);
        let is_wide = has_avx512(kem.backend()) && call == Call::Decapsulate;
        if is_wide && !has_flag("--divisions") {
            let has_run = agreement.avx512_steps > agreement.steps / 20;
            assert!(has_run, "AVX-512 code did not run");
        }
    }
}

fn report(subject: &str, outcome: Result<Agreement, Leak>) -> Agreement {
    let (finding, address) = match outcome {
        Ok(agreement) => {
            let (steps, avx512_steps) = (agreement.steps, agreement.avx512_steps);
            println!("{subject}: the same {steps} steps, {avx512_steps} of them AVX-512");
            return agreement;
        }
        Err(Leak::Branch(address)) => ("a branch depends on a secret", address),
        Err(Leak::Operand(address)) => ("an address or a division depends on a secret", address),
        Err(Leak::TooLong(address)) => ("the trace is too long", address),
    };
    let offset = address - code::image_start() as u64;
    panic!("{subject}: {finding}; `addr2line -ife PROGRAM {offset:#x}` names the line");
}
