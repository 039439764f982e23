//! The slice layer equals the owned one, at any alignment and in pieces of any size.

use std::ops::{Deref, DerefMut};

use goppa::{
    Kem, Operation, ParameterSet, Random,
    slices::{self, Encapsulation, PreparedKey},
};
use goppa_kit::common::*;

const JUNK: u8 = 0xA5;

/// Junk-filled bytes at a chosen distance from a cache line, with no room after them.
struct Placed {
    memory: Vec<u8>,
    start: usize,
}

impl Placed {
    fn new(len: usize, offset: usize) -> Self {
        let mut memory = vec![JUNK; len + 64];
        let start = offset.wrapping_sub(memory.as_ptr().addr()) % 64;
        memory.truncate(start + len);
        Self { memory, start }
    }

    fn copy_of(bytes: &[u8], offset: usize) -> Self {
        let mut placed = Self::new(bytes.len(), offset);
        placed.copy_from_slice(bytes);
        placed
    }
}

impl Deref for Placed {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        &self.memory[self.start..]
    }
}

impl DerefMut for Placed {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..]
    }
}

fn workspace(kem: Kem, operation: Operation, offset: usize) -> Placed {
    Placed::new(kem.set().workspace_len(operation), offset)
}

#[test]
fn key_generation_at_every_alignment() {
    for set in EACH_SIZE {
        let (expected_public, expected_secret) = set.generate_from_seed(&seed(1)).unwrap();
        // Large keys take too long for all 64.
        let offsets = if set == SMALL { 0..64 } else { 1..2 };
        for kem in on_each_backend(set) {
            for offset in offsets.clone() {
                let mut public = Placed::new(set.public_key_len(), offset * 3);
                let mut secret = Placed::new(set.secret_key_len(), offset * 5);
                let workspace = &mut workspace(kem, Operation::Generate, offset);
                slices::generate_from_seed(kem, &seed(1), &mut public, &mut secret, workspace)
                    .unwrap();
                assert!(
                    *public == *expected_public.as_bytes(),
                    "{kem:?} at {offset}"
                );
                assert!(
                    *secret == *expected_secret.as_bytes(),
                    "{kem:?} at {offset}"
                );
            }
        }
    }
}

#[test]
fn key_exchange_at_every_alignment() {
    for set in EACH_SIZE {
        let (public, secret) = set.generate_from_seed(&seed(2)).unwrap();
        let (expected_ciphertext, expected) = public.encapsulate_with(&mut seeded(0)).unwrap();
        for kem in on_each_backend(set) {
            for offset in 0..64 {
                // Odd multiples take every alignment too, in different pairings.
                let public = Placed::copy_of(public.as_bytes(), offset * 3);
                let secret = Placed::copy_of(secret.as_bytes(), offset * 5);
                let mut ciphertext = Placed::new(set.ciphertext_len(), offset * 7);
                let mut storage = Placed::new(set.prepared_key_len(), offset * 9);
                let mut shared =
                    [(); 5].map(|()| Placed::new(set.shared_secret_len(), offset * 11));
                let space = |operation| workspace(kem, operation, offset);

                let space_one = &mut space(Operation::Encapsulate);
                slices::encapsulate(
                    kem,
                    &public,
                    &mut seeded(0),
                    &mut ciphertext,
                    &mut shared[0],
                    space_one,
                )
                .unwrap();
                assert_eq!(*ciphertext, expected_ciphertext, "{kem:?} at {offset}");
                let space_many = &mut space(Operation::EncapsulateBatch);
                slices::encapsulate_batch(
                    kem,
                    &public,
                    &mut seeded(0),
                    &mut ciphertext,
                    &mut shared[1],
                    space_many,
                )
                .unwrap();
                assert_eq!(*ciphertext, expected_ciphertext, "{kem:?} at {offset}");

                let decap = || space(Operation::Decapsulate);
                slices::decapsulate(kem, &secret, &ciphertext, &mut shared[2], &mut decap())
                    .unwrap();
                let prepared = PreparedKey::new(kem, &secret, &mut storage, &mut decap()).unwrap();
                assert_eq!(
                    format!("{prepared:?}"),
                    format!("PreparedKey({set}, <redacted>)")
                );
                prepared
                    .decapsulate(&ciphertext, &mut shared[3], &mut decap())
                    .unwrap();
                prepared
                    .decapsulate_batch(
                        &ciphertext,
                        &mut shared[4],
                        &mut space(Operation::DecapsulateBatch),
                    )
                    .unwrap();
                for shared in shared {
                    assert_eq!(*shared, *expected.as_bytes(), "{kem:?} at {offset}");
                }
                drop(prepared);
                assert!(storage.iter().all(|&byte| byte == 0));
            }
        }
    }
}

