//! Instructions executed on AArch64 under QEMU, beside the peers', and the kernels' modelled cycles.

mod model;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::{Figures, Report};
use crate::aarch64::{ALL_BUT_SVE, CORTEX_A53, Cpu};
use crate::arm::{Arm, Program};
use crate::qemu::{self, Detail, Region};
use crate::sets::SIZES;
use crate::shell::Run;

#[derive(clap::Args)]
pub struct Options {
    /// Measure only this size (may be repeated). Kernels are modelled at the first
    #[arg(long, value_parser = SIZES, default_values = SIZES)]
    size: Vec<String>,
    /// Measure only this (may be repeated)
    #[arg(long)]
    operation: Vec<Operation>,
    /// Model this kernel of goppa-mceliece's probe, and nothing else (may be repeated)
    #[arg(long, conflicts_with = "operation")]
    kernel: Vec<String>,
    /// Count only NEON on the Cortex-A53, and list its instructions by function
    #[arg(long, conflicts_with_all = ["kernel", "json"])]
    profile: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Operation {
    Keygen,
    Encap,
    Decap,
    /// Each of a batch of 64
    #[value(name = "decap_batch")]
    DecapBatch,
    /// Multiplication, inversion and extension-field multiplication
    Field,
    /// Modelled cycles
    Kernels,
}

impl Operation {
    /// The regions to count for it.
    fn regions(self) -> &'static [&'static str] {
        match self {
            Self::Keygen => &["keygen"],
            Self::Encap => &["encap"],
            Self::Decap => &["decap"],
            Self::DecapBatch => &["decap_batch"],
            Self::Field => &["field-multiply", "field-invert", "extension-multiply"],
            Self::Kernels => &[],
        }
    }
}

/// One way to run Goppa.
#[derive(Clone, Copy)]
struct Side {
    /// What its units start with.
    prefix: &'static str,
    backend: &'static str,
    cpu: Cpu,
}

#[rustfmt::skip]
const SIDES: [Side; 3] = [
    Side { prefix: "",          backend: "neon",     cpu: CORTEX_A53 },
    Side { prefix: "portable_", backend: "portable", cpu: CORTEX_A53 },
    Side { prefix: "sha3_",     backend: "neon",     cpu: ALL_BUT_SVE },
];

impl Side {
    /// Runs `checks/src/bin/count.rs`.
    fn watch(
        self,
        count: &Program,
        size: &str,
        names: &[&str],
        detail: Detail,
    ) -> Result<Vec<Region>> {
        let mut arguments = vec![self.backend.to_owned(), format!("mceliece{size}f")];
        if self.backend == "neon" {
            arguments.push(format!("--extensions={}", self.cpu.extensions));
        }
        arguments.extend(names.iter().map(|name| format!("--operation={name}")));
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        count.watch(self.cpu, &arguments, detail)
    }
}

/// A region as `name_counted` in `kit/src/marker.rs` names it.
struct Counted<'a> {
    operation: &'a str,
    peer: Option<&'a str>,
    items: f64,
    output: &'a str,
}

impl<'a> Counted<'a> {
    fn parse(region: &'a Region) -> Result<Self> {
        let words: Vec<&str> = region.name.split(' ').collect();
        let [name, items, output] = *words.as_array().context("a badly named region")?;
        let mut parts = name.split('.');
        Ok(Self {
            operation: parts.next().unwrap_or(name),
            peer: parts.next(),
            items: items.parse()?,
            output,
        })
    }
}

