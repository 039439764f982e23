//! The SHAKE256 core against a software SHAKE256.

use fastrand::Rng;
use goppa_hardware::{simulation::Simulation, vectors::shake256};

const RATE: usize = 136;

/// The core with each number of folds.
fn cores() -> [(Simulation, usize); 2] {
    [2, 4].map(|folds| {
        (
            Simulation::new("goppa_shake256", &[("Folds", folds)]),
            folds,
        )
    })
}

fn clear(core: &mut Simulation) {
    core.set("clear_i", true);
    core.tick();
    core.set("clear_i", false);
}

/// Hashes `message` into `words` words. Either port stalls in `stalls` cycles out of four.
fn hash(
    core: &mut Simulation,
    message: &[u8],
    words: usize,
    stalls: u8,
    random: &mut Rng,
) -> Vec<u8> {
    let (mut sent, mut output, deadline) = (0, Vec::new(), core.cycle + 10_000);
    while output.len() < 4 * words {
        assert!(core.cycle < deadline, "the core hangs");
        let valid = sent < message.len() && random.u8(..4) >= stalls;
        let ready = random.u8(..4) >= stalls;
        let (byte, last) = if valid {
            (message[sent], sent + 1 == message.len())
        } else {
            (random.u8(..), random.bool())
        };
        core.set("absorb_valid_i", valid);
        core.set("absorb_i", byte);
        core.set("absorb_last_i", last);
        core.set("squeeze_ready_i", ready);
        sent += usize::from(valid && core.is("absorb_ready_o"));
        if ready && core.is("squeeze_valid_o") {
            output.extend(core.bytes("squeeze_o"));
        }
        core.tick();
    }
    output
}

fn bytes(len: usize, random: &mut Rng) -> Vec<u8> {
    (0..len).map(|_| random.u8(..)).collect()
}

#[test]
fn every_length_up_to_three_blocks_hashes_right_under_stalls() {
    let random = &mut Rng::with_seed(1);
    for (mut core, _) in cores() {
        for len in 1..=3 * RATE + 1 {
            for stalls in [0, 2] {
                let (message, words) = (bytes(len, random), random.usize(1..RATE));
                clear(&mut core);
                let output = hash(&mut core, &message, words, stalls, random);
                assert_eq!(output, shake256(&[&message], 4 * words), "{len} bytes");
            }
        }
    }
}

#[test]
fn a_block_takes_the_stated_cycles() {
    let random = &mut Rng::with_seed(2);
    for (mut core, folds) in cores() {
        clear(&mut core);
        let start = core.cycle;
        hash(&mut core, &bytes(RATE + 32, random), 2 * 34, 0, random);
        // The last word is taken as its first chunk leaves.
        let chunks = (RATE - 32 + 2 * RATE - 4) * folds / 8 + 1;
        assert_eq!(
            core.cycle - start,
            RATE + 32 + chunks + 3 * 24 * (folds + 1) + 2
        );
    }
}

#[test]
fn a_clear_in_any_cycle_leaves_nothing_of_the_message() {
    let random = &mut Rng::with_seed(3);
    for (mut core, _) in cores() {
        let mut states = |cycles: usize, random: &mut Rng| {
            clear(&mut core);
            for cycle in 0..cycles {
                core.set("absorb_valid_i", true);
                core.set("absorb_i", random.u8(1..));
                core.set("absorb_last_i", cycle == 170);
                core.set("squeeze_ready_i", true);
                core.tick();
            }
            for input in [
                "absorb_valid_i",
                "absorb_i",
                "absorb_last_i",
                "squeeze_ready_i",
            ] {
                core.set(input, 0u8);
            }
            let before = core.state();
            clear(&mut core);
            core.tick();
            (before, core.state())
        };
        for cycles in 2..520 {
            let (first, second) = (states(cycles, random), states(cycles, random));
            assert!(first.0 != second.0, "the state does not show the message");
            assert!(first.1 == second.1, "after {cycles} cycles");
        }
    }
}
