//! What is left in the core's registers and memories. Verilator's whole state is compared, so a
//! secret cannot hide in any form. That state has each memory's last write address, which is why
//! some tests play one round before the two that they compare.

use goppa_hardware::kem::{
    Core,
    command::*,
    inputs::{Exchange, KeyPair},
    status,
};

use crate::FAST;

const NONE: [usize; 0] = [];

fn state(core: &mut Core) -> Vec<u8> {
    core.bus.release_streams();
    core.bus.core.state()
}

fn differences(first: &[u8], second: &[u8]) -> Vec<usize> {
    let all = 0..first.len();
    all.filter(|&at| first[at] != second[at]).take(20).collect()
}

/// Plays with two sets of secrets on one core. The states must differ before a wipe, and not after.
fn assert_wiped(core: &mut Core, name: &str, play: impl Fn(&mut Core, usize)) {
    let [first, second] = [0, 1].map(|secrets| {
        play(core, secrets);
        let before = core.bus.core.state();
        core.wipe();
        (before, state(core))
    });
    assert!(first.0 != second.0, "{name}: nothing was there to wipe");
    assert_eq!(differences(&first.1, &second.1), NONE, "{name}");
}

fn wait(core: &mut Core, cycles: usize) {
    (0..cycles).for_each(|_| core.bus.cycle());
    assert_ne!(core.status() & status::BUSY, 0);
}

#[test]
fn a_wipe_leaves_nothing_whenever_it_comes() {
    let core = &mut Core::new(&FAST, None);
    let pairs = KeyPair::unmoved_and_moved(core.size);
    let exchanges =
        [0, 1].map(|it| Exchange::retrying(core.size, &pairs[it].public, true, 0, it as u8));

    for cycles in [60, 400, 3000] {
        assert_wiped(core, "encapsulation", |core, secrets| {
            core.bus.entropy.extend(&exchanges[secrets].entropy);
            core.bus.send(&pairs[secrets].public);
            core.start(ENCAPSULATE | CONFIRM);
            wait(core, cycles);
        });
    }
    for cycles in [1000, 3000] {
        assert_wiped(core, "decapsulation", |core, secrets| {
            core.load(&pairs[secrets].secret);
            core.bus.send(&exchanges[secrets].ciphertext);
            core.start(DECAPSULATE | CONFIRM);
            wait(core, cycles);
        });
    }
    assert_wiped(core, "a secret that is not taken", |core, secrets| {
        core.load(&pairs[secrets].secret);
        core.bus.is_blocked = true;
        core.bus.send(&exchanges[secrets].ciphertext);
        core.start(DECAPSULATE | CONFIRM);
        core.run_until(|bus| bus.core.is("out_tvalid_o"));
    });
    assert_wiped(core, "sorting", |core, secrets| {
        core.start_generating(&pairs[secrets]);
        wait(core, 12_000);
    });
    assert_wiped(core, "the public key's first block", |core, secrets| {
        core.start_generating(&pairs[secrets]);
        core.run_until(|bus| !bus.partial.is_empty());
    });

    assert_eq!(core.order(DECAPSULATE), Err(status::NO_KEY));
    core.load(&pairs[0].secret);
    let shared = core.decapsulate(&exchanges[0].ciphertext, true);
    assert_eq!(shared, exchanges[0].shared);
}

#[test]
fn a_wipe_waits_for_neither_stream_and_ends_both_packets() {
    let core = &mut Core::new(&FAST, None);
    let pair = KeyPair::new(core.size, "f", &goppa_hardware::key_seed(0));
    let exchange = Exchange::retrying(core.size, &pair.public, false, 0, 0);
    let wipe = |core: &mut Core| {
        core.start(WIPE);
        core.run_until(|bus| bus.core.is("idle_o"));
        core.status()
    };

    core.load(&pair.secret);
    core.bus.is_blocked = true;
    core.bus.send(&exchange.ciphertext);
    core.start(DECAPSULATE);
    core.run_until(|bus| bus.core.is("out_tvalid_o"));
    let offered = core.bus.core.bytes("out_tdata_o").to_vec();
    assert_eq!(wipe(core), status::OUTPUT_CUT);
    core.bus.is_blocked = false;
    core.run_until(|bus| !bus.packets.is_empty());
    assert_eq!(core.finish(), Ok(vec![offered]));

    core.start(LOAD_KEY);
    assert_eq!(wipe(core), status::INPUT_CUT);
    core.bus.send(&[1; 1000]);
    core.run_until(|bus| bus.unsent() == 0);
    assert_eq!(core.status(), 0);
    core.load(&pair.secret);
    let shared = core.decapsulate(&exchange.ciphertext, false);
    assert_eq!(shared, exchange.shared);
}

#[test]
#[ignore = "slow"]
fn a_generated_key_goes_with_a_wipe_or_a_load() {
    let core = &mut Core::new(&FAST, None);
    let pairs = KeyPair::unmoved_and_moved(core.size);
    assert_wiped(core, "a key and its seed", |core, secrets| {
        core.generate(&pairs[secrets]);
    });
    for cycles in [100, 60_000, 220_000] {
        assert_wiped(core, "an export", |core, secrets| {
            core.generate(&pairs[secrets]);
            core.start(EXPORT_KEY);
            wait(core, cycles);
        });
    }

    let [first, second] = pairs.each_ref().map(|pair| {
        core.generate(pair);
        core.export_key();
        core.load(&pairs[0].secret);
        state(core)
    });
    assert_eq!(differences(&first, &second), NONE);
}

#[test]
fn an_exchange_leaves_nothing_but_the_key() {
    let core = &mut Core::new(&FAST, None);
    let pair = KeyPair::new(core.size, "f", &goppa_hardware::key_seed(0));
    core.load(&pair.secret);
    let [_, first, second] = [2, 0, 1].map(|number| {
        let exchange = Exchange::retrying(core.size, &pair.public, true, 1, number);
        let [mut ciphertext, _] = core.encapsulate(&pair.public, &exchange.entropy, true);
        let after_encapsulation = state(core);
        ciphertext[0] ^= number;
        core.decapsulate(&ciphertext, true);
        [after_encapsulation, state(core)]
    });
    assert_eq!(differences(&first[0], &second[0]), NONE, "encapsulation");
    assert_eq!(differences(&first[1], &second[1]), NONE, "decapsulation");
}

#[test]
fn a_command_that_fails_leaves_nothing() {
    let core = &mut Core::new(&FAST, None);
    let [_, first, second] = [2, 0, 1].map(|number| {
        let pair = KeyPair::new(core.size, "f", &goppa_hardware::key_seed(number));
        let expanded = pair.secret.expand_for_hardware().unwrap();
        core.load(&pair.secret);
        let outcome = core.run(LOAD_KEY, &expanded.as_bytes()[..1000]);
        assert_eq!(outcome, Err(status::SHORT_INPUT));
        let after_load = state(core);

        let exchange = Exchange::retrying(core.size, &pair.public, true, 0, number);
        core.bus.entropy.extend(&exchange.entropy);
        let outcome = core.run(ENCAPSULATE | CONFIRM, &pair.public[..100_000]);
        assert_eq!(outcome, Err(status::SHORT_INPUT));
        let after_encapsulation = state(core);
        core.wipe();
        [after_load, after_encapsulation]
    });
    assert_eq!(differences(&first[0], &second[0]), NONE, "load");
    assert_eq!(differences(&first[1], &second[1]), NONE, "encapsulation");
}