pub fn measure(options: &Options) -> Result<Report> {
    let operations = match (&options.operation[..], &options.kernel[..]) {
        ([], []) => Operation::value_variants(),
        ([], _) => &[Operation::Kernels],
        (chosen, _) => chosen,
    };
    let names = Vec::from_iter(operations.iter().flat_map(|each| each.regions()).copied());
    ensure!(
        !(options.profile && names.is_empty()),
        "modelled kernels have no profile"
    );
    let aarch64 = Arm::v8()?;
    let count = aarch64.check_program("count")?;
    let nature = format!(
        "Counts under QEMU and modelled cycles, not times, built by {}. A unit without a prefix is \
         NEON's on a Cortex-A53, and a ratio is a peer's instructions over ours.",
        aarch64.toolchain.version()?
    );
    let mut figures = Figures::new();
    if options.profile {
        for size in &options.size {
            profile(&count, size, &names)?;
        }
        return Ok(Report(figures, nature));
    }

    if !names.is_empty() {
        let peers = build_peers(&aarch64)?;
        for size in &options.size {
            eprintln!("counting at {size}");
            count_size(&count, &peers, size, &names, &mut figures)?;
        }
    }
    let mut kernels: Vec<&str> = options.kernel.iter().map(String::as_str).collect();
    if kernels.is_empty() && operations.contains(&Operation::Kernels) {
        kernels.extend(model::HOT_KERNELS);
    }
    model::measure(&count, &options.size[0], &kernels, &mut figures)?;
    Ok(Report(figures, nature))
}

fn build_peers(aarch64: &Arm) -> Result<Program> {
    // Without this pq-mceliece leaves PMULL unused.
    let flags = ["-Ctarget-feature=+aes"];
    aarch64
        .cargo_with("bench/aarch64", "build", &flags)?
        // The crate's -fPIC keeps the C compiler from inlining. PQClean's own makefiles have none.
        .env("CFLAGS_aarch64_unknown_linux_gnu", "-fPIE")
        .run()?;
    Program::at(aarch64.toolchain.program("bench/aarch64", "peers"))
}

fn count_size(
    count: &Program,
    peers: &Program,
    size: &str,
    names: &[&str],
    figures: &mut Figures,
) -> Result<()> {
    let arguments = [&[size], names].concat();
    let mut runs = vec![("", peers.watch(CORTEX_A53, &arguments, Detail::Count)?)];
    for side in SIDES {
        runs.push((side.prefix, side.watch(count, size, names, Detail::Count)?));
    }

    let mut outputs = BTreeMap::new();
    for (prefix, regions) in &runs {
        for region in regions {
            let counted = Counted::parse(region)?;
            let (operation, output) = (counted.operation, counted.output);
            let prefix = counted
                .peer
                .map_or(prefix.to_string(), |peer| format!("{peer}_"));
            let key = format!("mceliece{size}f.{operation}.{prefix}instructions");
            let expected = *outputs.entry(operation).or_insert(output);
            ensure!(
                output == expected,
                "{key}: the libraries gave different bytes"
            );
            if names.contains(&operation) {
                figures.insert(key, region.instructions as f64 / counted.items);
            }
        }
    }
    for operation in names {
        let key = |unit: &str| format!("mceliece{size}f.{operation}.{unit}");
        for (side, peer) in [
            ("", "pq_mceliece"),
            ("", "reference"),
            ("portable_", "reference"),
        ] {
            let count = |prefix: &str| figures.get(&key(&format!("{prefix}instructions")));
            let ours = count(side).context("a region is missing")?;
            if let Some(theirs) = count(&format!("{peer}_")) {
                figures.insert(key(&format!("{side}{peer}_ratio")), theirs / ours);
            }
        }
    }
    Ok(())
}

fn profile(count: &Program, size: &str, names: &[&str]) -> Result<()> {
    for region in SIDES[0].watch(count, size, names, Detail::Blocks)? {
        let counted = Counted::parse(&region)?;
        let (operation, items) = (counted.operation, counted.items);
        if !names.contains(&operation) {
            continue;
        }
        let total = region.instructions as f64;
        println!(
            "mceliece{size}f.{operation}: {:.0} instructions",
            total / items
        );
        for (instructions, address, function) in qemu::profile(&region, &count.image) {
            let each = instructions as f64 / items;
            let percent = 100.0 * instructions as f64 / total;
            if percent >= 0.2 {
                let function = short(&function);
                println!("{each:>12.0} {percent:>5.1}%  {address:#x}  {function}");
            }
        }
    }
    Ok(())
}

/// A function's path, or for a kernel that of the function that it is written in.
fn short(function: &str) -> String {
    let name = function.replace("goppa_mceliece::", "");
    let ends = ["::Kernel as ", "::<"].map(|end| name.find(end));
    let end = ends.into_iter().flatten().min().unwrap_or(name.len());
    name[..end].trim_start_matches('<').to_owned()
}
