//! The GitHub Actions workflow passes actionlint, and its scripts ShellCheck.

use std::process::Command;

use anyhow::Result;

use crate::conda;
use crate::shell::{self, Run};

pub fn check() -> Result<()> {
    let packages = [("actionlint", "1.7.12"), ("shellcheck", "0.11.0")];
    let advice = "actionlint and ShellCheck come from conda-forge: install micromamba";
    let bin = conda::prefix("workflow", &packages, advice)?.join("bin");
    Command::new(bin.join("actionlint"))
        .arg("-shellcheck")
        .arg(bin.join("shellcheck"))
        .arg(".github/workflows/ci.yml")
        .current_dir(shell::root())
        .run()?;
    Command::new(bin.join("shellcheck"))
        .args([".ci/run", "checks/openssl.sh"])
        .current_dir(shell::root())
        .run()?;
    println!("actionlint and ShellCheck find nothing");
    Ok(())
}
