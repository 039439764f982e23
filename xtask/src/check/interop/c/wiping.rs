//! Neither C library leaves a secret behind.

use anyhow::Result;

use super::prefix::{Linking, Prefix};
use crate::check::interop::wiping::{BOTH_SCHEMES, MCELIECE, OPERATIONS, scan};

const MCELIECE_ONLY: [&str; 5] = [
    "stream",
    "short-stream",
    "stand-in-generate",
    "stand-in-encapsulate",
    "stand-in-decapsulate",
];

pub fn check(prefix: &Prefix) -> Result<()> {
    let program = prefix.command(prefix.test("wiping", &["goppa", "mceliece"], Linking::Shared)?);
    let operations = [&OPERATIONS[..], &["batch", "prepared"]].concat();
    scan(&program, &BOTH_SCHEMES, &operations)?;
    scan(&program, &[MCELIECE], &MCELIECE_ONLY)
}
