//! `goppa_public_key` against plain elimination on tiny codes, and against the library on real ones.

use fastrand::Rng;
use goppa_hardware::{
    code::{Code, SIZES, Size},
    field::to_bytes,
    model,
    systemizer::{Bench, SYSTEMIZERS, library_key, with_repeated_column},
};

/// Sizes and block widths. In the first, 30 rows leave two stages spare and the last right block is
/// not full. In the second everything divides.
const TINY: [(Size, usize); 2] = [(Size::new(6, 64, 5), 8), (Size::new(5, 32, 4), 4)];

/// Runs `test` on each systemizer for each of `shapes`, with a seeded generator.
fn for_each(shapes: &[(Size, usize)], test: impl Fn(&mut Bench, Size, &mut Rng)) {
    for &(size, block_bits) in shapes {
        for (systemizer, name) in SYSTEMIZERS.iter().enumerate() {
            println!("{name}, {size:?}, {block_bits} bits");
            let mut bench = Bench::new(size, systemizer, block_bits);
            test(&mut bench, size, &mut Rng::with_seed(systemizer as u64));
        }
    }
}

/// The matrix needs only that g has no root in the support.
fn random_code(size: Size, random: &mut Rng) -> Code {
    let field = size.field();
    let mut support: Vec<u16> = (0..1 << size.m).collect();
    random.shuffle(&mut support);
    support.truncate(size.n);
    loop {
        let goppa: Vec<u16> = (0..size.t)
            .map(|_| field.random(random))
            .chain([1])
            .collect();
        if support.iter().all(|&a| field.evaluate(&goppa, a) != 0) {
            return Code {
                size,
                goppa,
                support,
            };
        }
    }
}

/// Steps 4 to 6 of key generation, as the specification words them.
fn plain_key(code: &Code) -> Option<Vec<u8>> {
    let (size, field) = (code.size, code.size.field());
    let mut rows = vec![vec![false; size.n]; size.r()];
    for (column, &a) in code.support.iter().enumerate() {
        let mut entry = field.invert(field.evaluate(&code.goppa, a));
        for power in rows.chunks_mut(size.m) {
            for (bit, row) in power.iter_mut().enumerate() {
                row[column] = entry >> bit & 1 == 1;
            }
            entry = field.multiply(entry, a);
        }
    }
    for column in 0..size.r() {
        let pivot = rows.remove((column..size.r()).find(|&row| rows[row][column])?);
        for row in rows.iter_mut().filter(|row| row[column]) {
            row.iter_mut().zip(&pivot).for_each(|(x, y)| *x ^= y);
        }
        rows.insert(column, pivot);
    }
    Some(
        rows.iter()
            .flat_map(|row| to_bytes(&row[size.r()..]))
            .collect(),
    )
}

fn code_with_verdict(size: Size, succeeds: bool, random: &mut Rng) -> Code {
    std::iter::repeat_with(|| random_code(size, random))
        .find(|code| plain_key(code).is_some() == succeeds)
        .unwrap()
}

fn agrees_with_plain_elimination(bench: &mut Bench, size: Size, random: &mut Rng) {
    let mut verdicts = [0; 2];
    while verdicts.iter().any(|&count| count < 24) {
        let code = random_code(size, random);
        // The slowest reader holds the array up.
        let patience = [1, 2, 40][random.usize(..3)];
        let key = bench.attempt(&code, || random.u8(..patience) == 0).key;
        assert_eq!(key, plain_key(&code));
        verdicts[usize::from(key.is_some())] += 1;
    }
}

#[test]
fn keys_and_verdicts_are_those_of_plain_elimination_under_stalls() {
    for_each(&TINY, agrees_with_plain_elimination);
}

#[test]
fn a_missing_pivot_is_found_in_every_column_and_nothing_shows_which() {
    for_each(&TINY, |bench, size, random| {
        let failure = bench.attempt(&code_with_verdict(size, false, random), || true);
        assert_eq!(failure.key, None);
        let code = code_with_verdict(size, true, random);
        for column in 1..size.r() {
            let attempt = bench.attempt(&with_repeated_column(&code, column), || true);
            assert_eq!(attempt, failure, "column {column}");
        }
        // A spare stage sees this column, and must not ask for a pivot in it.
        let code = with_repeated_column(&code, size.r());
        assert_eq!(
            bench.attempt(&code, || true).key,
            Some(plain_key(&code).unwrap())
        );
    });
}

