//! Two copies of the core, on different secrets under the same stalls, must look alike in every cycle.

use goppa_hardware::kem::{
    Core,
    bus::Observation,
    design::Built,
    inputs::{Exchange, KeyPair},
};

use crate::FAST;

/// The first cycle in which two copies differ. `play` gets each copy and its number.
fn first_difference(built: &Built, play: impl Fn(&mut Core, u8)) -> Option<usize> {
    let [first, second]: [Vec<Observation>; 2] = [0, 1].map(|copy| {
        let mut core = Core::powered_on(built, 1 + i32::from(copy), Some(9));
        core.bus.trace = Some(Vec::new());
        play(&mut core, copy);
        core.bus.trace.take().unwrap()
    });
    (0..first.len().max(second.len())).find(|&cycle| first.get(cycle) != second.get(cycle))
}

/// Encapsulates, and decapsulates. Copy 0 gets good ciphertexts. Copy 1 gets one that does not
/// decode, one with a wrong confirmation, and zeros.
fn exchange(core: &mut Core, public: &[u8], copy: u8) {
    for confirm in [false, true] {
        let expected = Exchange::retrying(core.size, public, confirm, 1, copy);
        let [good, shared] = core.encapsulate(public, &expected.entropy, confirm);
        assert_eq!(shared, expected.shared);

        let mut flipped = good.clone();
        *flipped.last_mut().unwrap() ^= 1;
        for bad in [flipped, vec![0; good.len()]] {
            let ciphertext = if copy == 0 { &good } else { &bad };
            assert_eq!(core.decapsulate(ciphertext, confirm) == shared, copy == 0);
        }
    }
}

pub fn exchanges(built: &Built) {
    let difference = first_difference(built, |core, copy| {
        let (public, secret) = core
            .size
            .set("f")
            .generate_from_seed(&goppa_hardware::key_seed(copy))
            .unwrap();
        core.load(&secret);
        exchange(core, public.as_bytes(), copy);
    });
    assert_eq!(difference, None);
}

#[test]
fn every_command_has_one_timing_whatever_the_pivots() {
    let pairs = KeyPair::unmoved_and_moved(FAST.design.size());
    let difference = first_difference(&FAST, |core, copy| {
        let pair = &pairs[usize::from(copy)];
        core.generate(pair);
        assert!(core.export_key() == pair.secret.as_bytes());
        exchange(core, &pair.public, copy);
        core.load(&pair.secret);
        core.wipe();
    });
    assert_eq!(difference, None);
}

#[test]
#[ignore = "slow"]
fn keys_with_a_failed_attempt_have_one_timing() {
    let difference = first_difference(&FAST, |core, copy| {
        let pair = KeyPair::retrying(core.size, 1, copy);
        core.generate(&pair);
        assert_eq!(core.export_seed(), pair.last_seed());
    });
    assert_eq!(difference, None);
}

#[test]
fn the_comparison_sees_a_retry() {
    let pair = KeyPair::new(FAST.design.size(), "f", &goppa_hardware::key_seed(0));
    let difference = first_difference(&FAST, |core, copy| {
        let exchange = Exchange::retrying(core.size, &pair.public, false, copy.into(), 0);
        core.encapsulate(&pair.public, &exchange.entropy, false);
    });
    assert!(difference.is_some());
}
