//! The command and the C library for systems that nothing here runs, and the C library with musl.

use std::{path::PathBuf, process::Command};

use anyhow::Result;

use crate::command::{Words, command};
use crate::shell::{self, Run};
use crate::{cross::Toolchain, vectors::samples};

const MUSL: &str = "x86_64-unknown-linux-musl";
const TARGETS: [&str; 8] = [
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "aarch64-apple-ios",
    "aarch64-linux-android",
    "aarch64-pc-windows-msvc",
    "aarch64-unknown-freebsd",
    "aarch64-unknown-openbsd",
    MUSL,
];

pub fn check() -> Result<()> {
    for target in TARGETS {
        println!("{target}: the C library compiles, and the command passes clippy");
        let toolchain = Toolchain::for_target(target)?;
        // Linking takes the system's own SDK, but an archive does not.
        cargo(&toolchain, "rustc --package=goppa-c --crate-type=staticlib")?.run()?;
        let mut clippy = cargo(&toolchain, "clippy --package=goppa-cli --package=goppa-c")?;
        clippy.deny_warnings().run()?;
    }

    println!("Known answers from a static C program with musl");
    shell::require("musl-gcc", &["musl-tools"])?;
    let program = build_folder().join("key_files");
    command("musl-gcc -static -O2 -Icrates/goppa-c/include checks/c/key_files.c")
        .current_dir(shell::root())
        .arg(build_folder().join(MUSL).join("debug/libgoppa_c.a"))
        // Debian's unwinder, which only a panic would run, is built for glibc.
        .words("-Wl,--defsym=_dl_find_object=abort -o")
        .arg(&program)
        .run()?;
    Command::new(program).args(samples()).run()
}

fn build_folder() -> PathBuf {
    shell::target("").join("systems")
}

fn cargo(toolchain: &Toolchain, line: &str) -> Result<Command> {
    let mut cargo = toolchain.cargo("")?;
    cargo.words(line).words("--quiet --locked");
    cargo.env("CARGO_TARGET_DIR", build_folder());
    // Optimising would take most of the time.
    cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
    Ok(cargo)
}
