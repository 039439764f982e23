//! Goppa among other libraries and languages: one module a part.

mod age;
mod botan;
mod bouncy_castle;
mod c;
mod command;
mod exchange;
mod key_forms;
mod key_traces;
mod peer_crates;
mod python;
mod rust;
mod wiping;

use anyhow::{Context, Result};

use super::{Part, chosen};

#[rustfmt::skip]
const PARTS: &[Part] = &[
    ("c", c::check),
    ("python", python::check),
    ("rust", rust::check),
    ("key-forms", key_forms::check),
    ("key-traces", key_traces::check),
    ("wiping", wiping::check),
    ("peer-crates", peer_crates::check),
    ("bouncy-castle", bouncy_castle::check),
    ("botan", botan::check),
    ("age", age::check),
    ("command", command::check),
];

/// Runs the parts named in `only`, or all of them if it is empty.
pub fn check(full: bool, only: &[String]) -> Result<()> {
    for (name, check) in chosen(PARTS, only)? {
        println!("== {name}");
        check(full).with_context(|| format!("interop, part {name}"))?;
    }
    Ok(())
}
