//! The hardware decoder's cycles under Verilator, and its size and clock in the open flows.

mod tables;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Figures;
use crate::sets::SIZES;
use crate::{
    hardware::{Design, Tools, cells, ecp5, xc7, yosys},
    shell::Run,
};

const KINDS: [&str; 2] = ["paper", "fast"];

/// The paper's size, in both configurations.
const SYNTHESISED: [(&str, &str); 2] = [
    ("6960119-paper", "goppa_decoder"),
    ("6960119-fast", "goppa_decoder,Fast=1"),
];
const ROUTED: (&str, &str) = ("348864-small", "goppa_decoder,M=12,N=3488,T=64,BlockLen=4");

#[derive(Args)]
pub struct Options {
    /// Run only this part (may be repeated). Each takes some minutes
    #[arg(long)]
    part: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Cycles by stage, at all five sizes
    Cycles,
    /// Multipliers, and area and clock in standard cells
    Cells,
    /// LUTs, flip-flops and block RAM of a Xilinx 7-series FPGA
    Xc7,
    /// The routed clock on a Lattice ECP5
    Ecp5,
}

fn cycles(tools: &Tools) -> Result<Figures> {
    let names = SIZES.map(|size| KINDS.map(|kind| format!("{size}-{kind}")));
    let mut bench = tools.benches("run");
    bench.args(["--bin=decoder-cycles", "--"]);
    Ok(serde_json::from_str(&bench.args(names.concat()).read()?)?)
}

pub fn measure(options: &Options, json: bool) -> Result<()> {
    let tools = &Tools::install()?;
    let is_wanted = |part| options.part.is_empty() || options.part.contains(&part);
    let mut figures = Figures::new();
    if is_wanted(Part::Cycles) {
        figures = cycles(tools)?;
    }

    let mut record = |name: &str, flow: &str, found: Figures| {
        let keyed = |(unit, value)| (format!("{name}.{flow}.{unit}"), value);
        figures.extend(found.into_iter().map(keyed));
    };
    for (name, design) in SYNTHESISED {
        let design: &Design = &design.parse()?;
        if is_wanted(Part::Cells) {
            let multipliers = yosys::instances(tools, design, "goppa_gf_mul")?;
            record(name, "core", [("multipliers".into(), multipliers)].into());
            record(name, "cells", cells::implement(tools, design)?);
        }
        if is_wanted(Part::Xc7) {
            record(name, "xc7", xc7::resources(tools, design)?);
        }
    }
    if is_wanted(Part::Ecp5) {
        record(ROUTED.0, "ecp5", ecp5::route(tools, &ROUTED.1.parse()?)?);
    }

    if json {
        println!("{}", serde_json::to_string_pretty(&figures)?);
    } else {
        print!("{}", tables::all(&figures));
    }
    Ok(())
}
