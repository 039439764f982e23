//! The matrix kernels, Lizard and FrodoKEM: times on x86-64, and instructions on ARM under QEMU.
//! The programs for the first two are in `bench/lwe`.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::{Figures, Report, frodo, printed_by, under, x86};
use crate::arm::Arm;
use crate::command::Words;
use crate::qemu::{Detail, Region};
use crate::{sets, shell};

/// The paper's four shapes, named as Lizard's sets.
const SHAPES: [&str; 4] = ["N536", "N663", "N816", "N952"];

#[derive(clap::Args)]
pub struct Options {
    /// Measure only on this (may be repeated)
    #[arg(long)]
    on: Vec<Platform>,
    /// Measure only the shapes and sets whose names contain this, such as N536 or eFrodoKEM-976
    #[arg(long, default_value = "", hide_default_value = true)]
    only: String,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Platform {
    X86,
    /// Both of the next two
    Arm,
    Armv7,
    Aarch64,
}

pub fn measure(options: &Options) -> Result<Report> {
    let Options { on, only } = options;
    let wanted = |any: &[Platform]| on.is_empty() || on.iter().any(|each| any.contains(each));
    let shapes = Vec::from_iter(SHAPES.into_iter().filter(|name| name.contains(only)));
    let sets = sets::frodo_names(&["", "e"], &[640, 976, 1344]);
    let has_sets = sets.iter().any(|name| name.contains(only));
    let (x86, v8) = (Platform::X86, Platform::Aarch64);
    ensure!(
        !shapes.is_empty() || has_sets && wanted(&[x86, v8, Platform::Arm]),
        "no name contains {only:?}: there are {}, and but for ARMv7 sets such as FrodoKEM-640-AES",
        SHAPES.join(", ")
    );

    let (mut figures, mut nature) = (Figures::new(), Vec::new());
    if wanted(&[x86]) {
        if !shapes.is_empty() {
            figures.extend(race(only)?);
        }
        if has_sets {
            figures.extend(frodo::race(only)?);
        }
        nature.push(format!(
            "x86: times on {}. A speedup is over the fastest peer, and a gain over our single call.",
            x86::machine(&figures)
        ));
    }
    for platform in [Platform::Armv7, v8] {
        let has_sets = has_sets && platform == v8;
        if shapes.is_empty() && !has_sets || !wanted(&[platform, Platform::Arm]) {
            continue;
        }
        let arm = match platform {
            Platform::Armv7 => Arm::v7()?,
            _ => Arm::v8()?,
        };
        if !shapes.is_empty() {
            count(&arm, &shapes, &mut figures)?;
        }
        if has_sets {
            figures.extend(frodo::count(&arm, only)?);
        }
        let (title, rustc) = (arm.title, arm.toolchain.version()?);
        nature.push(format!("{title}: counts under QEMU, built by {rustc}."));
    }
    Ok(Report(figures, nature.join("\n")))
}

fn race(only: &str) -> Result<Figures> {
    shell::require("cc", &["gcc", "libc6-dev"])?;
    let mut race = shell::cargo("bench/lwe");
    race.words("run --release --locked --features=race --bin=race --");
    printed_by(race.arg(format!("--only={only}")))
}

fn count(arm: &Arm, shapes: &[&str], figures: &mut Figures) -> Result<()> {
    let platform = arm.title.to_lowercase();
    let program = arm.program("bench/lwe", "count", &[])?;
    for shape in shapes {
        eprintln!("counting at {shape} on {}", arm.title);
        let regions = arm.watch(&program, &[shape], Detail::Count)?;
        figures.extend(under(&format!("{shape}.{platform}"), summarise(&regions)?));
    }

    // N663's rows end inside a vector. It is compared with the cheapest of the others.
    let cost = |shape: &str| figures.get(&format!("{shape}.{platform}.instructions_per_mac"));
    if let [Some(a), Some(odd), Some(b), Some(c)] = SHAPES.map(cost) {
        let ratio = odd / a.min(*b).min(*c);
        figures.insert(format!("N663.{platform}.over_other_shapes"), ratio);
    }
    Ok(())
}

/// One shape's figures, from regions as `bench/lwe/src/bin/count.rs` names them.
fn summarise(regions: &[Region]) -> Result<Figures> {
    let mut counts = Figures::new();
    for region in regions {
        let words: Vec<&str> = region.name.split(' ').collect();
        let [table, method, products] = *words.as_array().context("a badly named region")?;
        let instructions = region.instructions as f64;
        let key = format!("{table}_{method}_instructions");
        *counts.entry(key).or_default() += instructions;
        if (table, method) == ("multiply", "goppa") {
            let each = instructions / products.parse::<f64>()?;
            counts.insert("instructions_per_mac".to_owned(), each);
        }
    }
    let keygen = |method: &str| {
        let count = counts.get(&format!("keygen_{method}_instructions"));
        count.copied().context("a region is missing")
    };
    let speedup = keygen("plain")?.min(keygen("paper")?) / keygen("goppa")?;
    counts.insert("keygen_speedup".to_owned(), speedup);
    Ok(counts)
}
