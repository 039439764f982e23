//! `cargo xtask check hardware`. The test benches are in `hw/tb`, one test file a part.

mod lint;

use anyhow::Result;

use crate::{hardware::Tools, shell::Run};

/// Runs `parts`, or all: `lint`, and the test files by their names.
pub fn check(full: bool, parts: &[String]) -> Result<()> {
    let tools = &Tools::install()?;
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|name| name == part);
    if is_wanted("lint") {
        lint::check(tools)?;
    }

    let files: Vec<_> = parts.iter().filter(|&part| part != "lint").collect();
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
