//! Fuzz targets for everything that takes bytes. Each panics on a wrong result, so it finds more than
//! crashes. `cargo xtask check fuzz --full` runs them under libFuzzer and AddressSanitizer.

pub mod age_file;
pub mod age_keys;
pub mod c_library;
mod choices;
pub mod kem;
pub mod key_file;
pub mod lwe;
mod runs;

/// A function to fuzz.
pub struct Target {
    /// Its program in `fuzz_targets/`.
    pub name: &'static str,
    /// Tries one input.
    pub run: fn(&[u8]),
    /// Makes the inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub const TARGETS: [Target; 6] = [
    age_file::TARGET,
    age_keys::TARGET,
    c_library::TARGET,
    kem::TARGET,
    key_file::TARGET,
    lwe::TARGET,
];

/// Every error can be printed, and says something.
fn explained<T>(result: Result<T, impl std::error::Error>) -> Option<T> {
    result
        .inspect_err(|error| assert!(!error.to_string().is_empty()))
        .ok()
}
