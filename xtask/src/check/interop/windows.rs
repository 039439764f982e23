//! The tests, the command and the C library for Windows, under Wine.

use std::{fs, path::PathBuf, process::Command};

use anyhow::Result;

use crate::command::{Words, command};
use crate::shell::{self, Run};
use crate::{conda, cross::Toolchain, vectors::samples};

const TARGET: &str = "x86_64-pc-windows-gnu";
const GCC: &str = "x86_64-w64-mingw32-gcc";

pub fn check() -> Result<()> {
    shell::require(GCC, &["gcc-mingw-w64-x86-64"])?;
    shell::require("wine", &["wine", "wine64"])?;
    let toolchain = Toolchain::for_target(TARGET)?;
    fs::create_dir_all(folder())?;
    toolchain.build_startup_objects(&folder())?;
    compile("wine.c", "bcryptprimitives.dll")
        .words("-shared -ladvapi32")
        .run()?;

    let cargo = |line: &str| -> Result<Command> {
        let mut cargo = toolchain.cargo("")?;
        in_wine(&mut cargo)?.words(line).words("--quiet --locked");
        cargo.env(
            "CARGO_ENCODED_RUSTFLAGS",
            format!("-L{}", folder().display()),
        );
        cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
        Ok(cargo)
    };
    println!("Clippy and the tests");
    cargo("clippy --all-targets")?.deny_warnings().run()?;
    cargo("test --no-fail-fast --lib --tests")?.run()?;

    println!("C programs, with the DLL");
    cargo("build")?.run()?;
    let dll = shell::target("").join(TARGET).join("debug/goppa_c.dll");
    fs::copy(dll, folder().join("goppa_c.dll"))?;
    for (name, arguments) in [
        ("calls", &[][..]),
        ("windows", &[]),
        ("key_files", &samples()),
    ] {
        let program = format!("{name}.exe");
        let mut gcc = compile(&format!("{name}.c"), &program);
        gcc.words("goppa_c.dll -static -pthread").run()?;
        let mut wine = command("wine");
        in_wine(&mut wine)?.arg(folder().join(program));
        wine.args(arguments).run()?;
    }
    Ok(())
}

fn folder() -> PathBuf {
    shell::target("").join("windows")
}

fn in_wine(command: &mut Command) -> Result<&mut Command> {
    // Not in the checkout, since it holds a link to the root, which linters would follow.
    Ok(command
        .env("WINEPREFIX", conda::cache()?.join("wine"))
        .env("WINEPATH", folder())
        .env("WINEDEBUG", "-all"))
}

fn compile(source: &str, output: &str) -> Command {
    let mut gcc = Command::new(GCC);
    gcc.current_dir(folder()).words("-Wall -Werror -I");
    gcc.arg(shell::root().join("crates/goppa-c/include"));
    gcc.arg(shell::root().join("checks/c").join(source));
    gcc.args(["-o", output]);
    gcc
}
