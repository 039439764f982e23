//! Batches give the bytes of single calls, on one thread or several.

use std::collections::HashSet;

use goppa::{Random, SecretKey, SharedSecret, kat::Generator};
use goppa_kit::common::*;
use rayon::ThreadPoolBuilder;

/// Around the sizes at which a batch begins to be done in groups, and needs two.
const COUNTS: [usize; 10] = [0, 1, 2, 9, 10, 17, 39, 40, 67, 105];

fn next_bytes(mut random: Generator) -> [u8; 16] {
    let mut bytes = [0; 16];
    random.fill(&mut bytes).unwrap();
    bytes
}

/// Every third ciphertext is spoilt, so that accepted and rejected ones share a batch.
fn mixed_ciphertexts(secret: &SecretKey, count: usize) -> (Vec<Vec<u8>>, Vec<SharedSecret>) {
    let batch = secret
        .public_key()
        .unwrap()
        .encapsulate_batch_with(count, &mut seeded(9))
        .unwrap();
    let cases = batch
        .into_iter()
        .enumerate()
        .map(|(index, (mut ciphertext, sent))| {
            ciphertext[index % 96] ^= u8::from(index % 3 == 1);
            let received = secret.decapsulate(&ciphertext).unwrap();
            assert_eq!(received == sent, index % 3 != 1);
            (ciphertext, received)
        });
    cases.unzip()
}

#[test]
fn encapsulation_equals_single_calls_on_the_same_generator() {
    for kem in EACH_SIZE.into_iter().flat_map(on_each_backend) {
        let (public, _) = kem.generate_from_seed(&seed(1)).unwrap();
        for count in COUNTS {
            let (mut one, mut other) = (seeded(count as u8), seeded(count as u8));
            let singles: Vec<_> = (0..count)
                .map(|_| public.encapsulate_with(&mut one).unwrap())
                .collect();
            assert_eq!(
                public.encapsulate_batch_with(count, &mut other).unwrap(),
                singles,
                "{kem:?}"
            );
            assert_eq!(
                next_bytes(one),
                next_bytes(other),
                "a batch must not draw ahead"
            );
        }
    }
}

#[test]
fn decapsulation_equals_single_calls() {
    for kem in EACH_SIZE.into_iter().flat_map(on_each_backend) {
        let (_, secret) = kem.generate_from_seed(&seed(2)).unwrap();
        let (ciphertexts, singles) = mixed_ciphertexts(&secret, 105);
        let prepared = secret.prepare();
        for count in COUNTS {
            assert_eq!(
                prepared.decapsulate_batch(&ciphertexts[..count]).unwrap(),
                singles[..count],
                "{kem:?}"
            );
        }
    }
}

#[test]
fn threads_change_no_byte() {
    for set in EACH_SIZE {
        let (_, secret) = set.generate_from_seed(&seed(3)).unwrap();
        let (ciphertexts, singles) = mixed_ciphertexts(&secret, 105);
        let prepared = secret.prepare();
        for threads in [1, 2, 5] {
            ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| {
                    for count in COUNTS {
                        assert_eq!(
                            prepared
                                .par_decapsulate_batch(&ciphertexts[..count])
                                .unwrap(),
                            singles[..count]
                        );
                    }
                });
        }
    }
}

#[test]
fn system_randomness_gives_distinct_working_ciphertexts() {
    let (public, secret) = SMALL.generate().unwrap();
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let mut seen = HashSet::new();
    for count in COUNTS {
        for batch in [
            public.encapsulate_batch(count),
            pool.install(|| public.par_encapsulate_batch(count)),
        ] {
            let batch = batch.unwrap();
            assert_eq!(batch.len(), count);
            for (ciphertext, shared) in batch {
                assert_eq!(secret.decapsulate(&ciphertext).unwrap(), shared);
                assert!(seen.insert(ciphertext));
            }
        }
    }
}
