//! Constant time and wiping under other compilers and settings, on this CPU.

use std::{env, path::PathBuf, process::Command};

use anyhow::{Context, Result};

use super::{Part, QUICK_SETS, constant_time, native_backends, run_parts, stack};
use crate::command::Words;
use crate::shell::{self, Run};
use crate::{conda, cross};

const PARTS: [Part; 3] = [
    ("plain", |_| as_configured()),
    ("lto", |_| {
        let mut plain = again("--part=plain")?;
        plain.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
        plain.env("CARGO_PROFILE_RELEASE_LTO", "fat").run()
    }),
    ("native", |_| {
        let flags = shell::rustflags_with("-Ctarget-cpu=native");
        again("--part=plain")?.env("RUSTFLAGS", flags).run()
    }),
];

fn again(options: &str) -> Result<Command> {
    let mut xtask = Command::new(env::current_exe()?);
    xtask.words("check compilers").words(options);
    Ok(xtask)
}

/// With the toolchain, the `RUSTFLAGS` and the release profile that the environment gives.
fn as_configured() -> Result<()> {
    shell::cargo("").arg("--version").run()?;
    constant_time::memcheck(false)?;
    // Memcheck has seen the others whole, unless the flags enable instructions that it lacks.
    let is_enough = |backend: &str| ["portable", "avx2"].contains(&backend);
    for backend in native_backends() {
        if !is_enough(backend) || env::var_os("RUSTFLAGS").is_some() {
            constant_time::tracer(backend, &QUICK_SETS)?.run()?;
        }
    }
    stack::static_release()
}

/// The oldest Rust that Goppa supports, which is also the one that builds for other targets.
fn oldest() -> Result<PathBuf> {
    let advice = "the oldest Rust comes from conda-forge: install micromamba";
    let name = format!("rust-{}", cross::VERSION);
    conda::prefix(&name, &[("rust", cross::VERSION)], advice)
}

/// The latest stable Rust. It has a home of its own, so that the caller's stays as it is.
fn newest() -> Result<PathBuf> {
    let (home, _lock) = (conda::cache()?.join("rustup"), conda::lock_cache()?);
    let rustup = |words| {
        let mut rustup = Command::new("rustup");
        rustup.env("RUSTUP_HOME", &home).words(words).read()
    };
    rustup("toolchain install stable --profile=minimal --no-self-update")?;
    Ok(rustup("run stable rustc --print=sysroot")?.trim().into())
}

/// The caller's own toolchain, or in the slow tier the oldest and the newest.
pub fn check(full: bool, only: &[String]) -> Result<()> {
    if !full {
        return run_parts(&PARTS, full, only);
    }
    for (name, prefix) in [("newest", newest()?), ("oldest", oldest()?)] {
        let mut xtask = again("")?;
        xtask.args(only.iter().map(|part| format!("--part={part}")));
        xtask.env("CARGO", prefix.join("bin/cargo"));
        xtask.env("RUSTC", prefix.join("bin/rustc"));
        xtask.env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
        xtask.run().with_context(|| format!("the {name} Rust"))?;
    }
    Ok(())
}
