//! On each microcontroller and profile, the wipe covers the stack that a call used, goes little
//! further, and clears the scratch registers. `firmware/depths` makes the calls.

use std::{path::Path, process::Command};

use anyhow::{Context, Result, bail, ensure};

use crate::command::Words;
use crate::firmware::{self, built, copy_without_wipe, cpu::Cpu};
use crate::shell::{self, Run};

const M0: &str = "cortex-m0plus";
const M3: &str = "cortex-m3";
const M4: &str = "cortex-m4";
const M4F: &str = "cortex-m4f";
const RISC_V: &str = "rv32imac";

/// A profile of `firmware/Cargo.toml`, a CPU, and what keys are generated for.
type Build = (&'static str, &'static str, &'static str);

const NO_KEYS: &str = "";
const FEW_KEYS: &str = "mceliece348864pcf FrodoKEM-640-SHAKE";
const ALL_KEYS: &str =
    "mceliece348864pcf mceliece460896f FrodoKEM-640-AES FrodoKEM-640-SHAKE lizard";

const QUICK: [Build; 1] = [("dev", M0, NO_KEYS)];

/// Unoptimised, the keys take minutes. So they are made for the target with the largest frames.
fn all_builds() -> Vec<Build> {
    let profiles = [
        ("plain", ALL_KEYS),
        ("opt-s", FEW_KEYS),
        ("opt-z", FEW_KEYS),
        ("dev", NO_KEYS),
    ];
    let mut builds = Vec::new();
    for target in [M4F, M0, RISC_V, M3, M4] {
        builds.extend(profiles.map(|(profile, keys)| (profile, target, keys)));
    }
    builds.extend([
        ("opt-s-lto", M0, ALL_KEYS),
        ("debug-opt-1", M0, FEW_KEYS),
        ("dev", M0, "mceliece348864pcf FrodoKEM-640-SHAKE lizard"),
    ]);
    builds
}

pub fn check(full: bool) -> Result<()> {
    println!("The wipe against the stack used, in bytes:");
    let builds = if full { all_builds() } else { QUICK.to_vec() };
    let mut faults = Vec::new();
    for build @ (profile, target, _) in builds {
        if let Err(error) = check_build(build) {
            println!("  {target}, {profile}: {error:#}");
            faults.push(format!("{target}, {profile}"));
        }
    }
    ensure!(faults.is_empty(), "wrong depths: {}", faults.join("; "));
    Ok(())
}

/// The program has other code for each architecture, and so has the wipe.
pub fn lint() -> Result<()> {
    for target in [M0, RISC_V] {
        let mut clippy = cargo(target, "clippy", "dev")?;
        clippy.arg("--package=goppa-arch").deny_warnings().run()?;
    }
    Ok(())
}

fn cargo(cpu: &str, subcommand: &str, profile: &str) -> Result<Command> {
    let mut cargo = firmware::cargo(Cpu::named(cpu)?, "firmware", subcommand, profile)?;
    cargo.arg("--package=goppa-depths");
    Ok(cargo)
}

fn check_build((profile, target, keys): Build) -> Result<()> {
    cargo(target, "build", profile)?.run()?;
    let program = built(Cpu::named(target)?, profile, "goppa-depths");
    let copy = program.with_file_name("unwiped");
    copy_without_wipe(&program, &copy)?;
    let (wiped, unwiped) = (run(target, &program, keys)?, run(target, &copy, keys)?);

    let mut margins = Vec::new();
    let mut faults = Vec::new();
    for (wiped, unwiped) in wiped.lines().zip(unwiped.lines()) {
        let [wiped, unwiped] = [wiped, unwiped].map(|line| Vec::from_iter(line.splitn(4, ' ')));
        match (&wiped[..], &unwiped[..]) {
            (&["registers", planted, left], _) => ensure!(
                planted != "0" && left == "0",
                "of {planted} scratch registers, {left} keep a secret"
            ),
            (&["stack", written, zeroed, call], &["stack", used, ..]) => {
                let [written, zeroed, used] = [written, zeroed, used].map(str::parse::<usize>);
                let (written, zeroed, used) = (written?, zeroed?, used?);
                if used > zeroed || written > 2 * used + 1024 {
                    faults.push(format!("{call} uses {used} bytes and wipes {zeroed}"));
                }
                margins.push(zeroed.saturating_sub(used));
            }
            _ => bail!("the program printed {wiped:?}"),
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    let least = margins.iter().min().context("no call was made")?;
    let (most, calls) = (margins.iter().max().unwrap_or(least), margins.len());
    println!("  {target}, {profile}: {calls} calls, {least} to {most} deeper");
    Ok(())
}

fn run(target: &str, program: &Path, keys: &str) -> Result<String> {
    if target == RISC_V {
        shell::require("qemu-riscv32", &["qemu-user"])?;
        let mut qemu = Command::new("qemu-riscv32");
        return qemu.arg(program).args(keys.split_whitespace()).read();
    }
    // The program is linked for a board that has no Cortex-M0. The M3 too shows that the wipe needs no FPU.
    Cpu::named(if target == M0 { M3 } else { target })?
        .qemu()?
        .arg("-kernel")
        .arg(program)
        .args(["-append", keys])
        .read()
}
