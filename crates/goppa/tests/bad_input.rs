//! Bad input is a typed error that names its cause, and leaves no secret behind.

use std::fmt::Debug;

use goppa::{
    Error, Failure, Item, Operation, ParameterSet, PublicKey, Random, SecretKey,
    slices::{self, Encapsulation, PreparedKey},
};
use goppa_kit::common::*;

fn workspace(set: ParameterSet, operation: Operation) -> Vec<u8> {
    vec![0; set.workspace_len(operation)]
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

#[track_caller]
fn assert_length_error(result: Result<impl Debug, Error>, culprit: Item) {
    assert!(
        matches!(result, Err(Error::Length { item, .. }) if item == culprit),
        "{culprit}: {result:?}"
    );
}

/// Gives `call` the right buffers but for one, which is empty, a byte short or a byte long.
fn assert_checks_each<const N: usize>(
    items: [(Item, usize); N],
    call: impl Fn([&mut [u8]; N]) -> Result<(), Error>,
) {
    for (index, (item, len)) in items.into_iter().enumerate() {
        let too_long = (!matches!(item, Item::Workspace | Item::PreparedKey)).then_some(len + 1);
        let empty = (item != Item::CiphertextBatch).then_some(0);
        for wrong in [Some(len - 1), too_long, empty].into_iter().flatten() {
            let mut buffers = items.map(|(_, len)| vec![1; len]);
            buffers[index] = vec![1; wrong];
            assert_length_error(call(buffers.each_mut().map(Vec::as_mut_slice)), item);
            assert!(buffers.iter().flatten().all(|&byte| byte == 1));
        }
    }
}

#[test]
fn every_buffer_of_every_call_is_checked() {
    let set = SMALL;
    let public = (Item::PublicKey, set.public_key_len());
    let secret = (Item::SecretKey, set.secret_key_len());
    let ciphertext = (Item::Ciphertext, set.ciphertext_len());
    let shared = (Item::SharedSecret, set.shared_secret_len());
    let ciphertexts = (Item::CiphertextBatch, 64 * ciphertext.1);
    let secrets = (Item::SharedSecretBatch, 64 * shared.1);
    let space = |operation| (Item::Workspace, set.workspace_len(operation));
    let (generate, encap, decap) = (
        space(Operation::Generate),
        space(Operation::Encapsulate),
        space(Operation::Decapsulate),
    );

    assert_checks_each([public, secret, generate], |[p, s, w]| {
        slices::generate(set, &mut seeded(0), p, s, w)
    });
    assert_checks_each(
        [(Item::Seed, 32), public, secret, generate],
        |[d, p, s, w]| slices::generate_from_seed(set, d, p, s, w),
    );
    assert_checks_each([secret, decap], |[s, w]| {
        slices::check_secret_key(set, s, w)
    });
    assert_checks_each([secret, public, generate], |[s, p, w]| {
        slices::public_key(set, s, p, w)
    });
    assert_checks_each([public, ciphertext, shared, encap], |[p, c, k, w]| {
        slices::encapsulate(set, p, &mut seeded(0), c, k, w)
    });
    assert_checks_each(
        [
            public,
            ciphertexts,
            secrets,
            space(Operation::EncapsulateBatch),
        ],
        |[p, c, k, w]| slices::encapsulate_batch(set, p, &mut seeded(0), c, k, w),
    );
    assert_checks_each([encap], |[w]| {
        Encapsulation::start(set, &mut seeded(0), w).map(drop)
    });
    assert_checks_each([public, ciphertext, shared], |[p, c, k]| {
        let workspace = &mut workspace(set, Operation::Encapsulate);
        let mut stream = Encapsulation::start(set, &mut seeded(0), workspace)?;
        stream.absorb(p)?;
        stream.finish(c, k)
    });
    assert_checks_each([secret, ciphertext, shared, decap], |[s, c, k, w]| {
        slices::decapsulate(set, s, c, k, w)
    });
    assert_checks_each(
        [secret, (Item::PreparedKey, set.prepared_key_len()), decap],
        |[s, p, w]| PreparedKey::new(set, s, p, w).map(drop),
    );

    let (_, key) = set.generate().unwrap();
    let mut storage = vec![0; set.prepared_key_len() + 1];
    let prepared =
        PreparedKey::new(set, key.as_bytes(), &mut storage, &mut vec![0; decap.1 + 1]).unwrap();
    assert_checks_each([ciphertext, shared, decap], |[c, k, w]| {
        prepared.decapsulate(c, k, w)
    });
    assert_checks_each(
        [ciphertexts, secrets, space(Operation::DecapsulateBatch)],
        |[c, k, w]| prepared.decapsulate_batch(c, k, w),
    );
    assert_eq!(
        set.batch_workspace_len(Operation::DecapsulateBatch, 3),
        decap.1
    );
    assert_checks_each([decap], |[w]| {
        prepared.decapsulate_batch(&vec![0; 3 * ciphertext.1], &mut [0; 3 * 32], w)
    });

    assert_checks_each([public], |[p]| PublicKey::from_bytes(set, p).map(drop));
    assert_checks_each([secret], |[s]| SecretKey::from_bytes(set, s).map(drop));
    assert_checks_each([ciphertext], |[c]| key.decapsulate(c).map(drop));
    assert_checks_each([ciphertext], |[c]| key.prepare().decapsulate(c).map(drop));
    // Lengths that cancel out must not pass as two ciphertexts.
    assert_length_error(
        key.prepare().decapsulate_batch(&[vec![0; 95], vec![0; 97]]),
        Item::Ciphertext,
    );
}

#[test]
fn a_wrong_length_says_what_would_fit() {
    let message = |len| {
        SecretKey::from_bytes(SMALL, &vec![0; len])
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        message(5),
        "a secret key for mceliece348864f takes 6492 bytes, not 5"
    );
    assert!(message(6493).ends_with("a newline may have been added"));
    assert!(message(13608).contains("fits a secret key for mceliece460896, mceliece460896f,"));
    assert!(message(261120).contains("fits a public key for mceliece348864,"));
}

#[test]
fn a_stream_that_was_too_long_cannot_finish() {
    let workspace = &mut workspace(SMALL, Operation::Encapsulate);
    let mut stream = Encapsulation::start(SMALL, &mut seeded(0), workspace).unwrap();
    stream.absorb(&vec![1; SMALL.public_key_len()]).unwrap();
    assert_length_error(stream.absorb(&[0]), Item::PublicKey);
    assert_length_error(stream.finish(&mut [0; 96], &mut [0; 32]), Item::PublicKey);
    assert!(is_zero(workspace));
}

#[test]
fn each_padding_bit_of_a_public_key_is_refused() {
    const ROW: usize = 677;
    let error = Err(Error::Padding(Item::PublicKey));
    for kem in on_each_backend(PADDED) {
        for (row, bit) in [(0, 5), (1, 6), (800, 7), (1546, 5)] {
            let mut key = vec![1; PADDED.public_key_len()];
            key[row * ROW + ROW - 1] = 1 << bit;
            assert_eq!(PublicKey::borrowed(kem, &key).map(drop), error);

            let workspace = &mut workspace(PADDED, Operation::Generate);
            let (ciphertext, mut shared) = (&mut [0; 194], [[1; 32]; 3]);
            let random = &mut seeded(0);
            assert_eq!(
                slices::encapsulate(kem, &key, random, ciphertext, &mut shared[0], workspace),
                error
            );
            assert_eq!(
                slices::encapsulate_batch(kem, &key, random, ciphertext, &mut shared[1], workspace),
                error
            );
            let mut stream = Encapsulation::start(kem, random, workspace).unwrap();
            key.chunks(1000)
                .for_each(|piece| stream.absorb(piece).unwrap());
            assert_eq!(stream.finish(ciphertext, &mut shared[2]), error);
            assert!(is_zero(shared.as_flattened()) && is_zero(workspace));
        }
    }
}

#[test]
fn each_padding_bit_of_a_ciphertext_is_refused() {
    for set in [PADDED, ParameterSet::McEliece6960119pcf] {
        let (public, secret) = set.generate().unwrap();
        let (good, _) = public.encapsulate().unwrap();
        for bit in 0..8 {
            let mut ciphertext = good.clone();
            ciphertext[193] ^= 1 << bit;
            let expected = (bit >= 3).then_some(Error::Padding(Item::Ciphertext));
            assert_eq!(secret.decapsulate(&ciphertext).err(), expected);
            assert_eq!(
                secret
                    .prepare()
                    .decapsulate_batch(&[&good, &ciphertext])
                    .err(),
                expected
            );
        }
    }
}

#[test]
fn a_failing_generator_is_reported_with_its_code() {
    let error = Error::Random(Failure::with_code(5));
    let broken = &mut |_: &mut [u8]| Err(Failure::with_code(5));
    let (public, _) = SMALL.generate().unwrap();
    assert_eq!(SMALL.generate_with(broken).unwrap_err(), error);
    assert_eq!(public.encapsulate_with(broken).unwrap_err(), error);
    assert_eq!(public.encapsulate_batch_with(3, broken).unwrap_err(), error);
    assert_eq!(error.to_string(), "the random generator failed with code 5");

    // Failing late in a batch takes back the secrets that were already made.
    let (mut random, mut requests) = (seeded(0), 0);
    let late = &mut |bytes: &mut [u8]| {
        requests += 1;
        if requests < 190 {
            random.fill(bytes)
        } else {
            broken(bytes)
        }
    };
    let (mut shared, mut workspace) = (
        vec![1; 200 * 32],
        workspace(SMALL, Operation::EncapsulateBatch),
    );
    let result = slices::encapsulate_batch(
        SMALL,
        public.as_bytes(),
        late,
        &mut [0; 200 * 96],
        &mut shared,
        &mut workspace,
    );
    assert_eq!(result, Err(error));
    assert!(is_zero(&shared) && is_zero(&workspace));
}

#[test]
fn a_stuck_generator_is_given_up_on_after_256_attempts() {
    let (public, _) = SMALL.generate().unwrap();
    // Zeros repeat a position, and ones are all out of range.
    for value in [0, 0xFF] {
        let mut requests = 0;
        let stuck = &mut |bytes: &mut [u8]| {
            requests += 1;
            bytes.fill(value);
            Ok(())
        };
        assert_eq!(
            public.encapsulate_with(stuck).unwrap_err(),
            Error::RandomStuck
        );
        assert_eq!(
            public.encapsulate_batch_with(2, stuck).unwrap_err(),
            Error::RandomStuck
        );
        assert_eq!(requests, 2 * 256);
    }
}

#[test]
fn a_failing_sink_is_reported_and_leaves_no_secret() {
    let half = SMALL.public_key_len() / 2;
    let sink = &mut |offset: usize, _: &[u8]| {
        if offset < half {
            Ok(())
        } else {
            Err(Failure::with_code(28))
        }
    };
    let (mut secret, mut workspace) = (
        vec![1; SMALL.secret_key_len()],
        workspace(SMALL, Operation::Generate),
    );
    let result = slices::generate_to_sink(SMALL, &mut seeded(0), sink, &mut secret, &mut workspace);
    assert_eq!(result, Err(Error::Sink(Failure::with_code(28))));
    assert!(is_zero(&secret) && is_zero(&workspace));
}

#[test]
fn junk_secret_keys_give_one_answer_on_every_back_end() {
    let frodo = ParameterSet::Frodo640Aes;
    for (number, set) in (0..).zip(EACH_SIZE.into_iter().chain([frodo])) {
        let mut noise = vec![0; set.secret_key_len()];
        seeded(number).fill(&mut noise).unwrap();
        let ciphertext = vec![1; set.ciphertext_len()];
        for junk in [vec![0; noise.len()], vec![0xff; noise.len()], noise] {
            let answer = |kem| {
                let mut shared = vec![0; set.shared_secret_len()];
                let workspace = &mut workspace(set, Operation::Decapsulate);
                let verdict = slices::check_secret_key(kem, &junk, workspace);
                assert_eq!(verdict, Err(Error::InvalidSecretKey));
                slices::decapsulate(kem, &junk, &ciphertext, &mut shared, workspace).unwrap();
                shared
            };
            let all = Vec::from_iter(on_each_backend(set).into_iter().map(answer));
            assert!(all.iter().all(|each| *each == all[0]), "{set}");
        }
    }
}

#[test]
fn a_wild_batch_count_is_refused() {
    let public = PublicKey::from_bytes(SMALL, &vec![1; SMALL.public_key_len()]).unwrap();
    assert_eq!(SMALL.max_batch_len(), 1 << 20);
    for count in [SMALL.max_batch_len() + 1, usize::MAX] {
        assert_eq!(public.encapsulate_batch(count), Err(Error::BatchTooLong));
        assert_eq!(
            public.par_encapsulate_batch(count),
            Err(Error::BatchTooLong)
        );
    }
}
