//! What may leave the core of a key, and when.

use goppa_hardware::kem::{
    Core,
    command::*,
    design::Design,
    inputs::{Exchange, KeyPair},
    register,
    status::*,
};

use crate::FAST;

#[test]
fn only_a_reset_lifts_the_lock() {
    let mut core = Core::new(&FAST, Some(10));
    let pair = KeyPair::new(core.size, "f", &goppa_hardware::key_seed(10));
    core.start_generating(&pair);
    core.start(LOCK);
    assert!(core.finish_generating() == pair.public);
    assert_eq!(core.status(), HAS_KEY | LOCKED);
    for command in [EXPORT_SEED, EXPORT_KEY] {
        assert_eq!(core.order(command), Err(EXPORT_LOCKED));
    }
    core.bus.release_streams();
    let state = core.bus.core.state();
    let is_seed = |bytes: &[u8]| bytes == &pair.last_seed()[4..12];
    assert!(!state.windows(8).any(is_seed), "the seed is kept");
    let exchange = Exchange::retrying(core.size, &pair.public, false, 0, 10);
    let shared = core.decapsulate(&exchange.ciphertext, false);
    assert_eq!(shared, exchange.shared);

    core.wipe();
    assert_eq!(core.order(EXPORT_SEED), Err(EXPORT_LOCKED));
    core.bus.core.reset();
    assert_eq!(core.finish(), Ok(vec![]));
    assert_eq!(core.order(EXPORT_SEED), Err(NO_KEY));
}

#[test]
#[ignore = "slow"]
fn by_default_nothing_can_be_exported() {
    let mut core = Core::new(&Design::named("348864").build(), None);
    assert_eq!(core.bus.read(register::FEATURES), Ok(0x0c_20_0f));
    let [_, pair] = KeyPair::unmoved_and_moved(core.size);
    core.generate(&pair);
    assert_eq!(core.status(), HAS_KEY);
    for command in [EXPORT_SEED, EXPORT_KEY] {
        assert_eq!(core.order(command), Err(UNKNOWN_COMMAND));
    }
    let exchange = Exchange::retrying(core.size, &pair.public, false, 0, 10);
    let shared = core.decapsulate(&exchange.ciphertext, false);
    assert_eq!(shared, exchange.shared);
}
