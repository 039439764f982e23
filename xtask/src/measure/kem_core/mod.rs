//! The complete KEM core: cycles in Verilator, resources by Yosys, and clocks after routing.
//!
//! A subject is a design of `hw/kem-designs.json`, such as `348864` or `348864-light`. With a
//! systemizer's name after it, as in `348864-hea`, it is that design with that systemizer.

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
enum Part {
    /// Each operation's cycles
    Cycles,
    /// The whole core on a Xilinx 7-series FPGA
    Resources,
    /// The core with encapsulation alone and with decapsulation alone, on an ECP5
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
        if passes(&options.design, name) {
            figures.extend(measure_design(tools, options, name, parameters)?);
        }
    }
    ensure!(!figures.is_empty(), "only the design {ROUTED} has clocks");

    if json {
        println!("{}", serde_json::to_string_pretty(&figures)?);
    } else {
        print!("{}", tables::all(&figures, &names));
    }
    Ok(())
}
