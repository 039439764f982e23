//! The stack tests of `crates/goppa/tests/stack`, built as another crate would build Goppa.
//!
//! Dependents do not inherit our profiles, and unoptimised code uses the most stack.

use anyhow::Result;

use super::{cargo_for, constant_time::OTHER_LEVELS, has_avx512};
use crate::{
    arm::Arm,
    shell::{self, Run},
};

/// What the docs advise: optimise the dependencies of a debug build.
const CURE: &str = r#"--config=profile.dev.package."*".opt-level=3"#;

/// Only the search for secrets, since Bochs has no threads.
const EMULATED: [&str; 7] = [
    "--test=stack",
    "--",
    "leaves_no_secret::n348864",
    "leaves_no_secret::n6960119",
    "leaves_no_secret::frodo640",
    "kernels_leave",
    "planted",
];

pub fn check(full: bool) -> Result<()> {
    let cargo = |subcommand: &str, profile: &[&str]| {
        let mut cargo = shell::cargo("checks");
        cargo
            .args([subcommand, "--quiet", "--locked"])
            .args(profile);
        cargo
    };
    // Unoptimised, the larger sizes take many minutes.
    let debug_tests: &[&str] = if full {
        &[]
    } else {
        &["n348864", "frodo640", "kernels", "planted"]
    };
    for (name, profile, tests) in [
        ("The release profile", &["--release"][..], &[][..]),
        ("The default debug profile", &[], debug_tests),
        (
            "The debug profile with optimised dependencies",
            &[CURE],
            &[],
        ),
    ] {
        println!("{name}:");
        cargo("test", profile)
            .args(["--test=stack", "--"])
            .args(tests)
            .run()?;
        cargo("run", profile)
            .args([
                "--bin=keygen-time",
                "best",
                "mceliece348864f",
                "mceliece6688128f",
            ])
            .run()?;
    }
    for level in if full { &OTHER_LEVELS[..] } else { &[] } {
        println!("The release profile at opt-level {level}:");
        cargo("test", &["--release", "--test=stack"])
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", level)
            .run()?;
    }
    if !full {
        return Ok(());
    }
    println!("ARMv7, emulated:");
    // Cargo would also build the programs of `checks/`, some of which are for x86-64 alone.
    Arm::v7()?
        .cargo(".", "test")?
        .arg("--package=goppa")
        .args(EMULATED)
        .run()?;
    if !has_avx512() {
        cargo_for("avx512", "checks", "test")?
            .arg("--features=probe")
            .args(EMULATED)
            .run()?;
    }
    Ok(())
}
