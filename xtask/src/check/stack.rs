//! The stack tests of `crates/goppa/tests/stack`, built as another crate would build Goppa.
//!
//! Dependents do not inherit our profiles, and unoptimised code uses the most stack.

use std::process::Command;

use anyhow::Result;

use super::{cargo_for, constant_time::OTHER_LEVELS, is_native};
use crate::shell::{self, Run};
use crate::{arm::Arm, command::Words};

/// What the docs advise: optimise the dependencies of a debug build.
const CURE: &str = r#"--config=profile.dev.package."*".opt-level=3"#;

/// Only the search for secrets, since Bochs has no threads.
const EMULATED: &str = "--test=stack -- leaves_no_secret::n348864 leaves_no_secret::n6960119 \
    leaves_no_secret::frodo640 kernels_leave planted";

/// Unoptimised, the larger sizes take many minutes.
const QUICK_DEBUG_TESTS: &str = "n348864 frodo640 kernels lizard planted";

/// The tests' own package, so that Cargo does not link every program of `checks/` for them.
const TESTS: &str = "checks/stack";

fn cargo(subcommand: &str, profile: &str) -> Command {
    let mut cargo = shell::cargo(if subcommand == "test" {
        TESTS
    } else {
        "checks"
    });
    cargo.args([subcommand, "--quiet", "--locked"]);
    cargo.words(profile);
    cargo
}

/// On the build that the traces use.
pub fn static_release() -> Result<()> {
    let mut test = cargo_for("portable", TESTS, "test")?;
    test.arg("--features=probe").run()
}

pub fn check(full: bool) -> Result<()> {
    let debug_tests = if full { "" } else { QUICK_DEBUG_TESTS };
    for (name, profile, tests) in [
        ("The release profile", "--release", ""),
        ("The default debug profile", "", debug_tests),
        ("The debug profile with optimised dependencies", CURE, ""),
    ]
    .into_iter()
    .take(if full { 3 } else { 2 })
    {
        println!("{name}:");
        let mut test = cargo("test", profile);
        test.words("--test=stack --").words(tests).run()?;
        let timing = "--bin=keygen-time best mceliece348864f mceliece6688128f";
        cargo("run", profile).words(timing).run()?;
    }
    if !full {
        return Ok(());
    }
    for level in OTHER_LEVELS {
        println!("The release profile at opt-level {level}:");
        let mut test = cargo("test", "--release --test=stack");
        test.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", level).run()?;
    }
    println!("ARMv7, emulated:");
    let mut test = Arm::v7()?.cargo(".", "test")?;
    test.arg("--package=goppa").words(EMULATED).run()?;
    if !is_native("gfni") {
        let mut test = cargo_for("gfni", TESTS, "test")?;
        test.arg("--features=probe").words(EMULATED).run()?;
    }
    Ok(())
}
