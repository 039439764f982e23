//! ARMv7 and AArch64 Linux behind one face, for the code that has NEON kernels on both.

use std::{path::PathBuf, process::Command};

use anyhow::Result;

use crate::aarch64::{Aarch64, CORTEX_A53, Program, RUSTFLAGS};
use crate::cross::Toolchain;
use crate::qemu::{self, Detail, Region};
use crate::shell::{self, Run};

const V7_TARGET: &str = "armv7-unknown-linux-gnueabihf";
const V7_LINKER: &str = "arm-linux-gnueabihf-gcc";
const V7_QEMU: &str = "qemu-arm";
const V7_CPU: &str = "cortex-a7";

/// A value for `QEMU_CPU`.
pub const V7_WITHOUT_NEON: &str = "cortex-a7,neon=off";

pub enum Arm {
    /// On a Cortex-A7.
    V7(Toolchain),
    /// On a Cortex-A53.
    V8(Aarch64),
}

impl Arm {
    pub fn v7() -> Result<Self> {
        shell::require(V7_QEMU, &["qemu-user"])?;
        shell::require(V7_LINKER, &["gcc-arm-linux-gnueabihf"])?;
        shell::require(
            "/usr/arm-linux-gnueabihf/lib/libc.a",
            &["libc6-dev-armhf-cross"],
        )?;
        Toolchain::for_target(V7_TARGET).map(Self::V7)
    }

    pub fn v8() -> Result<Self> {
        Aarch64::new().map(Self::V8)
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::V7(_) => "ARMv7",
            Self::V8(_) => "AArch64",
        }
    }

    pub fn toolchain(&self) -> &Toolchain {
        match self {
            Self::V7(toolchain) | Self::V8(Aarch64 { toolchain }) => toolchain,
        }
    }

    /// One of Cargo's subcommands in `folder`, in release, running programs under QEMU.
    pub fn cargo(&self, folder: &str, subcommand: &str) -> Result<Command> {
        if let Self::V8(aarch64) = self {
            return aarch64.cargo(folder, subcommand, CORTEX_A53);
        }
        let setting = |name: &str| format!("CARGO_TARGET_ARMV7_UNKNOWN_LINUX_GNUEABIHF_{name}");
        let mut cargo = self.toolchain().cargo(folder)?;
        cargo
            .args([subcommand, "--quiet", "--release", "--locked"])
            // One folder and one profile for all workspaces, so the standard library is built once.
            .env("CARGO_TARGET_DIR", v7_builds())
            .env("CARGO_PROFILE_RELEASE_DEBUG", "false")
            .env("CARGO_ENCODED_RUSTFLAGS", RUSTFLAGS.join("\x1f"))
            .env(setting("LINKER"), V7_LINKER)
            .env(setting("RUNNER"), V7_QEMU)
            .env("QEMU_CPU", V7_CPU);
        Ok(cargo)
    }

    /// Builds a program of the workspace at `folder`, giving Cargo `options`.
    pub fn program(&self, folder: &str, name: &str, options: &[&str]) -> Result<Program> {
        let mut cargo = self.cargo(folder, "build")?;
        cargo.args(["--bin", name]).args(options).run()?;
        Program::at(match self {
            Self::V7(_) => v7_builds().join(V7_TARGET).join("release").join(name),
            Self::V8(_) => self.toolchain().program(folder, name),
        })
    }

    pub fn watch(
        &self,
        program: &Program,
        arguments: &[String],
        detail: Detail,
    ) -> Result<Vec<Region>> {
        if let Self::V8(_) = self {
            return program.watch(CORTEX_A53, arguments, detail);
        }
        let mut qemu = Command::new(V7_QEMU);
        qemu.args(["-0", "guest", "-cpu", V7_CPU]).env_clear();
        let guest = [&[program.path.display().to_string()], arguments].concat();
        qemu::watch(qemu, &guest, &program.image, detail)
    }

    /// Traces a program of `checks/`, whose calls must each have one trace for all secrets.
    pub fn compare_traces(
        &self,
        name: &str,
        backend: &str,
        sets: &[&str],
        full: bool,
    ) -> Result<()> {
        println!(
            "Traces of {} on {}, {backend}:",
            sets.join(" and "),
            self.title()
        );
        let program = self.program("checks", name, &["--features=probe"])?;
        let words = [&[backend], sets, full.then_some("--full").as_slice()].concat();
        let arguments: Vec<String> = words.into_iter().map(str::to_owned).collect();
        program.compare_traces(&self.watch(&program, &arguments, Detail::Accesses)?)
    }
}

fn v7_builds() -> PathBuf {
    shell::target(".").join("armv7")
}
