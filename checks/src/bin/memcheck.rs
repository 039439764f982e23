//! Makes every call with its secrets marked undefined, so that Valgrind's Memcheck reports each branch
//! and address that depends on one.
//!
//! With `--plant-branch` or `--plant-index` it instead leaks one output each of key generation,
//! encapsulation and decapsulation, which also shows that the marks survive those calls.

use goppa::{Kem, SecretKey};
use goppa_arch::valgrind::{mark_public, mark_secret, running};
use goppa_checks::{kems, plant, title};
use goppa_kit::scene::{Call, Scene, batch_len, is_frodo, secret_parts};

fn main() {
    assert!(running(), "this checks nothing without Valgrind");
    for kem in kems() {
        match plant::chosen() {
            Some(plant) => leak(kem, plant),
            None => check(kem),
        }
    }
}

fn check(kem: Kem) {
    let mut expected = Scene::new(kem.set().into(), 0, batch_len(kem.set()));
    let play = |call: Call, expected: &Scene| {
        let mut scene = played_on_secrets(kem, call, expected);
        // Only now that the call has returned are its outputs, the public ones too, released.
        mark_public(&mut scene.randomness);
        mark_public(&mut scene.public);
        mark_public(&mut scene.secret);
        mark_public(&mut scene.ciphertexts);
        mark_public(&mut scene.sent);
        mark_public(&mut scene.received);
        assert!(scene == *expected, "{call:?} gave other bytes");
    };
    for call in Call::ALL {
        play(call, &expected);
    }
    // The second ciphertext is a rejected one. Put it first, where single calls take it.
    expected.delivered.rotate_left(kem.set().ciphertext_len());
    expected.received.rotate_left(kem.set().shared_secret_len());
    play(Call::Decapsulate, &expected);
    play(Call::DecapsulatePrepared, &expected);
    if !is_frodo(kem.set()) {
        mark_secret(&mut expected.secret);
        let secret = SecretKey::from_bytes(kem, &expected.secret).unwrap();
        std::hint::black_box(secret.expand_for_hardware().unwrap());
        // A key without its seed is checked in another way.
        expected.secret[..32].fill(0);
        SecretKey::from_bytes(kem, &expected.secret).unwrap();
    }
    println!("{}: ran every call under Memcheck", title(kem));
}

fn leak(kem: Kem, plant: fn(u8)) {
    let scene = Scene::new(kem, 0, 1);
    let [_, body] = secret_parts(kem.set());
    plant(played_on_secrets(kem, Call::Generate, &scene).secret[body.start]);
    plant(played_on_secrets(kem, Call::Encapsulate, &scene).sent[0]);
    plant(played_on_secrets(kem, Call::Decapsulate, &scene).received[0]);
}

fn played_on_secrets(kem: Kem, call: Call, scene: &Scene) -> Scene {
    let (mut scene, mut workspace) = (scene.clone(), scene.workspace());
    mark_secret(&mut scene.randomness);
    for part in secret_parts(kem.set()) {
        mark_secret(&mut scene.secret[part]);
    }
    scene.play(call, kem.backend(), &mut workspace, &mut |call| call());
    scene
}
