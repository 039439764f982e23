//! Raw keys, ciphertexts, seeds and randomness of any length and content. Every way to make a call,
//! on any back end, must give what the plain call gives on the best.

use goppa::{
    Error, Kem, Operation, PublicKey, SecretKey, embedded_storage_0_3 as in_flash,
    slices::{self, Encapsulation},
};
use goppa_kit::flash::{MEMORY_LEN, Stm32l4r5};

use crate::{
    choices::{Choices, Genuine},
    explained,
};

/// Tries one input.
pub fn run(input: &[u8]) {
    let choices = &mut Choices(input);
    let operations = [decapsulate, encapsulate, wrong_buffers, generate, rebuild];
    let operation = choices.pick(&operations);
    let genuine = Genuine::choose(choices);
    let kem = genuine.set.with_backend(choices.backend()).unwrap();
    operation(choices, kem, genuine);
}

fn decapsulate(choices: &mut Choices, kem: Kem, genuine: &Genuine) {
    let bytes = choices.like(&genuine.secret);
    let Some(secret) = explained(SecretKey::from_bytes(kem, &bytes)) else {
        assert!(SecretKey::from_bytes(kem.set(), &bytes).is_err());
        return assert!(bytes != genuine.secret);
    };
    let plain = SecretKey::from_bytes(kem.set(), &bytes).unwrap();
    let prepared = secret.prepare();
    let count = 1 + choices.below(10);
    let ciphertexts = Vec::from_iter((0..count).map(|_| choices.like(&genuine.ciphertext)));
    let mut all = Vec::new();
    for ciphertext in &ciphertexts {
        let expected = plain.decapsulate(ciphertext);
        assert_eq!(secret.decapsulate(ciphertext), expected);
        assert_eq!(prepared.decapsulate(ciphertext), expected);
        let shared = explained(expected);
        // Only a seedless key can pass the check and yet be another key.
        if !secret.lacks_seed() {
            let is_accepted = shared
                .as_ref()
                .is_some_and(|it| it.as_bytes() == genuine.shared);
            assert_eq!(is_accepted, *ciphertext == genuine.ciphertext);
        }
        all.push(shared);
    }
    let batch = explained(prepared.decapsulate_batch(&ciphertexts));
    assert_eq!(batch, all.into_iter().collect());
    explained(secret.expand_for_hardware());
}

fn encapsulate(choices: &mut Choices, kem: Kem, genuine: &Genuine) {
    let (set, bytes) = (kem.set(), choices.like(&genuine.public));
    let random = choices.generator();
    let plain = PublicKey::borrowed(set, &bytes);
    let expected = explained(plain.and_then(|key| key.encapsulate_with(&mut *random())));
    let expected = expected.map(|(ciphertext, shared)| (ciphertext, shared.as_bytes().to_vec()));

    let workspace = &mut vec![0; in_flash::encapsulate_workspace_len::<Stm32l4r5>(set)];
    let check = |call: &mut dyn FnMut(&mut [u8], &mut [u8]) -> bool| {
        let mut ciphertext = vec![0; set.ciphertext_len()];
        let mut shared = vec![0; set.shared_secret_len()];
        let is_done = call(&mut ciphertext, &mut shared);
        assert_eq!(is_done.then_some((ciphertext, shared)), expected);
    };
    check(&mut |ciphertext, shared| {
        slices::encapsulate(kem, &bytes, &mut *random(), ciphertext, shared, workspace).is_ok()
    });
    if let Ok(key) = PublicKey::borrowed(kem, &bytes) {
        let (count, singles) = (choices.below(20), &mut *random());
        let singles = (0..count).map(|_| key.encapsulate_with(singles)).collect();
        for key in [key.prepare(), key] {
            assert_eq!(key.encapsulate_batch_with(count, &mut *random()), singles);
        }
    }

    let piece_len = 16 + choices.below(1 << 16);
    let (head, rest) = bytes.split_at(choices.below(bytes.len() + 1));
    check(&mut |ciphertext, shared| {
        let mut streamed = || {
            let mut stream = Encapsulation::start(kem, &mut *random(), workspace)?;
            let mut pieces = [head].into_iter().chain(rest.chunks(piece_len));
            pieces.try_for_each(|piece| stream.absorb(piece))?;
            stream.finish(ciphertext, shared)
        };
        explained(streamed()).is_some()
    });
    if bytes.len() == set.public_key_len() {
        let (mut memory, offset) = (vec![0; MEMORY_LEN], choices.below(1 << 16));
        memory[offset..][..bytes.len()].copy_from_slice(&bytes);
        let flash = &mut Stm32l4r5::new(memory.as_mut_array().unwrap());
        check(&mut |ciphertext, shared| {
            let (offset, random) = (offset as u32, &mut *random());
            in_flash::encapsulate(kem, flash, offset, random, ciphertext, shared, workspace).is_ok()
        });
    }
}

/// A length error comes exactly when a length is wrong.
fn wrong_buffers(choices: &mut Choices, kem: Kem, genuine: &Genuine) {
    let set = kem.set();
    let ciphertext = choices.like(&genuine.ciphertext);
    let secret = choices.like(&genuine.secret);
    let mut shared = choices.like(&genuine.shared);
    let needed = set.workspace_len(Operation::Decapsulate);
    let misalignment = choices.below(64);
    let mut memory = vec![choices.byte(); misalignment + choices.len(needed)];
    let workspace = &mut memory[misalignment..];
    let fits = ciphertext.len() == set.ciphertext_len()
        && secret.len() == set.secret_key_len()
        && shared.len() == set.shared_secret_len()
        && workspace.len() >= needed;
    let result = slices::decapsulate(kem, &secret, &ciphertext, &mut shared, workspace);
    assert_eq!(matches!(result, Err(Error::Length { .. })), !fits);
}

fn generate(choices: &mut Choices, kem: Kem, genuine: &Genuine) {
    let seed = choices.like(&genuine.seed);
    let Some((public, secret)) = explained(kem.generate_from_seed(&seed)) else {
        let is_weak = seed.is_ascii() || seed.iter().take(16).all(|&byte| byte == seed[0]);
        return assert!(seed.len() != genuine.seed.len() || is_weak);
    };
    let (ciphertext, shared) = public
        .encapsulate_with(&mut *Choices(&[]).generator()())
        .unwrap();
    assert_eq!(secret.decapsulate(&ciphertext), Ok(shared));
}

fn rebuild(choices: &mut Choices, kem: Kem, genuine: &Genuine) {
    let bytes = choices.like(&genuine.secret);
    let [ours, plain] = [kem, kem.set().into()]
        .map(|kem| SecretKey::from_bytes(kem, &bytes).and_then(|secret| secret.public_key()));
    assert_eq!(ours, plain);
    if bytes == genuine.secret {
        assert!(ours.unwrap().as_bytes() == genuine.public);
    }
}
