//! The decoder on real keys, against the library, in a fixed number of cycles.

use goppa_hardware::{
    code::{Code, SIZES, Size},
    decoder::{Configuration, Decoder},
    field::{to_bits, to_bytes},
    vectors::{edge_keys, shake256},
};

/// Cycles to the verdict, as `docs/decoder.md` lists them: the paper's configuration, and the fast.
const CYCLES: [[usize; 2]; 5] = [
    [6464, 1440],
    [9439, 2411],
    [13377, 3242],
    [13061, 2963],
    [14881, 3336],
];

/// Finishes decapsulation around the decoder, for a set without `pc`.
fn decapsulate(decoder: &mut Decoder, size: Size, s: &[u8], ciphertext: &[u8]) -> (Vec<u8>, usize) {
    let decoding = decoder.decode(&to_bits(ciphertext, size.r()));
    let shared = match decoding.error {
        Some(error) => shake256(&[&[1], &to_bytes(&error), ciphertext], 32),
        None => shake256(&[&[0], s, ciphertext], 32),
    };
    (shared, decoding.timeline.verdict)
}

fn agrees_with_the_library(index: usize, is_fast: bool) {
    let size = SIZES[index];
    let configure = [Configuration::paper, Configuration::fast][usize::from(is_fast)];
    let mut decoder = Decoder::new(configure(size));
    let mut random = fastrand::Rng::with_seed(1);
    for key in edge_keys(size) {
        let (public, secret) = size.set("f").generate_from_seed(&key.seed).unwrap();
        let s = &secret.as_bytes()[secret.as_bytes().len() - size.n / 8..];
        decoder.load(&Code::of(size, &secret));

        let mut cases = Vec::new();
        for case in key.cases {
            cases.push((case.name, case.ciphertext, case.shared));
        }
        let (honest, shared) = public.encapsulate().unwrap();
        let mut corrupted = honest.clone();
        corrupted[random.usize(..size.r() / 8)] ^= 1 << random.u8(..8);
        let rejected = secret.decapsulate(&corrupted).unwrap().as_bytes().to_vec();
        cases.push(("corrupted".into(), corrupted, rejected));
        cases.push(("honest".into(), honest.clone(), shared.as_bytes().to_vec()));

        for (name, ciphertext, shared) in cases {
            let expected = (shared, CYCLES[index][usize::from(is_fast)]);
            let found = decapsulate(&mut decoder, size, s, &ciphertext);
            assert_eq!(found, expected, "{name}: {}", hex::encode(ciphertext));
        }

        decoder.stalls = Some(random.fork());
        let (stalled, _) = decapsulate(&mut decoder, size, s, &honest);
        assert_eq!(stalled, shared.as_bytes());
        decoder.stalls = None;
    }
}

#[test]
fn the_papers_configuration_agrees_with_the_library() {
    agrees_with_the_library(3, false);
}

#[test]
fn the_fast_configuration_agrees_with_the_library() {
    agrees_with_the_library(3, true);
}

#[test]
#[ignore = "slow"]
fn the_papers_configuration_agrees_at_the_other_sizes() {
    for index in [0, 1, 2, 4] {
        agrees_with_the_library(index, false);
    }
}

#[test]
#[ignore = "slow"]
fn the_fast_configuration_agrees_at_the_other_sizes() {
    for index in [0, 1, 2, 4] {
        agrees_with_the_library(index, true);
    }
}
