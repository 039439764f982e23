//! Every call fits a small thread, and leaves no secret behind. The snapshots need assembly, which
//! is written for x86-64, AArch64 and ARMv7 with NEON.
//!
//! `cargo xtask check stack` runs this file again from outside the workspace, on Cargo's default
//! release and debug profiles.

#[cfg(all(
    any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        all(target_arch = "arm", target_abi = "eabihf")
    ),
    unix
))]
mod residue;

use goppa::matrix::{Kernels, Matrix};
use goppa::{Backend, Kem, ParameterSet, SecretKey};
use goppa_kit::scene::{self, Call, Scene, Watcher, batch_len, replay, step};

/// Every size, with every mix of `f` and `pc` among them, and for FrodoKEM of salt and generator.
const SETS: [ParameterSet; 9] = [
    ParameterSet::McEliece348864,
    ParameterSet::McEliece460896pc,
    ParameterSet::McEliece6688128f,
    ParameterSet::McEliece6960119pcf,
    ParameterSet::McEliece8192128f,
    ParameterSet::Frodo640Aes,
    ParameterSet::EFrodo640Shake,
    ParameterSet::EFrodo976Aes,
    ParameterSet::Frodo1344Shake,
];

/// A wide tile and a narrow one.
const KERNEL_COLUMNS: usize = 69;

fn backends() -> impl Iterator<Item = Backend> {
    Backend::ALL
        .iter()
        .copied()
        .filter(|backend| backend.is_available())
}

/// Plays `scene` through the owned types.
fn play_owned(scene: &Scene, kem: Kem, watch: Watcher) {
    let random = || replay(&scene.randomness);
    let delivered: Vec<&[u8]> = scene.delivered.chunks(kem.set().ciphertext_len()).collect();
    let (public, secret) = step(watch, || kem.generate_with(&mut random()));
    let rebuilt = step(watch, || secret.public_key());
    if !scene::is_frodo(kem.set()) {
        step(watch, || secret.expand_for_hardware());
    }
    let (_, sent) = step(watch, || public.encapsulate_with(&mut random()));
    let all_sent = step(watch, || public.encapsulate_batch_with(2, &mut random()));
    let received = step(watch, || secret.decapsulate(delivered[0]));
    let prepared = step(watch, || Ok(secret.prepare()));
    let received_again = step(watch, || prepared.decapsulate(delivered[0]));
    let all_received = step(watch, || prepared.decapsulate_batch(&delivered[..2]));
    let copy = step(watch, || SecretKey::from_bytes(kem, &scene.secret));
    let clone = step(watch, || Ok(prepared.clone()));
    assert!(step(watch, || Ok(copy == secret)) && clone.set() == copy.set());

    assert!(rebuilt.as_bytes() == scene.public && secret.as_bytes() == scene.secret);
    assert!(scene.sent.starts_with(sent.as_bytes()) && all_sent[0].1 == sent);
    assert!(scene.received.starts_with(received.as_bytes()));
    assert!(received_again == received && all_received[0] == received);
}

fn fits_128_kib(set: ParameterSet) {
    let small_thread = std::thread::Builder::new().stack_size(128 << 10);
    let calls = move || {
        let expected = Scene::new(set.into(), 0, batch_len(set));
        let (mut scene, mut workspace) = (expected.clone(), expected.workspace());
        for backend in backends() {
            for call in Call::ALL {
                scene.play(call, backend, &mut workspace, &mut |call| call());
                assert!(
                    scene == expected,
                    "{set} on {backend}: {call:?} gave other bytes"
                );
            }
            play_owned(&scene, set.with_backend(backend).unwrap(), &mut |call| {
                call()
            });
        }
    };
    small_thread.spawn(calls).unwrap().join().unwrap();
}

/// Transposes `entries`, and multiplies the result by them.
fn play_kernels(backend: Backend, entries: &[u16], outputs: &mut [u16], watch: Watcher) {
    let kernels = Kernels::with_backend(backend).unwrap();
    let (rows, columns) = (entries.len() / KERNEL_COLUMNS, KERNEL_COLUMNS);
    let s = Matrix::new(entries, rows, columns).unwrap();
    let (a, e) = outputs.split_at_mut(entries.len());
    watch(&mut || {
        let to = Matrix::new_mut(a, columns, rows).unwrap();
        kernels.transpose(s, to).unwrap();
    });
    let a = Matrix::new(a, columns, rows).unwrap();
    watch(&mut || {
        let e = Matrix::new_mut(e, columns, columns).unwrap();
        kernels.multiply_add(e, a, s).unwrap();
    });
}

#[test]
fn kernels_fit_128_kib() {
    let calls = || {
        for backend in backends() {
            let entries = vec![3; 19 * KERNEL_COLUMNS];
            let mut outputs = vec![0; entries.len() + KERNEL_COLUMNS.pow(2)];
            play_kernels(backend, &entries, &mut outputs, &mut |call| call());
            assert!(outputs[entries.len()..].iter().all(|&sum| sum == 19 * 9));
        }
    };
    let small_thread = std::thread::Builder::new().stack_size(128 << 10);
    small_thread.spawn(calls).unwrap().join().unwrap();
}

/// One test a size, so that they share the cores and can be picked by name.
macro_rules! for_each_size {
    ($check:ident) => {
        mod $check {
            $crate::for_each_size!(
                $check, n348864 = 0, n460896 = 1, n6688128 = 2, n6960119 = 3, n8192128 = 4,
                frodo640_aes = 5, frodo640_shake = 6, frodo976_aes = 7, frodo1344_shake = 8
            );
        }
    };
    ($check:ident, $($size:ident = $index:literal),*) => {
        $(#[test]
        fn $size() {
            super::$check($crate::SETS[$index]);
        })*
    };
}
use for_each_size;

for_each_size!(fits_128_kib);