#[test]
fn addresses_and_handshakes_are_the_same_for_every_key() {
    for_each(&TINY, |bench, size, random| {
        let mut attempt = || {
            let mut stalls = Rng::with_seed(1);
            let code = code_with_verdict(size, true, random);
            let attempt = bench.attempt(&code, || stalls.u8(..20) == 0);
            (attempt, bench.wait_until_idle())
        };
        let (first, first_scrub) = attempt();
        for _ in 0..8 {
            let (other, scrub) = attempt();
            assert_ne!(other.key, first.key);
            assert_eq!((&other.trace, scrub), (&first.trace, first_scrub));
        }
    });
}

/// The state once the module is idle, with the inputs at rest.
fn idle_state(bench: &mut Bench) -> Vec<u8> {
    bench.wait_until_idle();
    bench.simulation.set("key_data_i", 0u16);
    bench.simulation.set("key_ready_i", false);
    bench.simulation.state()
}

fn is_scrubbed(bench: &mut Bench, size: Size, random: &mut Rng) {
    let mut state_after = |succeeds: bool, resets: bool| {
        bench.attempt(&code_with_verdict(size, succeeds, random), || true);
        if resets {
            bench.simulation.reset();
        }
        idle_state(bench)
    };
    assert!(state_after(true, false) == state_after(true, false));
    assert!(state_after(false, true) == state_after(false, true));
    // Without a scrub the comparison does see the secrets.
    assert!(state_after(false, false) != state_after(false, false));
}

#[test]
fn nothing_is_left_after_a_key_or_after_a_failure_and_a_reset() {
    for_each(&TINY, is_scrubbed);
}

#[test]
#[ignore = "slow"]
fn odd_shapes_give_right_keys_and_are_scrubbed() {
    let shapes = [
        // One left block and one right block, both narrower than the array.
        (Size::new(5, 31, 3), 32),
        // One pivot in the last phase.
        (Size::new(5, 32, 5), 12),
        // Two left blocks, and one column of T.
        (Size::new(6, 25, 4), 13),
    ];
    for_each(&shapes, agrees_with_plain_elimination);
    for_each(&shapes, is_scrubbed);
}

#[test]
fn a_reset_at_any_time_leaves_nothing_and_the_next_key_is_right() {
    for_each(&TINY, |bench, size, random| {
        let codes = [(); 3].map(|()| code_with_verdict(size, true, random));
        let span = bench.attempt(&codes[2], || true).cycles + bench.wait_until_idle();
        for cycles in (0..span).step_by(23) {
            let mut state_after = |code| {
                bench.start(code);
                bench.simulation.set("key_ready_i", true);
                (0..cycles).for_each(|_| bench.tick());
                bench.simulation.reset();
                idle_state(bench)
            };
            assert!(state_after(&codes[0]) == state_after(&codes[1]), "{cycles}");
            assert_eq!(bench.attempt(&codes[2], || true).key, plain_key(&codes[2]));
        }
    });
}

#[test]
fn bad_parameters_are_named() {
    for (name, value, message) in [
        ("Systemizer", 4, "Systemizer must be"),
        ("BlockBits", 3, "BlockBits must be"),
        ("N", 768, "N above M T"),
    ] {
        let errors = model::lint("goppa_public_key", &[(name, value)]).unwrap_err();
        assert!(errors.contains(message), "{errors}");
    }
}

/// A singular attempt, and then the library's key under stalls.
fn agrees_with_the_library(size: Size, systemizer: usize, block_bits: usize) {
    let (code, key) = library_key(size, 1);
    let mut bench = Bench::new(size, systemizer, block_bits);
    let singular = with_repeated_column(&code, size.r() - 1);
    assert_eq!(bench.attempt(&singular, || true).key, None);
    let mut random = Rng::with_seed(1);
    assert!(bench.attempt(&code, || random.bool()).key == Some(key));
}

#[test]
fn the_light_design_gives_the_librarys_key() {
    agrees_with_the_library(SIZES[0], 3, 32);
}

#[test]
#[ignore = "slow"]
fn every_systemizer_gives_the_librarys_key() {
    for systemizer in 0..SYSTEMIZERS.len() {
        agrees_with_the_library(SIZES[0], systemizer, 96);
    }
}

#[test]
#[ignore = "slow"]
fn every_early_abort_handles_1547_rows() {
    for systemizer in 1..SYSTEMIZERS.len() {
        agrees_with_the_library(SIZES[3], systemizer, 128);
    }
}

#[test]
#[ignore = "slow"]
fn the_other_sizes_give_the_librarys_key() {
    for (size, block_bits) in [(SIZES[1], 96), (SIZES[2], 128), (SIZES[4], 128)] {
        agrees_with_the_library(size, 3, block_bits);
    }
}
