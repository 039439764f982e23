//! Searches all the memory and the registers that another program leaves, after one operation.
//!
//! `scan BACKEND SET... --preload=LIBRARY --command=WORD... --operation=NAME...` runs the command
//! with a set, the back end and an operation after it. `c/dump.c` is the library. The operation
//! `planted` must leave a secret, and no other may.

mod age;

use std::{fs, io, path::Path, process::Command};

use goppa::{Kem, SecretKey};
use goppa_checks::{kems, title, values_of};
use goppa_kit::{
    needles::Needles,
    scene::{Scene, is_frodo, noise, secret_parts},
};

/// An error whose ones lie so close together that a search can know them, and its ciphertext.
fn known_error(kem: Kem, public: &[u8]) -> (Vec<u8>, Vec<u8>) {
    assert_eq!(kem.set().name(), "mceliece348864f");
    let has_weight_t = |error: &Vec<u8>| error.iter().map(|x| x.count_ones()).sum::<u32>() == 64;
    let error = (0..)
        .map(|seed| noise(seed, 16))
        .find(has_weight_t)
        .unwrap();
    let mut ciphertext = vec![0; kem.set().ciphertext_len()];
    for (i, row) in public.chunks(public.len() / 768).enumerate() {
        let sum = row.iter().zip(&error).fold(0, |sum, (a, b)| sum ^ (a & b));
        ciphertext[i / 8] |= (sum.count_ones() as u8 & 1) << (i % 8);
    }
    (error, ciphertext)
}

/// What the plaintext of an age file repeats, until it is long enough for several threads.
fn phrase() -> Vec<u8> {
    noise(u64::MAX, 1000)
}

fn passphrase() -> Vec<u8> {
    hex::encode(noise(u64::MAX - 1, 20)).into()
}

fn write_inputs(folder: &Path, kem: Kem, scene: &Scene) -> io::Result<()> {
    let set = kem.set();
    for (name, bytes) in [
        ("entropy", &scene.randomness[..]),
        ("seed", &scene.randomness[..set.seed_len()]),
        ("passphrase", &passphrase()),
        ("message", &phrase().repeat(2000)),
        ("public", &scene.public),
        ("secret", &scene.secret),
        ("ciphertexts", &scene.delivered),
        ("ciphertext", &scene.delivered[..set.ciphertext_len()]),
    ] {
        fs::write(folder.join(name), bytes)?;
    }
    Ok(())
}

/// FrodoKEM's S is `small_numbers`, and any four of those are somewhere in a large program. So a
/// needle from it counts only if the next twelve follow.
fn find(needles: &Needles, memory: &[u8], small_numbers: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += needles.find(&memory[at..])?;
        let is_in_s = |len| {
            small_numbers
                .windows(len)
                .any(|run| memory[at..].starts_with(run))
        };
        if !is_in_s(8) || is_in_s(32) {
            return Some(at);
        }
        at += 1;
    }
}

fn main() -> io::Result<()> {
    let (command, operations) = (values_of("--command"), values_of("--operation"));
    for kem in kems() {
        let mut scene = Scene::new(kem, 0, 2);
        let is_age = operations.iter().all(|name| name.starts_with("age-"));
        let mut needles = Needles::of(kem, &scene);
        // An identity is the first request to the generator.
        let age_key = is_age.then(|| age::add_keys(&mut needles, kem, &scene.randomness[..32]));
        needles.add(&phrase());
        needles.add(&passphrase());
        if !is_frodo(kem.set()) && !is_age {
            let (error, ciphertext) = known_error(kem, &scene.public);
            needles.add(&error);
            scene.delivered[..ciphertext.len()].copy_from_slice(&ciphertext);
        }
        let keys = [
            Some(&scene.secret[..]),
            age_key.as_ref().map(SecretKey::as_bytes),
        ];
        let keys = keys.into_iter().flatten().filter(|_| is_frodo(kem.set()));
        let body = |key: &[u8]| key[secret_parts(kem.set())[1].clone()].to_vec();
        let small_numbers = Vec::from_iter(keys.flat_map(body));
        for operation in operations.iter().map(String::as_str).chain(["planted"]) {
            let case = format!("{}, {operation}", title(kem));
            let folder = tempfile::tempdir()?;
            write_inputs(folder.path(), kem, &scene)?;
            let status = Command::new(&command[0])
                .args(&command[1..])
                .args([kem.set().name(), &kem.backend().to_string(), operation])
                .env("LD_PRELOAD", &values_of("--preload")[0])
                .current_dir(&folder)
                .status()?;
            let read = |name: &str| fs::read(folder.path().join(name)).unwrap_or_default();
            let (memory, key_file) = (read("memory"), read("key.file"));
            let has_run = ["outputs", "new.pub", "errors"].map(|name| folder.path().join(name));
            let has_run = operation == "planted" || has_run.iter().any(|file| file.exists());
            assert!(
                status.success() && has_run && !memory.is_empty(),
                "{case} failed"
            );

            needles.add(&read("outputs"));
            if key_file.starts_with(b"-----") {
                // Without the lines and the DER header that every key has.
                needles.add(&key_file[100..key_file.len() - 40]);
                if is_frodo(kem.set()) {
                    // Its secret key holds the public key, and so that key's text.
                    needles.allow(&read("new.pub"));
                }
            }
            if let Some(line) = key_file.strip_prefix(b"AGE-PLUGIN-GOPPA-1") {
                needles.add(line);
            }
            if let Some(secret) = age_key.as_ref().filter(|_| operation != "planted") {
                age::assert_owns(secret, &read("new.pub"));
                age::add_secrets_of(&mut needles, secret, &read("file.age"), &scene.randomness);
            }
            if operation.starts_with("age-plugin-") {
                age::add_file_key(&mut needles, &[read("commands"), read("replies")].concat());
            }
            let found = find(&needles, &memory, &small_numbers);
            assert_eq!(found.is_some(), operation == "planted", "{case}: {found:?}");
        }
        println!("{}: {} leave no secret", title(kem), operations.join(", "));
    }
    Ok(())
}
