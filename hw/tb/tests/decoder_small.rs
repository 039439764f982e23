//! The decoder on codes small enough to try everything: every syndrome, and a reset in every cycle.

use std::collections::{HashMap, HashSet};

use goppa_hardware::{
    code::{Code, Size},
    decoder::{Configuration, Decoder},
    model,
};

const QUICK: [Configuration; 2] = [
    Configuration::new(Size::new(4, 16, 3), 3, 0, 1),
    Configuration::new(Size::new(5, 28, 2), 2, 2, 4).with_syndrome_bits(2),
];

fn ones(bits: u64) -> Vec<usize> {
    (0..64).filter(|i| bits >> i & 1 == 1).collect()
}

fn bits(value: u64, count: usize) -> Vec<bool> {
    (0..count).map(|i| value >> i & 1 == 1).collect()
}

fn subsets(n: usize, weight: usize) -> Vec<u64> {
    if weight == 0 {
        return vec![0];
    }
    let with = |top| {
        subsets(top, weight - 1)
            .into_iter()
            .map(move |s| s | 1 << top)
    };
    (0..n).flat_map(with).collect()
}

/// As for a real key, the first mt columns are independent, so ciphertexts reach every syndrome.
fn systematic_code(size: Size, has_zero: bool, random: &mut fastrand::Rng) -> Code {
    loop {
        let code = Code::small(size, random);
        let mut seen = HashSet::new();
        let is_new = |word| seen.insert(code.syndromes(&ones(word), 1, size.t));
        if code.support.contains(&0) == has_zero && (0..1 << size.r()).all(is_new) {
            return code;
        }
    }
}

/// The reference is the specification's own condition: an error of weight t with this syndrome.
fn try_every_syndrome(configuration: Configuration, codes: usize) {
    let (size, mut random) = (configuration.size, fastrand::Rng::with_seed(1));
    let mut decoder = Decoder::new(configuration);
    let mut timelines = Vec::new();
    for round in 0..codes {
        let has_zero = size.n == 1 << size.m || round % 2 == 0;
        let code = systematic_code(size, has_zero, &mut random);
        let syndrome = |word| code.syndromes(&ones(word), 1, size.t);
        let errors = subsets(size.n, size.t).into_iter();
        let errors: HashMap<_, _> = errors.map(|e| (syndrome(e), bits(e, size.n))).collect();

        decoder.load(&code);
        let mut decoded = 0;
        for ciphertext in 0..1 << size.r() {
            let decoding = decoder.decode(&bits(ciphertext, size.r()));
            let expected = errors.get(&syndrome(ciphertext));
            assert_eq!(decoding.error.as_ref(), expected, "{code:?} {ciphertext}");
            decoded += usize::from(expected.is_some());
            timelines.push(decoding.timeline);
        }
        assert_eq!(decoded, subsets(size.n, size.t).len());
    }
    timelines.dedup();
    assert_eq!(timelines.len(), 1, "the cycles depend on the data");
}

#[test]
fn the_verdict_is_the_validity_check_on_every_syndrome() {
    for configuration in QUICK {
        try_every_syndrome(configuration, 2);
    }
}

#[test]
#[ignore = "slow"]
fn the_verdict_is_the_validity_check_on_every_syndrome_of_more_codes() {
    for configuration in [
        Configuration::new(Size::new(4, 16, 2), 1, 0, 1),
        Configuration::new(Size::new(4, 16, 3), 4, 1, 1),
        Configuration::new(Size::new(5, 30, 3), 4, 0, 1),
        Configuration::new(Size::new(5, 32, 3), 1, 3, 8),
        Configuration::new(Size::new(5, 32, 3), 2, 4, 2).with_syndrome_bits(2),
        Configuration::new(Size::new(6, 48, 2), 3, 1, 2),
    ] {
        try_every_syndrome(configuration, 4);
    }
}

/// A code, and a ciphertext that is its own error vector.
fn secret(size: Size, random: &mut fastrand::Rng) -> (Code, Vec<bool>, Vec<bool>) {
    let error = random.choice(subsets(size.r(), size.t)).unwrap();
    let code = Code::small(size, random);
    (code, bits(error, size.r()), bits(error, size.n))
}

#[test]
fn a_reset_in_any_cycle_wipes_everything_and_leaves_it_usable() {
    for configuration in QUICK {
        let mut random = fastrand::Rng::with_seed(2);
        let mut decoder = Decoder::new(configuration);
        let mut wiped = None;
        for cycles in 0.. {
            let (code, ciphertext, error) = secret(configuration.size, &mut random);
            decoder.load(&code);
            assert_eq!(decoder.decode(&ciphertext).error, Some(error));
            let finished = decoder.decode_within(&ciphertext, cycles).is_some();
            decoder.reset();
            let state = decoder.state();
            assert!(*wiped.get_or_insert(state.clone()) == state, "{cycles}");
            if finished {
                break;
            }
        }
    }
}

#[test]
fn nothing_of_a_ciphertext_stays_and_of_a_key_only_what_was_prepared() {
    for configuration in QUICK {
        let mut random = fastrand::Rng::with_seed(3);
        let mut decoder = Decoder::new(configuration);
        let mut states = HashSet::new();
        for _ in 0..20 {
            let (code, valid, _) = secret(configuration.size, &mut random);
            decoder.load(&code);
            decoder.decode(&valid);
            let state = decoder.state();
            decoder.decode(&bits(random.u64(..), valid.len()));
            assert!(decoder.state() == state);
            states.insert(state);
        }
        assert_eq!(states.len(), if configuration.is_fast() { 20 } else { 1 });
    }
}

#[test]
fn pauses_on_the_streams_change_nothing() {
    for configuration in QUICK {
        let mut random = fastrand::Rng::with_seed(4);
        let mut decoder = Decoder::new(configuration);
        decoder.stalls = Some(random.fork());
        for _ in 0..300 {
            let (code, ciphertext, error) = secret(configuration.size, &mut random);
            decoder.load(&code);
            assert_eq!(decoder.decode(&ciphertext).error, Some(error));
        }
    }
}

#[test]
fn parameters_that_cannot_work_are_refused_by_name() {
    let size = Size::new(5, 28, 2);
    for (configuration, cause) in [
        (Configuration::new(Size::new(5, 40, 2), 2, 0, 1), "N <= 2^M"),
        (Configuration::new(size, 4, 0, 1), "BlockLen must"),
        (Configuration::new(size, 2, 0, 2), "Lanes is 1"),
        (Configuration::new(size, 2, 1, 8), "divides N"),
        (
            Configuration::new(size, 2, 0, 1).with_syndrome_bits(2),
            "SyndromeBits must",
        ),
    ] {
        let error = model::lint("goppa_decoder", &configuration.parameters()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
