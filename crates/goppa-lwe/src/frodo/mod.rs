//! FrodoKEM and eFrodoKEM. Start with `kem.rs`, which has the specification's algorithms.

mod check;
mod encoding;
mod entry;
mod hash;
mod kem;
mod lean;
mod params;
mod public_matrix;
mod room;
mod secret_key;
#[cfg(test)]
mod tests;

pub use lean::Lean;
pub use params::{Generator, Params, Size};
