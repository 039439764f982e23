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

/// Both generators, with and without the salt.
const QUICK_FRODO_SETS: [&str; 2] = ["FrodoKEM-640-AES", "eFrodoKEM-640-SHAKE"];

pub fn check(full: bool) -> Result<()> {
    memcheck(full)?;
    for backend in ["avx2", "avx512"] {
        println!("Traces on {backend}:");
        let mut traces = program_for(backend, "traces")?;
        traces.env("GLIBC_TUNABLES", NO_REP).args(QUICK_SETS);
        if full {
            traces.arg("--full");
        }
        // Millions of steps, so only where Memcheck cannot go.
        if full && backend == "avx512" {
            traces.args(QUICK_FRODO_SETS);
        }
        traces.run()?;
    }
    Ok(())
}

fn memcheck(full: bool) -> Result<()> {
    require_x86_linux()?;
    shell::require("valgrind", &["valgrind"])?;
    let build = [
        "build",
        "--quiet",
        "--release",
        "--locked",
        "--features=memcheck",
        "--bin=memcheck",
        "--bin=memcheck-lwe",
    ];
    shell::cargo("checks").args(build).run()?;

    for backend in ["portable", "avx2"] {
        println!("Memcheck on {backend}:");
        for set in ["mceliece348864f", QUICK_FRODO_SETS[0]] {
            catch_planted_leaks("memcheck", &[backend, set])?;
        }
        catch_planted_leaks("memcheck-lwe", &[backend])?;
        println!("caught a planted branch and index after each operation");
        let quick_sets = [QUICK_SETS, QUICK_FRODO_SETS].concat();
        let sets: &[&str] = if full { &["all"] } else { &quick_sets };
        valgrind("memcheck").arg(backend).args(sets).run()?;
        valgrind("memcheck-lwe")
            .arg(backend)
            .args(full.then_some("--full"))
            .run()?;
    }
    Ok(())
}

fn valgrind(program: &str) -> Command {
    let mut valgrind = Command::new("valgrind");
    // Neither Valgrind's own suppressions nor any in the user's settings.
    valgrind.args([
        "--command-line-only=yes",
        "--default-suppressions=no",
        "--quiet",
    ]);
    valgrind.arg(format!("--error-exitcode={FINDING}"));
    valgrind.arg(shell::target("checks").join("release").join(program));
    valgrind
}

/// Each program leaks the outputs of three operations when asked to.
fn catch_planted_leaks(program: &str, arguments: &[&str]) -> Result<()> {
    for (plant, message) in [
        ("branch", "Conditional jump"),
        ("index", "Use of uninitialised value"),
    ] {
        let output = valgrind(program)
            .args(arguments)
            .arg(format!("--plant-{plant}"))
            .output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        let in_plant = log.matches(&format!("plant::{plant}")).count();
        let caught =
            output.status.code() == Some(FINDING) && log.contains(message) && in_plant == 3;
        ensure!(
            caught,
            "{program} {arguments:?}: Memcheck did not report three planted leaks by {plant}:\n{log}"
        );
    }
    Ok(())
}
