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

use anyhow::{Context, Result, ensure};

/// A part's check. Its argument adds the slow tier.
type Check = fn(bool) -> Result<()>;

#[rustfmt::skip]
const PARTS: &[(&str, Check)] = &[
    ("c", c::check),
    ("python", python::check),
    ("rust", rust::check),
    ("key-forms", key_forms::check),
    ("key-traces", key_traces::check),
    ("peer-crates", peer_crates::check),
    ("bouncy-castle", bouncy_castle::check),
    ("botan", botan::check),
    ("age", age::check),
    ("command", command::check),
];

/// Runs the parts named in `only`, or all of them if it is empty.
pub fn check(full: bool, only: &[String]) -> Result<()> {
    let names: Vec<&str> = PARTS.iter().map(|&(name, _)| name).collect();
    for name in only {
        ensure!(
            names.contains(&name.as_str()),
            "no part is named {name}; the parts are {}",
            names.join(", ")
        );
    }
    for (name, check) in PARTS {
        if only.is_empty() || only.iter().any(|wanted| wanted == name) {
            println!("== {name}");
            check(full).with_context(|| format!("interop, part {name}"))?;
        }
    }
    Ok(())
}
