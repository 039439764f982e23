//! `cargo xtask check`: one module an area. The programs that they run are in `checks/`.

pub mod aarch64;
pub mod agreement;
pub mod avx512;
pub mod compilers;
pub mod constant_time;
pub mod cortex_m4;
pub mod fuzz;
pub mod hardware;
pub mod interop;
pub mod lwe;
pub mod proofs;
pub mod stack;
pub mod workflow;

use std::{env, process::Command};

use anyhow::{Context, Result, bail, ensure};

use crate::command::Words;
use crate::shell;

/// One set for each field, of which the second is the padded size: with neither `f` nor `pc`, and with both.
const QUICK_SETS: [&str; 2] = ["mceliece348864", "mceliece6960119pcf"];

/// A part's name, and its check, whose argument adds the slow tier.
type Part = (&'static str, fn(bool) -> Result<()>);

/// The parts named in `only`, or all of them if it is empty.
fn chosen<'a, T>(parts: &'a [(&'a str, T)], only: &[String]) -> Result<Vec<&'a (&'a str, T)>> {
    let names: Vec<&str> = parts.iter().map(|&(name, _)| name).collect();
    if let Some(name) = only.iter().find(|name| !names.contains(&name.as_str())) {
        bail!(
            "no part is named {name}; the parts are {}",
            names.join(", ")
        );
    }
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|wanted| wanted == name);
    Ok(parts.iter().filter(|(name, _)| is_wanted(name)).collect())
}

/// Runs the `parts` named in `only`, or all of them if it is empty.
fn run_parts(parts: &[Part], full: bool, only: &[String]) -> Result<()> {
    for (name, check) in chosen(parts, only)? {
        println!("== {name}");
        check(full).with_context(|| format!("part {name}"))?;
    }
    Ok(())
}

fn require_x86_linux() -> Result<()> {
    let host = (env::consts::ARCH, env::consts::OS);
    ensure!(
        host == ("x86_64", "linux"),
        "this check needs Linux on x86-64"
    );
    Ok(())
}

/// Each needs the instructions of those before it.
const X86_BACKENDS: [&str; 4] = ["portable", "avx2", "avx512", "gfni"];

/// The x86-64 back ends that this CPU runs.
fn present_backends() -> &'static [&'static str] {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512bw") {
        let has_gfni = is_x86_feature_detected!("gfni") && is_x86_feature_detected!("avx512vbmi");
        return &X86_BACKENDS[..3 + usize::from(has_gfni)];
    }
    &X86_BACKENDS[..2]
}

pub fn is_native(backend: &str) -> bool {
    present_backends().contains(&backend)
}

/// [`present_backends`], for a check that no emulator serves. It says which are not run.
fn native_backends() -> &'static [&'static str] {
    for backend in X86_BACKENDS
        .into_iter()
        .filter(|backend| !is_native(backend))
    {
        println!("{backend}: not run, since this CPU lacks it");
    }
    present_backends()
}

/// Cargo's `run` or `test` in `folder`, for programs that use `backend`: on this CPU or, if it lacks
/// that, on an emulated one. They are static either way, so that one build serves both.
pub fn cargo_for(backend: &str, folder: &str, subcommand: &str) -> Result<Command> {
    require_x86_linux()?;
    let mut cargo = shell::cargo(folder);
    cargo.release(subcommand);
    cargo.arg("--target=x86_64-unknown-linux-gnu");
    let flags = shell::rustflags_with("-Ctarget-feature=+crt-static");
    cargo.env("RUSTFLAGS", flags);
    if !is_native(backend) {
        eprintln!("This CPU lacks {backend}: not run on hardware, but emulated by Bochs.");
        let runner = serde_json::to_string(&(env::current_exe()?, "emulate"))?;
        let setting = format!("--config=target.x86_64-unknown-linux-gnu.runner={runner}");
        cargo.arg(setting);
    }
    Ok(cargo)
}

/// Makes `cargo run` in `checks/` run `program` on `backend`. The caller adds the sets.
pub fn running(mut cargo: Command, program: &str, backend: &str) -> Command {
    cargo.args(["--features=probe", "--bin", program, "--", backend]);
    cargo
}

/// Likewise on x86-64, as `cargo_for` does.
fn program_for(backend: &str, program: &str) -> Result<Command> {
    let cargo = cargo_for(backend, "checks", "run")?;
    Ok(running(cargo, program, backend))
}
