//! Wrong commands and wrong packets: each names its cause, sends nothing and leaves the core usable.

use goppa::PublicKey;
use goppa_hardware::kem::{
    Core,
    bus::SlaveError,
    command::*,
    design::Built,
    flagged,
    inputs::{Exchange, KeyPair},
    register,
    status::*,
};

use crate::{ENCAPSULATOR, FAST};

#[test]
fn the_registers_describe_the_design_and_refuse_other_accesses() {
    let mut core = Core::new(&ENCAPSULATOR, Some(5));
    let lanes = (ENCAPSULATOR.design.get("BlockBits") / 8) as u32;
    assert_eq!(core.bus.read(register::SIZE), Ok(6960119));
    assert_eq!(core.bus.read(register::FEATURES), Ok(lanes << 16 | 0x2004));
    for address in [register::COMMAND, 0x05, 0x14, 0x1c] {
        assert_eq!(core.bus.read(address), Err(SlaveError));
    }
    for (address, strobes) in [
        (register::STATUS, 0xf),
        (0x01, 0xf),
        (register::COMMAND, 0x7),
    ] {
        let written = core.bus.write(address, ENCAPSULATE, strobes);
        assert_eq!((written, core.status()), (Err(SlaveError), 0));
    }
    for left_out in [GENERATE, DECAPSULATE, LOAD_KEY, EXPORT_SEED, EXPORT_KEY] {
        assert_eq!(core.order(left_out), Err(UNKNOWN_COMMAND));
    }
}

#[test]
fn a_wrong_command_is_refused_and_disturbs_nothing() {
    let mut core = Core::new(&FAST, Some(6));
    let pair = KeyPair::new(core.size, "f", &goppa_hardware::key_seed(6));
    let exchange = Exchange::retrying(core.size, &pair.public, false, 0, 6);
    assert_eq!(core.order(DECAPSULATE), Err(NO_KEY));
    core.load(&pair.secret);
    assert_eq!(core.order(EXPORT_SEED), Err(NO_KEY));
    for word in [
        0,
        LOCK + 1,
        8 | WIPE,
        CONFIRM | GENERATE,
        CONFIRM | WIPE,
        MOVE_PIVOTS | DECAPSULATE,
        MOVE_PIVOTS | LOCK,
        1 << 31 | DECAPSULATE,
    ] {
        assert_eq!(core.order(word), Err(UNKNOWN_COMMAND), "{word:#x}");
    }

    core.bus.send(&exchange.ciphertext);
    core.start(DECAPSULATE);
    assert_eq!(core.status(), BUSY | HAS_KEY);
    core.start(GENERATE);
    assert_eq!(core.status(), BUSY | HAS_KEY | WAS_BUSY);
    core.start(CONFIRM);
    core.run_until(|bus| bus.core.is("idle_o"));
    assert_eq!(core.status(), HAS_KEY | WAS_BUSY | UNKNOWN_COMMAND);
    assert_eq!(core.bus.packets, [exchange.shared]);
}

/// `packet` at wrong lengths, each with its error.
fn misfits(packet: &[u8], lanes: usize) -> Vec<(Vec<u8>, u32)> {
    let len = packet.len();
    let short = [0, (len - 1) / lanes * lanes, len - 1].map(|len| (len, SHORT_INPUT));
    let long = [len + 1, len + 3 * lanes].map(|len| (len, LONG_INPUT));
    let resized = |(len, error)| {
        (
            packet.iter().copied().chain([0; 96]).take(len).collect(),
            error,
        )
    };
    short.into_iter().chain(long).map(resized).collect()
}

