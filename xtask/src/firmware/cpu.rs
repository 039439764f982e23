//! The CPUs of `firmware/cpus.txt`, and their compilers and emulators.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::command::{Words, command};
use crate::shell;

/// The one with the figures beside Chen and Chou's.
pub const TUNED: &str = "cortex-m4f";

#[derive(Clone, Copy)]
pub struct Cpu {
    pub name: &'static str,
    pub target: &'static str,
    features: &'static str,
    c_flags: &'static str,
    board: &'static str,
    /// Where the board's code and RAM begin.
    origins: [&'static str; 2],
}

impl Cpu {
    pub fn all() -> impl Iterator<Item = Self> {
        let rows = include_str!("../../../firmware/cpus.txt").lines().skip(1);
        rows.map(|row| {
            let cells = Vec::from_iter(row.split('|').map(str::trim));
            let [name, target, features, c_flags, board, origins @ ..] =
                <[_; 7]>::try_from(cells).expect("seven columns");
            Self {
                name,
                target,
                features,
                c_flags,
                board,
                origins,
            }
        })
    }

    pub fn named(name: &str) -> Result<Self> {
        let names = Vec::from_iter(Self::all().map(|cpu| cpu.name)).join(", ");
        let cpu = Self::all().find(|cpu| cpu.name == name);
        cpu.with_context(|| format!("no CPU is named {name}; they are {names}"))
    }

    pub fn rustflag(self) -> Option<String> {
        (self.features != "-").then(|| format!("-Ctarget-feature={}", self.features))
    }

    /// Its C compiler, which links for its board in `firmware/`.
    pub fn gcc(self) -> Result<Command> {
        let (gcc, package) = match self.target.starts_with("riscv") {
            true => ("riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf"),
            false => ("arm-none-eabi-gcc", "gcc-arm-none-eabi"),
        };
        shell::require(gcc, &[package])?;
        let ([code, ram], mut gcc) = (self.origins, command(gcc));
        gcc.current_dir(shell::root().join("firmware"))
            .words(self.c_flags)
            .words("-O2 -Wall -Werror -ffreestanding -nostdlib -Wl,--gc-sections,-z,noexecstack")
            .arg(format!(
                "-Wl,--defsym=code_start={code},--defsym=ram_start={ram}"
            ))
            .arg("-Tboard/mps2-an386.ld");
        Ok(gcc)
    }

    /// The emulator, with the guest's console on standard output. It lacks only `-kernel`.
    pub fn qemu(self) -> Result<Command> {
        let (qemu, package) = match self.target.starts_with("riscv") {
            true => ("qemu-system-riscv32", "qemu-system-misc"),
            false => ("qemu-system-arm", "qemu-system-arm"),
        };
        shell::require(qemu, &[package])?;
        let mut qemu = command(&format!("{qemu} -M {}", self.board));
        qemu.words("-display none -serial none -monitor none -chardev stdio,id=console")
            .words("-semihosting-config enable=on,chardev=console")
            .stdin(Stdio::null());
        Ok(qemu)
    }
}
