//! The complete KEM core: cycles in Verilator, resources by Yosys, and clocks after routing.
//!
//! A subject is a design of `hw/kem-designs.json`, such as `348864` or `348864-light`. With a
//! systemizer's name after it, as in `348864-hea`, it is that design with that systemizer.

mod systemizers;
mod tables;

use std::{collections::BTreeMap, fs};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::Figures;
use crate::{
    hardware::{Design, Tools, ecp5, source, xc7},
    shell::Run,
};

/// The design whose encapsulation and decapsulation are routed.
const ROUTED: &str = "348864";

#[derive(clap::Args)]
pub struct Options {
    /// Measure only the whole core, or only the systemizers by themselves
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

impl Systemizer {
    const ALL: [Self; 3] = [Self::Hea, Self::Spea, Self::Dpea];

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
    let mut program = tools.benches("run");
    program.args(["--quiet", "--bin=kem-cycles", design, part]);
    Ok(serde_json::from_str(&program.read()?)?)
}

fn under(prefix: &str, figures: &Figures) -> Figures {
    let renamed = |(key, &value): (&String, &f64)| (format!("{prefix}.{key}"), value);
    figures.iter().map(renamed).collect()
}

/// An empty filter lets everything through.
fn passes<T: PartialEq>(filter: &[T], item: &T) -> bool {
    filter.is_empty() || filter.contains(item)
}

fn measure_design(
    tools: &Tools,
    options: &Options,
    name: &str,
    parameters: &Parameters,
) -> Result<Figures> {
    let is_wanted = |part| passes(&options.part, &part);
    let mut figures = Figures::new();
    if is_wanted(Part::Cycles) {
        figures.extend(under(name, &cycles(tools, name, "exchange")?));
    }
    for systemizer in Systemizer::ALL {
        if !passes(&options.systemizer, &systemizer) {
            continue;
        }
        let mut its = Figures::new();
        if is_wanted(Part::Cycles) {
            eprintln!("simulating {name} with {}", systemizer.name());
            its.extend(cycles(tools, name, systemizer.name())?);
        }
        if is_wanted(Part::Resources) {
            let design = core(parameters, &[("Systemizer", systemizer as i64)]);
            eprintln!("synthesising {design}");
            its.extend(under("core", &xc7::resources(tools, &design)?));
        }
        figures.extend(under(&format!("{name}-{}", systemizer.name()), &its));
        if parameters["Systemizer"] == systemizer as i64 {
            figures.extend(under(name, &its));
        }
    }
    if is_wanted(Part::Clocks) && name == ROUTED {
        for (operation, other) in [("encap", "Decap"), ("decap", "Encap")] {
            let design = core(parameters, &[("Systemizer", 0), (other, 0)]);
            eprintln!("routing {design}");
            let routed = ecp5::route(tools, &design)?;
            figures.extend(under(&format!("{name}-ecp5.{operation}"), &routed));
        }
    }
    Ok(figures)
}

/// Each comes with the array without early abort, which its gains are measured against.
fn measure_systemizers(tools: &Tools, options: &Options) -> Result<Figures> {
    let is_wanted = |subject: &str| {
        let (design, name) = subject.rsplit_once('-').unwrap_or_default();
        let systemizer = Systemizer::ALL.into_iter().find(|it| it.name() == name);
        passes(&options.design, &design.to_owned())
            && systemizer.is_none_or(|it| passes(&options.systemizer, &it))
    };
    let mut figures = Figures::new();
    if passes(&options.part, &Part::Cycles) {
        figures.extend(systemizers::cycles(tools, is_wanted)?);
    }
    if passes(&options.part, &Part::Resources) {
        figures.extend(systemizers::resources(tools, is_wanted)?);
    }
    if passes(&options.part, &Part::Clocks) {
        figures.extend(systemizers::clocks(tools, is_wanted)?);
    }
    Ok(figures)
}

pub fn measure(options: &Options, json: bool) -> Result<()> {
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
    let mut figures = Figures::new();
    for (name, parameters) in &designs {
        if options.of != Some(Unit::Systemizers) && passes(&options.design, name) {
            figures.extend(measure_design(tools, options, name, parameters)?);
        }
    }
    if options.of != Some(Unit::Core) {
        figures.extend(measure_systemizers(tools, options)?);
    }
    ensure!(!figures.is_empty(), "nothing of that choice is routed");

    if json {
        println!("{}", serde_json::to_string_pretty(&figures)?);
    } else {
        print!("{}", tables::all(&figures, &names));
        print!("{}", systemizers::tables(&figures));
    }
    Ok(())
}
