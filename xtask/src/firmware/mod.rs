//! Building `firmware/` for a microcontroller, and running it under QEMU.

pub mod answers;
pub mod cpu;
pub mod harness;
mod operands;
pub mod thumb;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use object::{Architecture, Object, ObjectSection, ObjectSymbol, SectionKind};
use tempfile::TempDir;

use crate::cross::Toolchain;
use crate::qemu::Image;
use crate::shell::{self, Run};
use cpu::Cpu;

/// The STM32L4R5's RAM, in bytes.
pub const RAM: usize = 640 << 10;

const ARCHIVE: &str = "libgoppa_nist.a";
const FILES: [&str; 3] = [ARCHIVE, "api.h", "goppa_firmware.h"];

#[derive(clap::Args)]
#[command(
    after_help = "GOPPA_FLASH_WORD_BYTES, if set, is the least that the flash programs at once."
)]
pub struct Options {
    /// A name from firmware/cpus.txt, such as cortex-m0plus, cortex-m4f or rv32imac
    cpu: String,
    /// The parameter sets. NIST's names are the first one's
    #[arg(required = true)]
    sets: Vec<String>,
    /// Where to put the library and its two headers
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

/// `cargo xtask firmware`.
pub fn export(Options { cpu, sets, output }: &Options) -> Result<()> {
    let library = Library::build(Cpu::named(cpu)?, "release", &sets.join(","))?;
    let cannot = || format!("cannot write to {}", output.display());
    fs::create_dir_all(output).with_context(cannot)?;
    for file in FILES {
        fs::copy(library.folder.path().join(file), output.join(file)).with_context(cannot)?;
    }
    Ok(())
}

/// One of Cargo's subcommands in `folder`, with a profile of `firmware/Cargo.toml`. Only `release` gets
/// the flags in `firmware/.cargo/config.toml`, since other firmware does not have them.
pub fn cargo(cpu: Cpu, folder: &str, subcommand: &str, profile: &str) -> Result<Command> {
    let toolchain = Toolchain::with_prebuilt_core(cpu.target)?;
    let flags = Vec::from_iter(toolchain.rustflag().into_iter().chain(cpu.rustflag()));
    let mut cargo = toolchain.cargo(folder)?;
    cargo.args([subcommand, "--quiet", "--locked", "--profile", profile]);
    cargo.env_remove("RUSTFLAGS");
    if profile == "release" {
        let flags = serde_json::to_string(&flags)?;
        cargo.arg(format!("--config=target.'cfg(all())'.rustflags={flags}"));
        cargo.env_remove("CARGO_ENCODED_RUSTFLAGS");
    } else {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    }
    Ok(cargo)
}

/// Where that leaves `file`.
pub fn built(cpu: Cpu, profile: &str, file: &str) -> PathBuf {
    let folder = if profile == "dev" { "debug" } else { profile };
    shell::target("firmware")
        .join(cpu.target)
        .join(folder)
        .join(file)
}

/// The C library and its headers.
pub struct Library {
    pub cpu: Cpu,
    /// With commas between them.
    pub sets: String,
    folder: TempDir,
}

/// What some of a library's functions take once linked.
pub struct Footprint {
    pub code_and_tables: u64,
    pub statics: u64,
    pub image: Image,
}

impl Library {
    pub fn tuned(sets: &str) -> Result<Self> {
        Self::build(Cpu::named(cpu::TUNED)?, "release", sets)
    }

    pub fn build(cpu: Cpu, profile: &str, sets: &str) -> Result<Self> {
        // Every set's build leaves its files in one place, so another run must wait for our copy.
        fs::create_dir_all(shell::target("firmware"))?;
        let lock = File::create(shell::target("firmware").join("set.lock"))?;
        lock.lock()?;
        let mut cargo = cargo(cpu, "firmware", "build", profile)?;
        cargo
            .arg("--package=goppa-nist")
            .env("GOPPA_SET", sets)
            .run()?;
        let (folder, sets) = (tempfile::tempdir()?, sets.to_owned());
        for file in FILES {
            fs::copy(built(cpu, profile, file), folder.path().join(file))?;
        }
        Ok(Self { cpu, sets, folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The command that builds a C program of `firmware/` with this library.
    pub fn linker(&self, source: &str, program: &Path) -> Result<Command> {
        let mut gcc = self.cpu.gcc()?;
        gcc.arg("-I").arg(self.folder.path()).arg("-o").arg(program);
        gcc.args(["-Iboard", "board/board.c", source]);
        gcc.arg(self.folder.path().join(ARCHIVE));
        Ok(gcc)
    }

    /// Links `functions` alone, with all that they need but `randombytes`.
    pub fn footprint(&self, functions: &[&str]) -> Result<Footprint> {
        let program = self.folder.path().join("footprint");
        self.cpu
            .gcc()?
            .args(
                functions
                    .iter()
                    .map(|name| format!("-Wl,--require-defined={name}")),
            )
            .arg(format!("-Wl,--entry={}", functions[0]))
            .arg(format!("-Wl,--defsym=goppa_randombytes={}", functions[0]))
            .arg(self.folder.path().join(ARCHIVE))
            .arg("-o")
            .arg(&program)
            .run()?;
        let bytes = fs::read(&program)?;
        let file = object::File::parse(&*bytes).context("cannot parse the linked library")?;
        let total = |kinds: [SectionKind; 2]| -> u64 {
            let sections = file.sections().filter(|each| kinds.contains(&each.kind()));
            sections.map(|section| section.size()).sum()
        };
        Ok(Footprint {
            code_and_tables: total([SectionKind::Text, SectionKind::ReadOnlyData]),
            statics: total([SectionKind::Data, SectionKind::UninitializedData]),
            image: Image::read(&program)?,
        })
    }
}

/// What the names of a set's functions begin with.
pub fn prefix(set: &str) -> String {
    format!("goppa_{}", set.to_lowercase().replace('-', "_"))
}

/// Copies a program for Cortex-M or RISC-V, and makes each `wipe_stack` in the copy return at once.
pub fn copy_without_wipe(program: &Path, copy: &Path) -> Result<()> {
    let original = fs::read(program)?;
    let file = object::File::parse(&*original)?;
    let instruction: &[u8] = match file.architecture() {
        Architecture::Riscv32 => &0x8067_u32.to_le_bytes(),
        _ => &0x4770_u16.to_le_bytes(),
    };
    let text = file.section_by_name(".text").context("no .text section")?;
    let (start, _) = text.file_range().context("no code")?;
    let mut patched = original.clone();
    for symbol in file.symbols() {
        if symbol.name()?.contains("wipe_stack") {
            let offset = start + (symbol.address() & !1) - text.address();
            patched[offset as usize..][..instruction.len()].copy_from_slice(instruction);
        }
    }
    ensure!(patched != original, "no function is named wipe_stack");
    // QEMU's user mode wants the permission to run it.
    fs::copy(program, copy)?;
    Ok(fs::write(copy, patched)?)
}
