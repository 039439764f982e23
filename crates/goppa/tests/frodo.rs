//! FrodoKEM: the published known answers, and the calls that it shares with Classic McEliece.

use goppa::{
    Error, Failure, Item, Operation, ParameterSet, PublicKey, SecretKey,
    kat::{self, Generator},
    slices::{self, Encapsulation, PreparedKey, PreparedPublicKey},
};
use goppa_kit::common::*;
use serde_json::Value;
use sha2::{Digest, Sha256};

const SET: ParameterSet = ParameterSet::Frodo640Aes;

fn each_set() -> Vec<(ParameterSet, Value)> {
    let file = vectors("frodo.json");
    let sets = file["sets"].as_object().unwrap();
    assert_eq!(sets.len(), 12);
    let parse = |(name, answers): (&String, &Value)| (name.parse().unwrap(), answers.clone());
    sets.iter().map(parse).collect()
}

#[test]
fn first_records_on_every_back_end() {
    for (set, answers) in each_set() {
        for kem in on_each_backend(set) {
            println!("{set} on {}", kem.backend());
            for case in answers["cases"].as_array().unwrap() {
                let random = &mut Generator::new(&bytes(&case["seed"]).try_into().unwrap());
                let (public, secret) = kem.generate_with(random).unwrap();
                let (mut ciphertext, shared) = public.encapsulate_with(random).unwrap();
                assert_eq!(sha256(&public), case["pk_sha256"]);
                assert_eq!(sha256(secret.as_bytes()), case["sk_sha256"]);
                assert_eq!(sha256(&ciphertext), case["ct_sha256"]);
                assert_eq!(shared.as_bytes(), bytes(&case["ss"]));
                assert_eq!(secret.decapsulate(&ciphertext).unwrap(), shared);
                if case["count"] == 0 {
                    ciphertext[0] ^= 1;
                    let rejected = secret.decapsulate(&ciphertext).unwrap();
                    assert_eq!(rejected.as_bytes(), bytes(&answers["count0_ss_reject"]));
                }
            }
        }
    }
}

#[test]
#[ignore = "the slow tier"]
fn all_hundred_records() {
    for (set, answers) in each_set() {
        let mut raw = Sha256::new();
        // The published files of eFrodoKEM carry the salted set's name.
        let title = set.name().trim_start_matches('e');
        let mut file = Sha256::new_with_prefix(format!("# {title}\n\n"));
        for record in kat::records(set).take(100) {
            let record = record.unwrap();
            for line in record.lines().skip(2) {
                raw.update(hex::decode(line.split_once(" = ").unwrap().1).unwrap());
            }
            file.update(record + "\n");
        }
        assert_eq!(
            hex::encode(raw.finalize()),
            answers["all100_sha256"],
            "{set}"
        );
        assert_eq!(
            hex::encode(file.finalize()),
            answers["file_sha256"],
            "{set}"
        );
    }
}

#[test]
fn damage_anywhere_gives_the_rejection_secret() {
    let (public, secret) = SET.generate_with(&mut seeded(1)).unwrap();
    let (ciphertext, shared) = public.encapsulate_with(&mut seeded(2)).unwrap();
    let mut other_s = secret.as_bytes().to_vec();
    other_s[0] ^= 1;
    let other_s = SecretKey::from_bytes(SET, &other_s).unwrap();
    assert_eq!(other_s.decapsulate(&ciphertext).unwrap(), shared);
    // The lowest bits of B' and of C change no decoded bit, so only the comparison sees them.
    for index in [0, 5000, 9599, 9600, 9719, 9720, 9751] {
        let mut damaged = ciphertext.clone();
        damaged[index] ^= 1;
        let rejected = secret.decapsulate(&damaged).unwrap();
        assert_ne!(rejected, shared);
        assert_ne!(rejected, other_s.decapsulate(&damaged).unwrap(), "{index}");
    }
}

#[test]
fn a_seed_gives_the_keys_of_the_generator_that_drew_it() {
    for set in [SET, ParameterSet::EFrodo976Shake] {
        let mut seed = vec![0; set.seed_len()];
        goppa::Random::fill(&mut seeded(3), &mut seed).unwrap();
        let (public, secret) = set.generate_from_seed(&seed).unwrap();
        assert!(set.generate_with(&mut seeded(3)).unwrap() == (public.clone(), secret.clone()));
        assert_eq!(secret.public_key().unwrap(), public);
    }
}

