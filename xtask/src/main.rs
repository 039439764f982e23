//! `cargo xtask`: every check and measurement beyond `cargo test`, and installing the C libraries.
//! See `docs/checks.md` and `docs/c.md`.

mod aarch64;
mod age;
mod arm;
mod bochs;
mod check;
mod cli;
mod command;
mod conda;
mod cross;
mod debian;
mod firmware;
mod git;
mod hardware;
mod install;
mod javascript;
mod measure;
mod peers;
mod python;
mod qemu;
mod sets;
mod shell;
mod vectors;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, bail};
use clap::{Parser, Subcommand, ValueEnum};

/// Goppa's checks and measurements. Each installs what it lacks, or names the step to take.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the checks of one area
    Check {
        area: Check,
        /// Add the slow tier
        #[arg(long)]
        full: bool,
        /// For cortex-m4: check only this set, in full (may be repeated)
        #[arg(long, conflicts_with = "full")]
        set: Vec<String>,
        /// Run only this part, or for cortex-m4 this CPU (may be repeated)
        #[arg(long)]
        part: Vec<String>,
    },
    /// Measure one area, and print its figures as tables
    Measure {
        #[command(subcommand)]
        area: Measure,
        /// Print one flat object of numbers instead
        #[arg(long, global = true)]
        json: bool,
    },
    /// Build and install a C library: header, shared and static library, and pkg-config file
    Install(install::Options),
    /// Build the C library for a microcontroller, with its headers
    Firmware(firmware::Options),
    /// Synthesise one module of `hw/rtl`, and print its size or its clock
    Synthesise(hardware::synthesise::Options),
    /// Place and route the whole core on an ECP5 at 100 MHz, and write its bitstream
    Bitstream(hardware::synthesise::Bitstream),
    /// Write the hardware driver's register header from the RTL's constants
    Registers,
    /// Run a static x86-64 Linux program on an emulated CPU with AVX-512 and GFNI
    Emulate {
        program: PathBuf,
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Check {
    /// No branch or address depends on a secret
    ConstantTime,
    /// Constant time and wiping hold with your toolchain: plain, with LTO and with target-cpu=native
    Compilers,
    /// The back ends with AVX-512 give the known answers, on this CPU or an emulated one
    Avx512,
    /// Every call fits a 128 KiB thread and leaves no secret behind, as other crates build it
    Stack,
    /// The NEON back end gives the known answers and has the same traces for all secrets, under QEMU
    Aarch64,
    /// Each microcontroller gives the known answers and has the same traces for all secrets, under QEMU
    CortexM4,
    /// The matrix kernels, FrodoKEM and Lizard are right on every back end, ARMv7 among them
    Lwe,
    /// Many keys and ciphertexts give one hash on every back end, word size and byte order
    Agreement,
    /// Whatever takes bytes survives any; --full runs libFuzzer for five minutes a target
    Fuzz,
    /// Each front end installs and runs as its users have it, and works with other libraries
    Interop,
    /// The SystemVerilog lints clean, agrees with the library and has one timing for all secrets
    Hardware,
    /// The kernels equal their definitions for all inputs, and a planted fault breaks each proof
    Proofs,
    /// The GitHub Actions workflow and the script that it calls lint clean
    Workflow,
}

#[derive(Subcommand)]
enum Measure {
    /// Race against PQClean, pq-mceliece and libmceliece
    X86(measure::x86::Options),
    /// Count instructions under QEMU beside the peers', and model the kernels' cycles
    Aarch64(measure::aarch64::Options),
    /// Count instructions, RAM and code size under QEMU, beside Chen and Chou's
    CortexM4(measure::cortex_m4::Options),
    /// Race the matrix kernels, Lizard and FrodoKEM on x86-64, and count instructions on ARM
    Lwe(measure::lwe::Options),
    /// Simulate and synthesise the hardware decoder, beside Fallnich et al.'s
    Decoder(measure::decoder::Options),
    /// Time file encryption beside Go's age, and take the peak memory for a 10 GB stream
    Age,
    /// Count the hardware KEM core's cycles and resources, beside Chen et al.'s
    KemCore(measure::kem_core::Options),
    /// Time calls from Python beside the same calls from Rust
    Python,
    /// Race the npm package against its build without vectors, and against npm's others
    Wasm,
}

fn check(area: Check, full: bool, sets: &[String], parts: &[String]) -> Result<()> {
    match area {
        _ if !sets.is_empty() && area != Check::CortexM4 => bail!("only cortex-m4 takes --set"),
        Check::ConstantTime => check::constant_time::check(full, parts),
        Check::Compilers => check::compilers::check(full, parts),
        Check::Fuzz => check::fuzz::check(full, parts),
        Check::Hardware => check::hardware::check(full, parts),
        Check::Interop => check::interop::check(full, parts),
        Check::Proofs => check::proofs::check(full, parts),
        Check::Lwe => check::lwe::check(full, parts),
        Check::CortexM4 => check::cortex_m4::check(full, sets, parts),
        _ if !parts.is_empty() => bail!("this area has no parts"),
        Check::Aarch64 => check::aarch64::check(full),
        Check::Agreement => check::agreement::check(full),
        Check::Avx512 => check::avx512::check(full),
        Check::Stack => check::stack::check(full),
        Check::Workflow => check::workflow::check(),
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Check {
            area,
            full,
            set,
            part,
        } => check(area, full, &set, &part),
        Task::Measure { area, json } => match area {
            Measure::X86(options) => measure::x86::measure(&options),
            Measure::Aarch64(options) => measure::aarch64::measure(&options),
            Measure::CortexM4(options) => measure::cortex_m4::measure(&options),
            Measure::Lwe(options) => measure::lwe::measure(&options),
            Measure::Decoder(options) => measure::decoder::measure(&options),
            Measure::Age => measure::age::measure(),
            Measure::KemCore(options) => measure::kem_core::measure(&options),
            Measure::Python => measure::python::measure(),
            Measure::Wasm => measure::wasm::measure(),
        }?
        .print(json),
        Task::Install(options) => install::install(&options),
        Task::Firmware(options) => firmware::export(&options),
        Task::Synthesise(options) => hardware::synthesise::synthesise(&options),
        Task::Bitstream(options) => hardware::synthesise::bitstream(&options),
        Task::Registers => hardware::registers::write(),
        Task::Emulate { program, arguments } => bochs::run(&program, &arguments),
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
