//! `cargo xtask check hardware`. The test benches are in `hw/tb`, one test file a part.

mod bus;
mod formal;
mod lint;
mod package;
mod ports;

use anyhow::Result;

use crate::{hardware::Tools, shell::Run};

type Part = fn(&Tools) -> Result<()>;

/// The parts that are not test benches.
const OTHER_PARTS: [(&str, Part); 5] = [
    ("lint", lint::check),
    ("package", package::check),
    ("formal", formal::check),
    ("ports", ports::check),
    ("bus", bus::check),
];

/// Runs `parts`, or all: those above, and the test files by their names.
pub fn check(full: bool, parts: &[String]) -> Result<()> {
    let tools = &Tools::install()?;
    for (name, check) in OTHER_PARTS {
        let is_in_tier = full || name != "bus";
        if parts.is_empty() && is_in_tier || parts.iter().any(|part| part == name) {
            check(tools)?;
        }
    }

    let is_bench = |part: &&String| OTHER_PARTS.iter().all(|(name, _)| name != part);
    let files: Vec<_> = parts.iter().filter(is_bench).collect();
    if parts.is_empty() || !files.is_empty() {
        let mut benches = tools.benches("test");
        benches.args(files.iter().map(|file| format!("--test={file}")));
        if full {
            benches.args(["--", "--include-ignored"]);
        }
        benches.run()?;
    }
    Ok(())
}
