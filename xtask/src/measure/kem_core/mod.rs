//! The complete KEM core: cycles in Verilator, resources by Yosys, and clocks after routing.
//!
//! A subject is a design of `hw/kem-designs.json`, such as `348864` or `348864-light`. With a
//! systemizer's name after it, as in `348864-hea`, it is that design with that systemizer.
//! An `f` after the size, as in `348864f`, is the same design making a key of that set.

mod systemizers;

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::{Figures, Report, add_recorded, passes, printed_by, under};
use crate::firmware::{Library, cpu::Cpu};
use crate::hardware::{Design, Tools, ecp5, source, xc7};

/// The design that is routed.
const ROUTED: &str = "348864";

/// Chen et al.'s figures, from vendor tools, for `348864` and `348864-light`.
const PAPER: [(&str, f64, f64); 6] = [
    ("keygen.cycles", 970_000.0, 8_880_000.0),
    ("encap.cycles", 30_000.0, 130_000.0),
    ("decap.cycles", 100_000.0, 170_000.0),
    ("core.luts", 40_018.0, 23_890.0),
    ("core.flip_flops", 61_881.0, 45_658.0),
    ("core.brams", 177.5, 138.5),
];

#[derive(clap::Args)]
pub struct Options {
    /// Measure only the whole core, the reference system, or the systemizers by themselves
    #[arg(long)]
    of: Option<Unit>,
    /// Measure only this (may be repeated)
    #[arg(long)]
    part: Vec<Part>,
    /// Measure only this design, such as 348864 or 348864-light (may be repeated)
    #[arg(long)]
    design: Vec<String>,
    /// Measure only with this systemizer (may be repeated)
    #[arg(long)]
    systemizer: Vec<Systemizer>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Unit {
    Core,
    System,
    Systemizers,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// In Verilator
    Cycles,
    /// By Yosys, for a Xilinx 7-series FPGA
    Resources,
    /// After routing on an ECP5, for 348864
    Clocks,
}

/// The values of the parameter `Systemizer`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Systemizer {
    Hea = 1,
    Spea,
    Dpea,
}

impl Options {
    fn systemizers(&self) -> impl Iterator<Item = Systemizer> {
        let all = Systemizer::value_variants().iter().copied();
        all.filter(|systemizer| passes(&self.systemizer, systemizer))
    }
}

impl Systemizer {
    fn name(self) -> &'static str {
        ["hea", "spea", "dpea"][self as usize - 1]
    }
}

type Parameters = BTreeMap<String, i64>;

/// `goppa_kem` with `parameters`, some of them changed.
fn core(parameters: &Parameters, changes: &[(&str, i64)]) -> Design {
    let mut parameters = parameters.clone();
    parameters.extend(changes.iter().map(|&(name, to)| (name.to_owned(), to)));
    Design {
        module: "goppa_kem".to_owned(),
        parameters: parameters.into_iter().collect(),
    }
}

fn cycles(tools: &Tools, design: &str, part: &str) -> Result<Figures> {
    let arguments = ["--quiet", "--bin=kem-cycles", design, part];
    printed_by(tools.benches("run").args(arguments))
}

/// NIST's calls in the reference system, on the core and in software.
fn system(tools: &Tools) -> Result<Figures> {
    let simulate = |library: Option<&Path>| {
        let mut bench = tools.benches("run");
        printed_by(bench.args(["--quiet", "--bin=system-cycles"]).args(library))
    };
    eprintln!("simulating the reference system");
    let mut figures = simulate(None)?;
    let library = Library::build(Cpu::named("rv32imac")?, "release", "mceliece348864f")?;
    for (key, cycles) in simulate(Some(library.folder()))? {
        add_recorded(&mut figures, &key, "software", cycles);
    }
    Ok(under("348864f-system", figures))
}

fn measure_design(
    tools: &Tools,
    options: &Options,
    name: &str,
    parameters: &Parameters,
) -> Result<Figures> {
    let is_wanted = |part| passes(&options.part, &part);
    let size = parameters["Size"].to_string();
    let f_name = name.replacen(&size, &format!("{size}f"), 1);
    let mut figures = Figures::new();
    if is_wanted(Part::Cycles) {
        figures.extend(under(name, cycles(tools, name, "exchange")?));
    }
    for systemizer in options.systemizers() {
        let mut its = Figures::new();
        if is_wanted(Part::Cycles) {
            eprintln!("simulating {name} with {}", systemizer.name());
            its.extend(cycles(tools, name, systemizer.name())?);
        }
        if is_wanted(Part::Resources) {
            let design = core(parameters, &[("Systemizer", systemizer as i64)]);
            eprintln!("synthesising {design}");
            its.extend(under("core", xc7::resources(tools, &design)?));
        }
        if let Some(cycles) = its.remove("f.keygen.cycles") {
            figures.insert(
                format!("{}-{}.keygen.cycles", f_name, systemizer.name()),
                cycles,
            );
            if parameters["Systemizer"] == systemizer as i64 {
                figures.insert(format!("{f_name}.keygen.cycles"), cycles);
            }
        }
        if parameters["Systemizer"] == systemizer as i64 {
            figures.extend(under(name, its.clone()));
        }
        figures.extend(under(&format!("{name}-{}", systemizer.name()), its));
    }
    if is_wanted(Part::Clocks) && name == ROUTED {
        eprintln!("routing {}", ecp5::CORE);
        let routed = ecp5::route_with_pins(tools, &ecp5::CORE.parse()?, None)?;
        figures.extend(under(&format!("{name}-ecp5.core"), routed));
    }
    Ok(figures)
}

pub fn measure(options: &Options) -> Result<Report> {
    let designs: BTreeMap<String, Parameters> =
        serde_json::from_str(&fs::read_to_string(source("kem-designs.json"))?)?;
    let names: Vec<&str> = designs.keys().map(String::as_str).collect();
    for name in &options.design {
        let known = names.join(", ");
        ensure!(
            designs.contains_key(name),
            "no design is named {name}: there are {known}"
        );
    }

    let tools = &Tools::install()?;
    let is_measured = |unit| passes(options.of.as_slice(), &unit);
    let mut figures = Figures::new();
    for (name, parameters) in &designs {
        if is_measured(Unit::Core) && passes(&options.design, name) {
            figures.extend(measure_design(tools, options, name, parameters)?);
        }
    }
    if is_measured(Unit::System)
        && passes(&options.part, &Part::Cycles)
        && passes(&options.design, &ROUTED.to_owned())
    {
        figures.extend(system(tools)?);
    }
    if is_measured(Unit::Systemizers) {
        figures.extend(systemizers::measure(tools, options)?);
    }
    ensure!(!figures.is_empty(), "nothing of that choice is measured");

    for (key, fast, light) in PAPER {
        add_recorded(&mut figures, &format!("348864.{key}"), "paper", fast);
        add_recorded(&mut figures, &format!("348864-light.{key}"), "paper", light);
    }
    let nature = "Simulated cycles, Yosys's counts for xc7 (`core` and `xc7`), and nextpnr's for an \
        ECP5. The paper's counts are by vendor tools. A gain is over the array without early abort.";
    Ok(Report(figures, nature.to_owned()))
}