#[test]
fn batches_and_prepared_keys_give_the_bytes_of_single_calls() {
    use ParameterSet::*;
    // Each count leaves a last group that is not full, and the first a group of one.
    for (set, count) in [
        (SET, 33),
        (EFrodo976Shake, 27),
        (Frodo976Aes, 6),
        (Frodo1344Shake, 2),
    ] {
        let (public, secret) = set.generate_with(&mut seeded(3)).unwrap();
        let random = &mut seeded(4);
        let singles = Vec::from_iter((0..count).map(|_| public.encapsulate_with(random).unwrap()));
        let (mut ciphertexts, sent): (Vec<_>, Vec<_>) = singles.iter().cloned().unzip();
        for (i, ciphertext) in ciphertexts.iter_mut().enumerate().skip(1).step_by(3) {
            ciphertext[i * 307] ^= 1;
        }
        let received = Vec::from_iter(ciphertexts.iter().map(|it| secret.decapsulate(it).unwrap()));
        assert!((0..count).all(|i| (received[i] == sent[i]) == (i % 3 != 1)));

        for backend in on_each_backend(set).iter().map(|kem| kem.backend()) {
            // A prepared key that moves must be prepared again.
            let prepared = public.prepare().with_backend(backend).unwrap().clone();
            assert!(prepared.encapsulate_with(&mut seeded(4)).unwrap() == singles[0]);
            for key in [prepared, public.clone().with_backend(backend).unwrap()] {
                assert!(key.encapsulate_batch_with(count, &mut seeded(4)).unwrap() == singles);
            }
            let prepared = secret
                .clone()
                .with_backend(backend)
                .unwrap()
                .prepare()
                .clone();
            assert_eq!(prepared.decapsulate(&ciphertexts[1]).unwrap(), received[1]);
            assert_eq!(prepared.decapsulate_batch(&ciphertexts).unwrap(), received);
        }
    }
}

#[test]
fn a_key_in_pieces_or_prepared_at_any_alignment_gives_the_same_bytes() {
    for set in [
        SET,
        ParameterSet::EFrodo640Shake,
        ParameterSet::McEliece348864f,
    ] {
        let (public, secret) = set.generate_with(&mut seeded(5)).unwrap();
        let (ciphertext, shared) = public.encapsulate_with(&mut seeded(6)).unwrap();
        let (public, secret) = (public.as_bytes(), secret.as_bytes());
        let workspace = &mut vec![0; set.workspace_len(Operation::Generate)];
        let mut memory = vec![0; set.prepared_key_len() + 64];
        for start in [0, 1, 31, 48] {
            let (c, ss) = (
                &mut vec![0; ciphertext.len()],
                &mut vec![0; set.shared_secret_len()],
            );
            let mut stream = Encapsulation::start(set, &mut seeded(6), workspace).unwrap();
            public
                .chunks(1 + 100 * start)
                .for_each(|piece| stream.absorb(piece).unwrap());
            stream.finish(c, ss).unwrap();
            assert!(*c == ciphertext && ss == shared.as_bytes());

            let storage = &mut memory[start..][..set.prepared_public_key_len()];
            let key = PreparedPublicKey::new(set, public, storage, workspace).unwrap();
            c.fill(0);
            key.encapsulate(&mut seeded(6), c, ss, workspace).unwrap();
            assert!(*c == ciphertext && ss == shared.as_bytes());

            let storage = &mut memory[start..][..set.prepared_key_len()];
            let key = PreparedKey::new(set, secret, storage, workspace).unwrap();
            ss.fill(0);
            key.decapsulate(c, ss, workspace).unwrap();
            assert_eq!(ss, shared.as_bytes());
        }
    }
}

#[test]
fn a_batch_works_in_under_a_mebibyte() {
    for (set, _) in each_set() {
        for operation in [Operation::EncapsulateBatch, Operation::DecapsulateBatch] {
            assert!(set.workspace_len(operation) < 1 << 20, "{set}");
        }
    }
}

#[test]
fn a_workspace_of_the_stated_length_works_at_every_alignment_and_is_wiped() {
    for set in [SET, ParameterSet::Frodo1344Shake] {
        let (public, secret) = set.generate_with(&mut seeded(5)).unwrap();
        let (ciphertext, shared) = public.encapsulate_with(&mut seeded(6)).unwrap();
        let len = set.workspace_len(Operation::Decapsulate);
        let mut memory = vec![0; len + 32];
        for start in 0..if set == SET { 32 } else { 2 } {
            let (workspace, mut found) = (&mut memory[start..][..len], shared.as_bytes().to_vec());
            workspace.fill(0xa7);
            found.fill(0);
            slices::decapsulate(set, secret.as_bytes(), &ciphertext, &mut found, workspace)
                .unwrap();
            assert_eq!(found, shared.as_bytes());
            assert!(workspace.iter().all(|&byte| byte == 0));
        }
    }
}

