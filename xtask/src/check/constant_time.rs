//! No branch or address depends on a secret: Memcheck where it runs, and traces where it does not.

use std::process::Command;

use anyhow::{Result, ensure};

use super::{QUICK_SETS, program_for, require_x86_linux};
use crate::shell::{self, Run};

/// The C library would copy and clear with `rep`, which takes a step for each byte.
const NO_REP: &str =
    "glibc.cpu.x86_rep_stosb_threshold=0x7fffffff:glibc.cpu.x86_rep_movsb_threshold=0x7fffffff";

/// Valgrind's exit status after a finding, unlike that of a panic.
const FINDING: i32 = 99;

pub fn check(full: bool) -> Result<()> {
    memcheck(if full { &["all"] } else { &QUICK_SETS })?;
    for backend in ["avx2", "avx512"] {
        println!("Traces on {backend}:");
        let mut traces = program_for(backend, "traces")?;
        traces
            .env("GLIBC_TUNABLES", NO_REP)
            .args(QUICK_SETS)
            .args(full.then_some("--full"))
            .run()?;
    }
    Ok(())
}

fn memcheck(sets: &[&str]) -> Result<()> {
    require_x86_linux()?;
    shell::require("valgrind", &["valgrind"])?;
    let build = [
        "build",
        "--quiet",
        "--release",
        "--locked",
        "--features=memcheck",
        "--bin=memcheck",
    ];
    shell::cargo("checks").args(build).run()?;

    for backend in ["portable", "avx2"] {
        println!("Memcheck on {backend}:");
        let valgrind = || {
            let mut valgrind = Command::new("valgrind");
            // Neither Valgrind's own suppressions nor any in the user's settings.
            valgrind.args([
                "--command-line-only=yes",
                "--default-suppressions=no",
                "--quiet",
            ]);
            valgrind.arg(format!("--error-exitcode={FINDING}"));
            valgrind
                .arg(shell::target("checks").join("release/memcheck"))
                .arg(backend);
            valgrind
        };
        for (plant, message) in [
            ("branch", "Conditional jump"),
            ("index", "Use of uninitialised value"),
        ] {
            let output = valgrind()
                .args(["mceliece348864f", &format!("--plant-{plant}")])
                .output()?;
            let log = String::from_utf8_lossy(&output.stderr);
            let in_plant = log.matches(&format!("plant::{plant}")).count();
            let caught =
                output.status.code() == Some(FINDING) && log.contains(message) && in_plant == 3;
            ensure!(
                caught,
                "Memcheck did not report the three planted leaks by {plant}:\n{log}"
            );
        }
        println!("caught a planted branch and index after each of the three operations");
        valgrind().args(sets).run()?;
    }
    Ok(())
}
