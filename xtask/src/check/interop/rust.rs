//! The crate among Rust's ecosystem: its reference, its examples, `no_std` and WebAssembly.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::{Words, package};
use crate::cross::Toolchain;
use crate::javascript::Node;
use crate::shell::{self, Run};

/// The features that need an operating system. Every other must build without one.
const HOSTED_FEATURES: [&str; 3] = ["getrandom", "passphrase", "rayon"];

pub fn check(full: bool) -> Result<()> {
    if full {
        wasm()?;
    }
    no_std()?;
    hosted_features()?;
    reference()?;
    examples()
}

/// The crate as a Rust program for WebAssembly has it, on the portable back end.
fn wasm() -> Result<()> {
    const FOLDER: &str = "checks/wasm";
    println!("WebAssembly in Node");
    let toolchain = Toolchain::for_target("wasm32-unknown-unknown")?;
    toolchain.cargo(FOLDER)?.release("build").run()?;
    Node::oldest()?
        .command("node")?
        .current_dir(shell::root())
        .arg("checks/wasm/run.mjs")
        .arg(toolchain.program(FOLDER, "goppa_wasm_check.wasm"))
        .arg("crates/goppa/tests/vectors/record0.json")
        .arg("crates/goppa/tests/vectors/frodo.json")
        .run()?;
    println!("The default features, with getrandom's JavaScript back end");
    let mut cargo = toolchain.cargo(FOLDER)?;
    cargo.release("check").arg("--features=js").run()
}

/// Builds no feature, each alone and all together, for a target that has no `std` to fall back on.
fn no_std() -> Result<()> {
    let toolchain = Toolchain::for_target("thumbv7em-none-eabihf")?;
    let each = no_std_features()?;
    for features in [String::new(), each.join(",")].iter().chain(&each) {
        println!("no_std with the features [{features}]");
        toolchain
            .cargo(".")?
            // Only a toolchain that lacks the target reads this.
            .env("CARGO_UNSTABLE_BUILD_STD", "core,alloc")
            .env("CARGO_TARGET_DIR", shell::target(".").join("no-std"))
            // Nothing runs this code, and optimising it would take most of the time.
            .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .words("rustc --quiet --locked --package=goppa --lib")
            .args(["--no-default-features", "--features", features])
            .deny_warnings()
            .run()?;
    }
    Ok(())
}

/// Read from the manifest, so that a new feature is checked without being listed here.
fn no_std_features() -> Result<Vec<String>> {
    let goppa = package(".", "--no-deps", "goppa")?;
    let features = goppa["features"].as_object();
    let names = features.context("cargo lists no features of goppa")?.keys();
    let is_no_std =
        |name: &&String| *name != "default" && !HOSTED_FEATURES.contains(&name.as_str());
    Ok(names.filter(is_no_std).cloned().collect())
}

/// No hosted feature may lean on the default features.
fn hosted_features() -> Result<()> {
    for feature in HOSTED_FEATURES {
        println!("The feature {feature} alone");
        lint_cargo()
            .words("clippy --quiet --locked --package=goppa")
            .args(["--no-default-features", "--features", feature])
            .deny_warnings()
            .run()?;
    }
    Ok(())
}

/// Cargo, reusing what CI's clippy has compiled.
fn lint_cargo() -> Command {
    let mut cargo = shell::cargo(".");
    cargo.env("CARGO_TARGET_DIR", shell::target(".").join("lint"));
    cargo
}

/// An undocumented public item is a warning.
fn reference() -> Result<()> {
    println!("rustdoc, with warnings denied");
    lint_cargo()
        .env("RUSTDOCFLAGS", "--deny=warnings")
        .words("doc --quiet --locked --no-deps")
        .words("--package=goppa --package=goppa-age --all-features")
        .run()
}

fn examples() -> Result<()> {
    for file in shell::root().join("crates/goppa/examples").read_dir()? {
        let name = file?.file_name();
        let name = name.to_string_lossy();
        let name = name.trim_end_matches(".rs");
        println!("The example {name}");
        // Without `--package`, the features are those of `cargo test`, which has built it.
        let output = shell::cargo(".")
            .args(["run", "--quiet", "--locked", "--example", name])
            .read()?;
        ensure!(!output.is_empty(), "the example {name} printed nothing");
    }
    Ok(())
}
