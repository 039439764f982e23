//! What the test benches share: Verilator's models as Rust values, and plain mathematics to hold
//! them to. The Rust library is the reference for whole operations.

pub mod code;
pub mod decoder;
pub mod field;
pub mod kem;
pub mod model;
pub mod simulation;
pub mod system;
pub mod systemizer;
pub mod vectors;

/// A key's seed for each number.
pub fn key_seed(number: u8) -> [u8; 32] {
    std::array::from_fn(|i| number.wrapping_add(8 * i as u8))
}
