//! Building for AArch64 Linux, and running the result under QEMU.

use std::{path::PathBuf, process::Command};

use anyhow::{Context, Result};

use crate::cross::Toolchain;
use crate::qemu::{self, Detail, Image, Region, compare::same_traces};
use crate::shell::{self, Run};

const TARGET: &str = "aarch64-unknown-linux-gnu";
const LINKER: &str = "aarch64-linux-gnu-gcc";

/// Static programs have fixed addresses, and the newer mangling says which kernel a function is.
pub const RUSTFLAGS: [&str; 2] = [
    "-Ctarget-feature=+crt-static",
    "-Csymbol-mangling-version=v0",
];

/// Bits of Linux's `AT_HWCAP`.
const HWCAP_AES_PMULL_SHA1_SHA2: u64 = 0xf << 3;
const HWCAP_DIT: u64 = 1 << 24;

/// A CPU that QEMU emulates.
#[derive(Clone, Copy, PartialEq)]
pub struct Cpu {
    pub title: &'static str,
    model: &'static str,
    /// What the NEON back end must find on it.
    pub extensions: &'static str,
    /// What `hwcap.c` adds to the features that QEMU reports, and takes from them.
    shown: u64,
    hidden: u64,
}

impl Cpu {
    fn environment(self) -> [(&'static str, String); 3] {
        [
            ("QEMU_CPU", self.model.to_owned()),
            ("HWCAP_SHOW", self.shown.to_string()),
            ("HWCAP_HIDE", self.hidden.to_string()),
        ]
    }
}

pub const CORTEX_A53: Cpu = Cpu {
    title: "a Cortex-A53",
    model: "cortex-a53",
    extensions: "pmull",
    shown: 0,
    hidden: 0,
};

/// As in a Raspberry Pi 3.
pub const WITHOUT_PMULL: Cpu = Cpu {
    title: "a Cortex-A53 without PMULL",
    extensions: "",
    hidden: HWCAP_AES_PMULL_SHA1_SHA2,
    ..CORTEX_A53
};

pub const EVERY_EXTENSION: Cpu = Cpu {
    title: "a CPU with every extension",
    // Longer vectors only slow the emulation of NEON.
    model: "max,sve128=on",
    extensions: "pmull sha3 dit",
    shown: HWCAP_DIT,
    hidden: 0,
};

/// Given SVE the C library copies with it, and QEMU hides those addresses from plugins.
pub const ALL_BUT_SVE: Cpu = Cpu {
    title: "a CPU with every extension but SVE",
    model: "max,sve=off,sme=off",
    ..EVERY_EXTENSION
};

pub struct Aarch64 {
    pub toolchain: Toolchain,
}

impl Aarch64 {
    pub fn new() -> Result<Self> {
        shell::require("qemu-aarch64", &["qemu-user"])?;
        shell::require(LINKER, &["gcc-aarch64-linux-gnu"])?;
        shell::require(
            "/usr/aarch64-linux-gnu/lib/libc.a",
            &["libc6-dev-arm64-cross"],
        )?;
        let toolchain = Toolchain::for_target(TARGET)?;
        Ok(Self { toolchain })
    }

    /// Cargo's `build`, `run` or `test` in `folder`, in release, running programs on `cpu`.
    pub fn cargo(&self, folder: &str, subcommand: &str, cpu: Cpu) -> Result<Command> {
        let shim = shell::root().join("xtask/src/aarch64/hwcap.c");
        let shim = format!("-Clink-arg={}", shim.display());
        let flags = [&shim, "-Clink-arg=-Wl,--wrap=getauxval"];
        let mut cargo = self.cargo_with(folder, subcommand, &flags)?;
        cargo.envs(cpu.environment());
        Ok(cargo)
    }

    /// Cargo with other options for the compiler, and without `hwcap.c`.
    pub fn cargo_with(&self, folder: &str, subcommand: &str, flags: &[&str]) -> Result<Command> {
        let flags = [&RUSTFLAGS, flags].concat();
        let mut cargo = self.toolchain.cargo(folder)?;
        cargo
            .args([subcommand, "--quiet", "--release", "--locked"])
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", LINKER)
            .env(
                "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER",
                "qemu-aarch64",
            );
        Ok(cargo)
    }

    /// Builds a program of `checks/`.
    pub fn check_program(&self, name: &str) -> Result<Program> {
        self.cargo("checks", "build", CORTEX_A53)?
            .args(["--features=probe", "--bin", name])
            .run()?;
        Program::at(self.toolchain.program("checks", name))
    }
}

pub struct Program {
    pub path: PathBuf,
    pub image: Image,
}

impl Program {
    pub fn at(path: PathBuf) -> Result<Self> {
        let image = Image::read(&path)?;
        Ok(Self { path, image })
    }

    /// Requires one trace of the regions of each name, and another of each planted leak.
    pub fn compare_traces(&self, regions: &[Region]) -> Result<()> {
        let (same, caught) = same_traces(regions, &self.image)
            .with_context(|| format!("in {}", self.path.display()))?;
        let total: u64 = regions.iter().map(|region| region.instructions).sum();
        println!("{same} calls and kernels had one trace for all secrets, of {total} instructions");
        println!("caught {caught} planted leaks");
        Ok(())
    }

    pub fn watch(&self, cpu: Cpu, arguments: &[String], detail: Detail) -> Result<Vec<Region>> {
        let mut qemu = Command::new("qemu-aarch64");
        // A fixed environment keeps the stack's alignment, and so the counts, the same everywhere.
        qemu.args(["-0", "guest"])
            .env_clear()
            .envs(cpu.environment());
        let guest = [&[self.path.display().to_string()], arguments].concat();
        qemu::watch(qemu, &guest, &self.image, detail)
    }
}