pub fn bad_packets(built: &Built) {
    let mut core = Core::new(built, Some(7));
    let (size, lanes) = (core.size, built.design.get("InputBits") / 8);
    let (public, secret) = size
        .set("f")
        .generate_from_seed(&goppa_hardware::key_seed(7))
        .unwrap();
    let public = public.as_bytes();
    let exchanges = [false, true].map(|confirm| Exchange::retrying(size, public, confirm, 0, 7));

    // A bad seed or key leaves the core without a key.
    let expanded = secret.expand_for_hardware().unwrap();
    for (command, packet) in [
        (GENERATE, &goppa_hardware::key_seed(7)[..]),
        (LOAD_KEY, expanded.as_bytes()),
    ] {
        core.load(&secret);
        for (packet, error) in misfits(packet, lanes).into_iter().skip(2) {
            assert_eq!(core.run(command, &packet), Err(error), "{command}");
            assert_eq!(core.status(), error);
        }
    }

    core.load(&secret);
    for (exchange, confirm) in exchanges.iter().zip([false, true]) {
        let command = flagged(DECAPSULATE, confirm);
        for (packet, error) in misfits(&exchange.ciphertext, lanes) {
            assert_eq!(core.run(command, &packet), Err(error));
        }
        // Only 6960119 has any such bits.
        for bit in size.r()..size.r().next_multiple_of(8) {
            let mut padded = exchange.ciphertext.clone();
            padded[bit / 8] |= 1 << (bit % 8);
            assert_eq!(core.run(command, &padded), Err(PADDING));
        }
        assert_eq!(
            core.decapsulate(&exchange.ciphertext, confirm),
            exchange.shared
        );
    }

    let [exchange, _] = exchanges;
    for (packet, error) in misfits(public, lanes).into_iter().skip(1).take(3) {
        core.bus.entropy.extend(&exchange.entropy);
        assert_eq!(core.run(ENCAPSULATE, &packet), Err(error));
    }
    let given = core.encapsulate(public, &exchange.entropy, false);
    assert_eq!(core.decapsulate(&given[0], false), exchange.shared);
    assert_eq!(given, [exchange.ciphertext, exchange.shared]);
}

#[test]
fn a_packet_of_the_wrong_length_is_discarded() {
    bad_packets(&FAST);
}

#[test]
fn padding_in_a_public_key_is_reported() {
    let mut core = Core::new(&ENCAPSULATOR, None);
    let size = core.size;
    let (public, _) = size
        .set("f")
        .generate_from_seed(&goppa_hardware::key_seed(8))
        .unwrap();
    let public = public.as_bytes();
    let exchange = Exchange::retrying(size, public, true, 0, 8);
    let row_len = public.len() / size.r();

    // Row 0 ends in the middle of a word, row 12 in its first byte and row 31 in its last.
    for (row, bit) in [(0, 7), (12, 6), (31, 5), (size.r() - 1, 5)] {
        let mut padded = public.to_vec();
        padded[(row + 1) * row_len - 1] |= 1 << bit;
        core.bus.entropy.extend(&exchange.entropy);
        assert_eq!(core.run(ENCAPSULATE | CONFIRM, &padded), Err(PADDING));
    }

    let given = core.encapsulate(public, &exchange.entropy, true);
    assert_eq!(given, [exchange.ciphertext, exchange.shared]);
}

/// Runs of 0x00 and 0xFF on both sides of each rule's edge. The library says which are blank.
pub fn blank_keys(built: &Built) {
    let mut core = Core::new(built, None);
    let pair = KeyPair::new(core.size, "f", &goppa_hardware::key_seed(9));
    let exchange = Exchange::retrying(core.size, &pair.public, false, 0, 9);
    let (len, mut verdicts) = (pair.public.len(), Vec::new());
    for (run, fill) in [
        (0..len, 0),
        (len - 8..len, 0),
        (len - 7..len, 0),
        (4096 - 16..4096, 0xff),
        (4096 - 15..4096 + 32, 0xff),
        (8192 - 32..8192 - 1, 0),
        (len / 4096 * 4096 - 16..len / 4096 * 4096, 0),
    ] {
        let mut public = pair.public.clone();
        public[run.clone()].fill(fill);
        let is_blank = PublicKey::borrowed(core.size.set(""), &public)
            .and_then(|public| public.encapsulate())
            .is_err();
        core.bus.entropy.extend(&exchange.entropy);
        let error = core.run(ENCAPSULATE, &public).err();
        assert_eq!(error, is_blank.then_some(BLANK_KEY), "{run:?}");
        verdicts.push(is_blank);
    }
    assert_eq!(verdicts, [true, true, false, true, false, false, true]);
}

#[test]
fn a_blank_public_key_is_refused_as_the_library_does() {
    blank_keys(&FAST);
}

#[test]
fn a_stuck_seed_is_refused_as_the_library_does() {
    let mut core = Core::new(&FAST, None);
    for (equal, byte) in [(32, 0), (32, 0xff), (16, 0x5a), (15, 0)] {
        let mut seed = goppa_hardware::key_seed(1);
        seed[..equal].fill(byte);
        let is_stuck = core.size.set("f").generate_from_seed(&seed).is_err();
        assert_eq!(is_stuck, equal >= 16);
        core.bus.send(&seed);
        core.start(GENERATE | MOVE_PIVOTS);
        (0..100).for_each(|_| core.bus.cycle());
        assert_eq!(core.status() & ERRORS, u32::from(is_stuck) * ENTROPY_STUCK);
        core.wipe();
    }
}
