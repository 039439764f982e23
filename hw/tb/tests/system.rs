//! The C driver, in the reference system's firmware.

use goppa::SecretKey;
use goppa_hardware::{
    code::SIZES,
    kem::{
        command::{CONFIRM, MOVE_PIVOTS},
        inputs::{Exchange, KeyPair},
        status,
    },
    key_seed,
    system::{
        Call::*,
        STACK, System,
        exchange::{self, LENGTHS},
    },
};

const TIMEOUT: u32 = 0x4;
const FAILED: u32 = u32::MAX;

fn pair(number: u8) -> KeyPair {
    KeyPair::new(SIZES[0], "f", &key_seed(number))
}

fn waits(system: &mut System, by_interrupt: bool, timeout: u32) {
    system.call(WaitBy, timeout + u32::from(by_interrupt), [], &[]);
}

/// Whether eight bytes of `secret` in a row lie on the firmware's stack.
fn is_on_the_stack(system: &mut System, secret: &[u8]) -> bool {
    let stack = system.read(STACK);
    let pieces = std::collections::HashSet::<&[u8]>::from_iter(secret.windows(8));
    stack.windows(8).any(|bytes| pieces.contains(bytes))
}

#[test]
fn the_firmware_and_the_command_exchange_both_ways() {
    let system = &mut System::new(None);
    let (_, desk) = exchange::both_ways(system);
    let (result, _) = system.try_call(Decapsulate, 0, [32], &[&[0; 96]]);
    assert_eq!(
        result,
        status::NO_KEY,
        "NIST's calls left a key in the core"
    );
    exchange::with_loaded_key(system, &desk);
}

#[test]
fn decapsulation_takes_one_time_and_leaves_no_key_on_the_stack() {
    let [first, second] = [0, 1].map(|number| {
        let (system, pair) = (&mut System::new(None), pair(number));
        waits(system, false, 100_000);
        let mut ciphertext = Exchange::retrying(SIZES[0], &pair.public, false, 0, 0).ciphertext;
        ciphertext[0] ^= number;
        let [shared] = system.call(Dec, 0, [32], &[&ciphertext, pair.secret.as_bytes()]);
        let expected = pair.secret.decapsulate(&ciphertext).unwrap();
        assert_eq!(shared, expected.as_bytes());
        let expanded = pair.secret.expand_for_hardware().unwrap();
        assert!(!is_on_the_stack(system, expanded.as_bytes()));
        (system.cycles, system.read(STACK))
    });
    assert_eq!(first.0, second.0);
    assert!(first.1 == second.1, "the stack depends on the key");
}

#[test]
fn a_timeout_is_reported_and_the_next_call_is_right() {
    let (system, pair) = (&mut System::new(None), pair(2));
    let exchange = Exchange::retrying(SIZES[0], &pair.public, true, 0, 0);
    let expanded = pair.secret.expand_for_hardware().unwrap();
    // The public key's 65,280 beats are cut short after the first timeout, and end after the second.
    for (by_interrupt, timeout, most) in [(false, 20_000, 45_000), (true, 70_000, 138_000)] {
        waits(system, by_interrupt, timeout);
        system.entropy = None;
        let failure = system.try_call(Encapsulate, 0, [96, 32], &[&pair.public]);
        assert_eq!(failure, (TIMEOUT, [vec![0; 96], vec![0; 32]]));
        assert!((timeout as usize..most).contains(&system.cycles));

        system.call(LoadExpanded, 0, [], &[expanded.as_bytes()]);
        let [shared] = system.call(Decapsulate, CONFIRM, [32], &[&exchange.ciphertext]);
        assert_eq!(shared, exchange.shared);
    }
}

#[test]
#[ignore = "slow"]
fn so_it_is_in_the_middle_of_a_public_key() {
    let (system, pair) = (&mut System::new(None), pair(2));
    waits(system, true, 200_000);
    let (result, [public]) = system.try_call(Generate, MOVE_PIVOTS, [LENGTHS[0]], &[]);
    assert!(result == TIMEOUT && public.iter().all(|&byte| byte == 0));

    let [ciphertext, shared] = system.call(Encapsulate, CONFIRM, [128, 32], &[&pair.public]);
    let secret = SecretKey::from_bytes(SIZES[0].set("pcf"), pair.secret.as_bytes()).unwrap();
    assert_eq!(secret.decapsulate(&ciphertext).unwrap().as_bytes(), shared);

    let blank = system.try_call(Encapsulate, 0, [96, 32], &[&vec![0xff; LENGTHS[0]]]);
    assert_eq!(blank, (status::BLANK_KEY, [vec![0; 96], vec![0; 32]]));
}

#[test]
#[ignore = "slow"]
fn a_locked_core_makes_keys_only_for_itself() {
    let system = &mut System::new(None);
    system.call(Lock, 0, [], &[]);
    let (result, keys) = system.try_call(Keypair, 0, [LENGTHS[0], LENGTHS[1]], &[]);
    assert!(result == FAILED && keys.concat().iter().all(|&byte| byte == 0));

    let [public] = system.call(Generate, 0, [LENGTHS[0]], &[]);
    let exchange = Exchange::retrying(SIZES[0], &public, false, 0, 0);
    let [shared] = system.call(Decapsulate, 0, [32], &[&exchange.ciphertext]);
    assert_eq!(shared, exchange.shared);
}
