//! Nothing that takes bytes panics, hangs, strays from its buffers or gives a wrong result. The
//! targets are in `fuzz/`.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Result, ensure};

use super::chosen;
use crate::shell::{self, Run};
use crate::{command::Words, conda};

const CARGO_FUZZ: &str = "0.13.2";
const SECONDS: u32 = 300;

/// The slow tier runs the targets named in `only`, or all of them, under libFuzzer.
pub fn check(full: bool, only: &[String]) -> Result<()> {
    // No package is named, so that these share the build of a plain `cargo test`.
    let cargo = |line: &str| shell::cargo(".").words(line).run();
    if !full {
        ensure!(only.is_empty(), "a fuzz target runs alone only with --full");
        return cargo("test --quiet --locked --test=targets");
    }
    shell::require("c++", &["g++"])?;
    let program = install()?;
    let list = Command::new(&program)
        .arg("list")
        .current_dir(shell::root())
        .read()?;
    let targets: Vec<_> = list.lines().map(|name| (name, ())).collect();
    ensure!(!targets.is_empty(), "there is no target");
    let targets = chosen(&targets, only)?;

    cargo("run --quiet --locked --example=seeds")?;
    for (name, ()) in targets {
        let output = Command::new(&program)
            .words("run --features=libfuzzer --debug-assertions --target-dir")
            .arg(shell::target(".").join("fuzz"))
            .arg(name)
            .words("-- -timeout=120 -max_len=30000 -entropic_scale_per_exec_time=1")
            .arg(format!("-max_total_time={SECONDS}"))
            // Sanitizers are unstable in Rust, though every toolchain has them.
            .env("RUSTC_BOOTSTRAP", "1")
            .current_dir(shell::root())
            .output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        fs::write(shell::target(".").join(format!("fuzz/{name}.log")), &*log)?;
        let summary = log.lines().rfind(|line| line.starts_with("Done "));
        ensure!(
            output.status.success() && summary.is_some(),
            "{log}\n{name} failed"
        );
        println!("{name}: {}", summary.unwrap_or_default());
    }
    Ok(())
}

fn install() -> Result<PathBuf> {
    let prefix = conda::cache()?.join(format!("cargo-fuzz-{CARGO_FUZZ}"));
    let program = prefix.join("bin/cargo-fuzz");
    if !program.exists() {
        let line = format!("install --quiet --locked cargo-fuzz --version {CARGO_FUZZ} --root");
        shell::cargo(".").words(&line).arg(&prefix).run()?;
    }
    Ok(program)
}
