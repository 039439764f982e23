//! FrodoKEM beside its peers: times on x86-64, and instructions on AArch64 under QEMU. The programs
//! are in `bench/frodo`.

use anyhow::{Context, Result};

use super::{Figures, printed_by};
use crate::aarch64::ALL_BUT_SVE;
use crate::arm::{Arm, Program};
use crate::command::Words;
use crate::qemu::{Detail, Region};
use crate::shell::Run;
use crate::{peers, shell};

const FOLDER: &str = "bench/frodo";

/// Takes the sets whose names contain `only`.
pub fn race(only: &str) -> Result<Figures> {
    let mut race = shell::cargo(FOLDER);
    race.env("GOPPA_PEERS", peers::X86.all()?).release("run");
    printed_by(race.words("--bin=race-frodo --").arg(only))
}

/// Likewise, on a CPU with the AES and SHA-3 extensions.
pub fn count(arm: &Arm, only: &str) -> Result<Figures> {
    let mut cargo = arm.cargo(FOLDER, "build")?;
    cargo.env("GOPPA_PEERS", peers::AARCH64.all()?);
    cargo.arg("--bin=count-frodo").run()?;
    let program = Program::at(arm.toolchain.program(FOLDER, "count-frodo"))?;
    summarise(&program.watch(ALL_BUT_SVE, &[only], Detail::Count)?)
}

/// A region is named `SET.OPERATION LIBRARY`, and Goppa's comes before its peers'.
fn summarise(regions: &[Region]) -> Result<Figures> {
    let mut figures = Figures::new();
    for region in regions {
        let (subject, library) = region
            .name
            .split_once(' ')
            .context("a badly named region")?;
        let key = |unit: &str| format!("{subject}.aarch64_{unit}");
        let count = region.instructions as f64;
        if library == "goppa" {
            figures.insert(key("instructions"), count);
            continue;
        }
        let ratio = count
            / figures
                .get(&key("instructions"))
                .context("ours is missing")?;
        figures.insert(key(&format!("speedup_{library}")), ratio);
        let least = figures.entry(key("speedup")).or_insert(ratio);
        *least = least.min(ratio);
    }
    Ok(figures)
}
