//! The NEON back end gives the right bytes, with the same trace for every secret, under QEMU.

use anyhow::{Result, ensure};

use super::{QUICK_SETS, running};
use crate::aarch64::{ALL_BUT_SVE, CORTEX_A53, Cpu, EVERY_EXTENSION, WITHOUT_PMULL};
use crate::arm::{Arm, Program};
use crate::command::Words;
use crate::qemu::{Detail, Image, Region};
use crate::shell::Run;

const LIBRARIES: [&str; 3] = [
    "--package=goppa-arch",
    "--package=goppa-mceliece",
    "--package=goppa",
];

/// The unit tests hold each kernel to its plain twin. The tests left out make many large keys.
const KERNEL_TESTS: [&str; 3] = ["--lib", "--test=bad_input", "--test=key_files"];

/// The one left out makes 100,000 calls, to count memory.
const ALL_TESTS: [&str; 3] = ["--tests", "--", "--skip=eight_threads"];

/// For each extension, a mask and a value that match only its instructions: the 64-bit PMULL and
/// PMULL2, the group that holds EOR3 and BCAX, and a write to DIT of 1 or of a register.
const ENCODINGS: [(&str, &[(u32, u32)]); 3] = [
    ("pmull", &[(0xbfe0_fc00, 0x0ee0_e000)]),
    ("sha3", &[(0xff00_0000, 0xce00_0000)]),
    ("dit", &[(!0, 0xd503_415f), (!0x1f, 0xd51b_42a0)]),
];

/// `dsb nsh` and `isb`.
const BARRIER: [u32; 2] = [0xd503_379f, 0xd503_3fdf];

pub fn check(full: bool) -> Result<()> {
    let aarch64 = Arm::v8()?;
    lint(&aarch64)?;

    let sets: &[&str] = if full { &["mceliece"] } else { &QUICK_SETS };
    all_traces(sets, full)?;
    for cpu in [CORTEX_A53, WITHOUT_PMULL, EVERY_EXTENSION] {
        println!("Vectors on {}:", cpu.title);
        running(aarch64.cargo_on(cpu, "checks", "run")?, "vectors", "neon")
            .arg(format!("--extensions={}", cpu.extensions))
            .args(sets)
            .args((!full).then_some("mceliece348864pcf"))
            .run()?;
        // Without the AES instructions, byte shuffles expand the matrix.
        let cargo = aarch64.cargo_on(cpu, "checks", "run")?;
        let mut frodo = running(cargo, "frodo-vectors", "neon");
        frodo.arg("FrodoKEM-640-AES").run()?;
        if full {
            let is_partial = cpu == WITHOUT_PMULL;
            let tests = if is_partial { KERNEL_TESTS } else { ALL_TESTS };
            let mut cargo = aarch64.cargo_on(cpu, ".", "test")?;
            cargo.args(LIBRARIES).args(tests).run()?;
        }
    }
    Ok(())
}

pub fn all_traces(sets: &[&str], full: bool) -> Result<()> {
    let secrets = Arm::v8()?.check_program("secrets")?;
    traces(&secrets, CORTEX_A53, "neon", sets, full)?;
    traces(&secrets, ALL_BUT_SVE, "neon", sets, full)?;
    let few_sets: &[&str] = if full {
        &QUICK_SETS
    } else {
        &["mceliece348864f"]
    };
    traces(&secrets, WITHOUT_PMULL, "neon", few_sets, full)?;
    traces(&secrets, CORTEX_A53, "portable", few_sets, full)
}

/// Clippy on the host sees none of the code for AArch64.
fn lint(aarch64: &Arm) -> Result<()> {
    println!("Clippy for AArch64:");
    aarch64
        .cargo(".", "clippy")?
        .args(&LIBRARIES[..2])
        .args(["--all-targets", "--features=goppa-mceliece/probe"])
        .deny_warnings()
        .run()
}

fn traces(secrets: &Program, cpu: Cpu, backend: &str, sets: &[&str], full: bool) -> Result<()> {
    println!("Traces of {backend} on {}:", cpu.title);
    let extensions = if backend == "neon" {
        cpu.extensions
    } else {
        ""
    };
    let option = format!("--extensions={extensions}");
    let mut arguments = [&[backend, &option], sets].concat();
    arguments.extend(full.then_some("--full"));
    let regions = secrets.watch(cpu, &arguments, Detail::Accesses)?;
    secrets.compare_traces(&regions)?;

    let executed = executed_extensions(&regions, &secrets.image);
    ensure!(
        executed == extensions,
        "the instructions of {executed:?} ran, not those of {extensions:?}"
    );
    println!("extensions whose instructions ran: {executed:?}");
    Ok(())
}

fn executed_extensions(regions: &[Region], image: &Image) -> String {
    let words = regions
        .iter()
        .flat_map(|region| &region.blocks)
        .filter_map(|block| image.code(block.address, 4 * block.instructions as usize))
        .flat_map(|code| code.as_chunks().0)
        .map(|&bytes| u32::from_le_bytes(bytes));
    let ran = |patterns: &[(u32, u32)]| {
        let matches = |word: u32| patterns.iter().any(|(mask, value)| word & mask == *value);
        words.clone().any(matches)
    };
    // DIT counts only with the barrier that makes it hold for what follows.
    let has_barrier = BARRIER.iter().all(|&word| ran(&[(!0, word)]));
    let names = ENCODINGS
        .map(|(name, patterns)| (ran(patterns) && (name != "dit" || has_barrier)).then_some(name));
    names.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
