//! The firmware gives the right bytes on each emulated microcontroller, and nothing else gives a secret away.

mod depths;
mod examples;
mod failures;
mod frodo;
mod generators;
mod linking;
mod secrets;
mod storage;
mod vectors;

use anyhow::{Context, Result};

use crate::command::Words;
use crate::firmware::cpu::{Cpu, TUNED};
use crate::firmware::{Library, answers::Answers, cargo, harness::Harness};
use crate::sets::{self, SIZES, VARIANTS};
use crate::shell::Run;

/// A set, with the host's answers for it.
struct Subject<'a> {
    name: &'a str,
    answers: Answers,
    /// Key generation takes nearly all of the time.
    generates_keys: bool,
}

impl<'a> Subject<'a> {
    fn announce(name: &'a str, generates_keys: bool) -> Result<Self> {
        match generates_keys {
            true => println!("{name}:"),
            false => println!("{name}, without key generation:"),
        }
        Ok(Self {
            name,
            answers: Answers::for_set(name)?,
            generates_keys,
        })
    }

    fn is_frodo(&self) -> bool {
        self.name.to_lowercase().contains("frodo")
    }
}

/// Each scheme and each of FrodoKEM's generators, which one library holds for every CPU and profile.
const FEW_SETS: &str = "mceliece348864pcf,FrodoKEM-640-AES,FrodoKEM-640-SHAKE";
/// Cargo's own release profile, and that with the two levels for size.
const PROFILES: [&str; 3] = ["plain", "opt-s", "opt-z"];

/// With `sets`, checks all that concerns those sets, and with `cpus` those CPUs, or `depths`.
pub fn check(full: bool, sets: &[String], cpus: &[String]) -> Result<()> {
    let tuned = Cpu::named(TUNED)?;
    if !sets.is_empty() {
        return check_build(tuned, "release", &sets.join(","), true);
    }
    if !cpus.is_empty() {
        return cpus.iter().try_for_each(|name| match name.as_str() {
            "depths" => depths::check(full),
            name => check_cpu(Cpu::named(name)?, full),
        });
    }

    lint(tuned)?;
    examples::rust(tuned)?;
    examples::cmake(tuned)?;
    let library = Library::tuned(FEW_SETS)?;
    examples::nist(&library)?;
    generators::check(&library)?;
    depths::check(full)?;
    if !full {
        check_build(tuned, "release", FEW_SETS, true)?;
        // For the other field, and the padding.
        check_build(tuned, "release", "mceliece6960119f", false)?;
        return check_build(Cpu::named("cortex-m3")?, "opt-s", FEW_SETS, false);
    }
    Cpu::all().try_for_each(|cpu| check_cpu(cpu, true))?;
    let mceliece = sets::names(&SIZES, &VARIANTS);
    let mut all = mceliece.iter().map(String::as_str).chain(frodo::SETS);
    all.try_for_each(|name| check_build(tuned, "release", name, true))
}

/// `full` adds the other profiles, unless an earlier CPU has the same code.
fn check_cpu(cpu: Cpu, full: bool) -> Result<()> {
    examples::cmake(cpu)?;
    check_build(cpu, "release", FEW_SETS, true)?;
    let is_alike = |other: &Cpu| (other.target, other.rustflag()) == (cpu.target, cpu.rustflag());
    if full
        && Cpu::all()
            .find(is_alike)
            .is_some_and(|first| first.name == cpu.name)
    {
        for profile in PROFILES {
            check_build(cpu, profile, FEW_SETS, true)?;
        }
    }
    Ok(())
}

/// The traces alone, for one set of each field and one of FrodoKEM. The larger field's key
/// generation is in the slow tier.
pub fn traces(full: bool) -> Result<()> {
    for (name, generates_keys) in [
        ("mceliece348864pcf", true),
        ("mceliece6960119f", full),
        (frodo::SETS[0], true),
    ] {
        let subject = Subject::announce(name, generates_keys)?;
        secrets::in_ram(&Harness::new(&Library::tuned(name)?, name)?, &subject)?;
    }
    Ok(())
}

fn check_build(cpu: Cpu, profile: &str, sets: &str, generates_keys: bool) -> Result<()> {
    println!("-- {}, profile {profile}", cpu.name);
    let library = Library::build(cpu, profile, sets)?;
    for name in sets.split(',') {
        if profile == "release" {
            linking::check(&library, name)?;
        }
        let whole = format!("{name} on {}, profile {profile}", cpu.name);
        check_set(&library, name, generates_keys).context(whole)?;
    }
    Ok(())
}

fn check_set(library: &Library, name: &str, generates_keys: bool) -> Result<()> {
    let subject = Subject::announce(name, generates_keys || name.contains("Frodo"))?;
    let harness = Harness::new(library, name)?;
    failures::check(&harness, &subject)?;
    match subject.is_frodo() {
        true => frodo::exchange(&harness, &subject)?,
        false => vectors::check(&harness, &subject)?,
    }
    secrets::in_ram(&harness, &subject)?;
    storage::check(&harness, &subject)?;
    secrets::in_storage(&harness, &subject)
}

/// Clippy on the host sees neither the firmware nor the libraries' code for this target.
fn lint(cpu: Cpu) -> Result<()> {
    println!("Clippy for the Cortex-M4");
    cargo(cpu, "firmware", "clippy", "plain")?
        .words("--package=goppa-nist --package=goppa-example")
        .deny_warnings()
        .run()?;
    cargo(cpu, ".", "clippy", "dev")?
        .words("--package=goppa --package=goppa-mceliece --package=goppa-lwe --package=goppa-arch")
        .words("--no-default-features --features=goppa/embedded-storage-0_3")
        .deny_warnings()
        .run()?;
    depths::lint()
}
