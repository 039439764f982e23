//! `systemizer-cycles SIZE SYSTEMIZER BLOCK_BITS` simulates a singular attempt, a successful one and
//! the scrub after it, checks the key, and prints the cycles as JSON for `cargo xtask measure`.

use std::{env, process::ExitCode};

use goppa_hardware::{
    code::{SIZES, Size},
    systemizer::{Bench, library_key, with_repeated_column},
};

fn arguments() -> Option<(Size, usize, usize)> {
    let numbers = env::args().skip(1).map(|argument| argument.parse().ok());
    let [number, systemizer, block_bits] = numbers.collect::<Option<Vec<usize>>>()?[..] else {
        return None;
    };
    let size = SIZES.into_iter().find(|size| size.number() == number)?;
    Some((size, systemizer, block_bits))
}

fn main() -> ExitCode {
    let Some((size, systemizer, block_bits)) = arguments() else {
        eprintln!("usage: systemizer-cycles SIZE SYSTEMIZER BLOCK_BITS, such as 348864 2 96");
        return ExitCode::from(2);
    };
    let (code, key) = library_key(size, 1);
    let mut bench = Bench::new(size, systemizer, block_bits);
    let failure = bench.attempt(&with_repeated_column(&code, size.r() - 1), || true);
    let success = bench.attempt(&code, || true);
    assert!(failure.key.is_none(), "a singular matrix gave a key");
    assert!(success.key == Some(key), "the key is not the library's");
    let cycles = serde_json::json!({
        "failure": failure.cycles,
        "success": success.cycles,
        "scrub": bench.wait_until_idle(),
    });
    println!("{cycles}");
    ExitCode::SUCCESS
}