#[test]
fn bad_input_is_named() {
    let (public, secret) = SET.generate_with(&mut seeded(7)).unwrap();
    let unsalted = vec![0; ParameterSet::EFrodo640Aes.ciphertext_len()];
    let message = secret.decapsulate(&unsalted).unwrap_err().to_string();
    assert!(message.contains("9752 bytes, not 9720") && message.contains("eFrodoKEM-640-AES"));
    assert!(matches!(
        PublicKey::from_bytes(SET, secret.as_bytes()),
        Err(Error::Length {
            item: Item::PublicKey,
            ..
        })
    ));

    let workspace = &mut vec![0; SET.workspace_len(Operation::EncapsulateBatch)];
    let storage = &mut vec![0; SET.prepared_public_key_len()];
    let blank = PreparedPublicKey::new(SET, &[0; SET.public_key_len()], storage, workspace);
    assert_eq!(blank.unwrap_err(), Error::BlankPublicKey);
    let cramped = PreparedPublicKey::new(SET, public.as_bytes(), &mut storage[1..], workspace);
    assert!(matches!(
        cramped,
        Err(Error::Length {
            item: Item::PreparedKey,
            ..
        })
    ));
    let expanded = secret.expand_for_hardware();
    assert!(matches!(expanded, Err(Error::Unsupported { .. })));

    let (mut requests, failure) = (0, Failure::with_code(5));
    let second_fails = &mut |bytes: &mut [u8]| {
        requests += 1;
        match requests {
            1 => goppa::Random::fill(&mut seeded(8), bytes),
            _ => Err(failure),
        }
    };
    let (mut ciphertexts, mut shared) = (vec![1; 2 * SET.ciphertext_len()], [1; 32]);
    let key = public.as_bytes();
    let result = slices::encapsulate_batch(
        SET,
        key,
        second_fails,
        &mut ciphertexts,
        &mut shared,
        workspace,
    );
    assert_eq!(result, Err(Error::Random(failure)));
    assert!(ciphertexts.iter().chain(&shared).all(|&byte| byte == 0));

    let (sink, mut key) = (
        &mut |_: usize, _: &[u8]| Err(failure),
        vec![1; SET.secret_key_len()],
    );
    let result = slices::generate_to_sink(SET, &mut seeded(9), sink, &mut key, workspace);
    assert_eq!(result, Err(Error::Sink(failure)));
    assert!(key.iter().all(|&byte| byte == 0));
}

#[test]
fn a_batch_too_large_for_memory_is_refused() {
    let (public, secret) = SET.generate_with(&mut seeded(10)).unwrap();
    let count = (256 << 20) / SET.ciphertext_len() + 1;
    assert_eq!(public.encapsulate_batch(count), Err(Error::BatchTooLong));
    assert_eq!(
        public.par_encapsulate_batch(count),
        Err(Error::BatchTooLong)
    );
    let ciphertext = [0; SET.ciphertext_len()];
    let received = secret
        .prepare()
        .decapsulate_batch(&vec![&ciphertext; count]);
    assert_eq!(received, Err(Error::BatchTooLong));
}

#[test]
fn an_unsalted_batch_ends_at_255_and_names_the_salted_set() {
    let set = ParameterSet::EFrodo640Aes;
    let (public, secret) = set.generate_with(&mut seeded(11)).unwrap();
    assert_eq!(set.max_batch_len(), 255);
    assert_eq!(public.encapsulate_batch(255).unwrap().len(), 255);

    let mut ciphertexts = vec![0; 256 * set.ciphertext_len()];
    let each = Vec::from_iter(ciphertexts.chunks(set.ciphertext_len()));
    let workspace = &mut vec![0; set.workspace_len(Operation::EncapsulateBatch)];
    let (key, random, shared) = (public.as_bytes(), &mut seeded(12), &mut [0; 256 * 16]);
    for outcome in [
        public.encapsulate_batch(256).map(drop),
        public.par_encapsulate_batch(256).map(drop),
        secret.prepare().decapsulate_batch(&each).map(drop),
        slices::encapsulate_batch(set, key, random, &mut ciphertexts, shared, workspace),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains("use FrodoKEM-640-AES"), "{message}");
    }
}
