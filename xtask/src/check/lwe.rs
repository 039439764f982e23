//! The matrix kernels, FrodoKEM and Lizard give the right bytes on every back end, and on ARM have
//! one trace for all secrets.

use std::{
    collections::BTreeSet,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use super::{Part, X86_BACKENDS, cargo_for, is_native, present_backends};
use super::{program_for, run_parts, running};
use crate::arm::{Arm, V7_WITHOUT_NEON};
use crate::command::Words;
use crate::shell::{self, Run};

const UNIT_TESTS: [&str; 2] = ["--package=goppa-lwe", "--lib"];
const PUBLIC_TESTS: [&str; 2] = ["--test=frodo", "--test=lwe"];

// Tests that print a line ending in each back end that they ran.
const PRODUCTS: &str = "products_equal_plain_arithmetic";
const TRANSPOSES: &str = "transposes_equal_plain_indexing";
const FIRST_LIZARD: &str = "first_known_answer";
const ALL_LIZARD: &str = "all_known_answers";
const ALL_FRODO: &str = "first_records_on_every_back_end";
const QUICK: [&str; 3] = [PRODUCTS, TRANSPOSES, FIRST_LIZARD];
const UNIT: [&str; 3] = [PRODUCTS, TRANSPOSES, ALL_LIZARD];

/// Both generators, both moduli, with a salt and without.
const QUICK_SETS: [&str; 2] = ["FrodoKEM-640-AES", "eFrodoKEM-976-SHAKE"];

const PARTS: [Part; 3] = [("x86", x86), ("aarch64", aarch64), ("armv7", armv7)];

pub fn check(full: bool, only: &[String]) -> Result<()> {
    // ARMv7 must build its standard library first.
    let is_quick = !full && only.is_empty();
    run_parts(if is_quick { &PARTS[..2] } else { &PARTS }, full, only)
}

fn aarch64(full: bool) -> Result<()> {
    let aarch64 = Arm::v8()?;
    arm_tests(&aarch64, full)?;
    arm_traces(&aarch64, full)
}

fn armv7(full: bool) -> Result<()> {
    let armv7 = Arm::v7()?;
    arm_tests(&armv7, full)?;
    arm_traces(&armv7, full)?;
    println!("Clippy for ARMv7:");
    let mut clippy = armv7.cargo(".", "clippy")?;
    clippy.arg("--package=goppa-arch").deny_warnings().run()
}

fn x86(full: bool) -> Result<()> {
    println!("Tests on this CPU:");
    // No package is named, so that this shares the build of a plain `cargo test`.
    let mut cargo = shell::cargo(".");
    cargo.words("test --quiet --locked");
    cargo.args(PUBLIC_TESTS).arg("--");
    cargo.args(full.then_some("--include-ignored"));
    run_tests(cargo, &[ALL_FRODO], present_backends())?;
    let mut cargo = cargo_for("avx2", ".", "test")?;
    cargo.args(UNIT_TESTS).arg("--");
    run_tests(cargo, &UNIT, present_backends())?;
    if is_native("gfni") {
        return Ok(());
    }

    // Bochs has neither threads nor files, which the public tests need.
    let tests = if full { &UNIT } else { &UNIT[..2] };
    let mut cargo = cargo_for("gfni", ".", "test")?;
    cargo.args(UNIT_TESTS).args(["--", "--test-threads=1"]);
    cargo.args(tests);
    run_tests(cargo, tests, &X86_BACKENDS)?;
    let sets = if full { "frodo" } else { QUICK_SETS[0] };
    program_for("avx512", "frodo-vectors")?.arg(sets).run()?;
    // It differs from the other only in SHAKE.
    let sets = if full { "frodo" } else { "FrodoKEM-640-SHAKE" };
    program_for("gfni", "frodo-vectors")?.arg(sets).run()
}

fn arm_tests(arm: &Arm, full: bool) -> Result<()> {
    println!("Tests on {}:", arm.title);
    let tests = || -> Result<Command> {
        let mut cargo = arm.cargo(".", "test")?;
        cargo.args(UNIT_TESTS);
        // On AArch64 this shares the build of `check aarch64`. On ARMv7 it doubles the build.
        if full || !arm.is_v7() {
            cargo.arg("--package=goppa");
        }
        cargo.args(if full { &PUBLIC_TESTS[..] } else { &[] });
        cargo.arg("--");
        Ok(cargo)
    };
    let (mut cargo, both) = (tests()?, ["portable", "neon"]);
    if full {
        run_tests(cargo, &[&UNIT[..], &[ALL_FRODO]].concat(), &both)?;
    } else {
        cargo.args(QUICK);
        run_tests(cargo, &QUICK, &both)?;
        let mut vectors = running(arm.cargo("checks", "run")?, "frodo-vectors", "neon");
        vectors.args(QUICK_SETS).run()?;
    }

    if arm.is_v7() {
        println!("Tests on ARMv7 without NEON:");
        let mut cargo = tests()?;
        cargo.env("QEMU_CPU", V7_WITHOUT_NEON);
        cargo.arg(TRANSPOSES);
        run_tests(cargo, &[TRANSPOSES], &["portable"])?;
    }
    Ok(())
}

/// Runs `cargo test ... --`, and requires that each of `tests` ran on exactly `backends`.
fn run_tests(mut cargo: Command, tests: &[&str], backends: &[&str]) -> Result<()> {
    let output = cargo.arg("--show-output").stderr(Stdio::inherit());
    let output = output.output().context("cannot start Cargo")?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "{text}\n{cargo:?} failed");
    for test in tests {
        require_backends(&text, test, backends)?;
        println!("{test}: {}", backends.join(", "));
    }
    Ok(())
}

fn require_backends(output: &str, test: &str, expected: &[&str]) -> Result<()> {
    let (_, printed) = output
        .split_once(&format!("{test} stdout ----\n"))
        .with_context(|| format!("the test {test} did not run"))?;
    let lines = printed.lines().take_while(|line| !line.is_empty());
    let last_words = lines.filter_map(|line| line.rsplit(' ').next());
    let ran: BTreeSet<String> = last_words.map(str::to_lowercase).collect();
    ensure!(
        ran == expected.iter().map(|&name| name.to_owned()).collect(),
        "{test} ran on {ran:?}, not on {expected:?}"
    );
    Ok(())
}

pub fn arm_traces(arm: &Arm, full: bool) -> Result<()> {
    let (backends, sets): (&[&str], &[&str]) = match full {
        true => (&["neon", "portable"], &QUICK_SETS),
        false => (&["neon"], &["FrodoKEM-640-SHAKE"]),
    };
    for backend in backends {
        arm.traces("lwe-secrets", backend, sets, full)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_test_or_back_end_fails() {
        let output = "---- m::a stdout ----\non Neon\non portable\n\n---- b stdout ----\non avx2\n";
        assert!(require_backends(output, "a", &["portable", "neon"]).is_ok());
        assert!(require_backends(output, "a", &["portable", "neon", "avx2"]).is_err());
        assert!(require_backends(output, "b", &["portable"]).is_err());
        assert!(require_backends(output, "c", &[]).is_err());
    }
}