#[test]
fn streaming_takes_pieces_of_any_size() {
    let mut uneven = [0; 1001];
    seeded(3).fill(&mut uneven).unwrap();
    let uneven: Vec<usize> = uneven
        .iter()
        .map(|&byte| usize::from(byte).pow(2) / 16)
        .collect();
    // Rows are 340 to 816 bytes long.
    let even = [1, 7, 64, 339, 340, 341, 677, 4096, 100_000, usize::MAX].map(|len| vec![len]);

    for set in EACH_SIZE {
        let (public, _) = set.generate_from_seed(&seed(3)).unwrap();
        let (expected_ciphertext, expected) = public.encapsulate_with(&mut seeded(1)).unwrap();
        for kem in on_each_backend(set) {
            for lens in even.iter().chain([&uneven, &vec![0, 1000]]) {
                let workspace = &mut workspace(kem, Operation::Encapsulate, 1);
                let mut stream = Encapsulation::start(kem, &mut seeded(1), workspace).unwrap();
                let mut rest = public.as_bytes();
                for &len in lens.iter().cycle() {
                    assert_eq!(stream.remaining(), rest.len());
                    let piece = rest.split_off(..len.min(rest.len())).unwrap();
                    stream.absorb(piece).unwrap();
                    if rest.is_empty() {
                        break;
                    }
                }
                stream.absorb(&[]).unwrap();
                let (mut ciphertext, mut shared) = (vec![JUNK; set.ciphertext_len()], [JUNK; 32]);
                stream.finish(&mut ciphertext, &mut shared).unwrap();
                assert_eq!(
                    ciphertext, expected_ciphertext,
                    "{kem:?} in pieces of {}",
                    lens[0]
                );
                assert_eq!(shared, expected.as_bytes());
            }
        }
    }
}

#[test]
fn a_sink_gets_each_byte_once() {
    for kem in [SMALL, PADDED].into_iter().flat_map(on_each_backend) {
        let set = kem.set();
        let (expected, _) = set.generate_with(&mut seeded(4)).unwrap();
        let mut secret = vec![0; set.secret_key_len()];
        for rebuilding in [false, true] {
            let mut key = vec![None; set.public_key_len()];
            let sink = &mut |offset: usize, bytes: &[u8]| {
                for (index, &byte) in bytes.iter().enumerate() {
                    assert_eq!(key[offset + index].replace(byte), None);
                }
                Ok(())
            };
            let workspace = &mut workspace(kem, Operation::Generate, 0);
            if rebuilding {
                slices::public_key_to_sink(kem, &secret, sink, workspace).unwrap();
            } else {
                slices::generate_to_sink(kem, &mut seeded(4), sink, &mut secret, workspace)
                    .unwrap();
            }
            assert!(
                key.into_iter()
                    .eq(expected.as_bytes().iter().copied().map(Some))
            );
        }
    }
}

#[test]
fn key_generation_needs_at_most_a_mebibyte() {
    for set in ParameterSet::ALL {
        assert!(set.workspace_len(Operation::Generate) <= 1 << 20, "{set}");
    }
}
