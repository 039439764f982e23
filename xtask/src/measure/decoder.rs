//! The hardware decoder's cycles under Verilator, and its size and clock in the open flows.

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::{Figures, Report, add_recorded, passes, printed_by, under};
use crate::hardware::{Design, Tools, cells, ecp5, xc7, yosys};
use crate::sets::SIZES;

const KINDS: [&str; 2] = ["paper", "fast"];

/// The paper's size, in both configurations.
const SYNTHESISED: [(&str, &str); 2] = [
    ("6960119-paper", "goppa_decoder"),
    ("6960119-fast", "goppa_decoder,Fast=1,SyndromeBits=2"),
];
const ROUTED: (&str, &str) = ("348864-small", "goppa_decoder,M=12,N=3488,T=64,BlockLen=4");

/// What Fallnich et al. give for 6960119.
const FALLNICH: [(&str, f64); 5] = [
    ("decode.cycles", 13_185.0),
    ("berlekamp_massey.cycles", 1_619.0),
    ("core.multipliers", 190.0),
    ("cells.flip_flops", 11_661.0),
    ("cells.memory_bits", 20_384.0),
];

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
    printed_by(bench.args(names.concat()))
}

pub fn measure(options: &Options) -> Result<Report> {
    let tools = &Tools::install()?;
    let is_wanted = |part| passes(&options.part, &part);
    let mut figures = Figures::new();
    if is_wanted(Part::Cycles) {
        figures = cycles(tools)?;
    }

    let mut record = |name: &str, flow: &str, found: Figures| {
        figures.extend(under(&format!("{name}.{flow}"), found));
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

    figures.extend(under("6960119-fast.gain", gains(&figures)));
    for (key, theirs) in FALLNICH {
        let key = format!("6960119-paper.{key}");
        add_recorded(&mut figures, &key, "fallnich", theirs);
    }
    let nature = "Simulated cycles, Yosys's counts for xc7 and 180 nm cells, and nextpnr's for an \
        ECP5. The cells' clock is before layout, and their memories' area is a model.";
    Ok(Report(figures, nature.to_owned()))
}

/// How many times better the fast configuration is than the paper's, in what was measured.
fn gains(figures: &Figures) -> Figures {
    let ratio = |keys: &[&str]| {
        let total = |kind: &str| -> Option<f64> {
            let figure = |key| figures.get(&format!("6960119-{kind}.{key}"));
            keys.iter().map(figure).sum()
        };
        Some(total("paper")? / total("fast")?)
    };
    let gain = |area: &[&str]| Some(ratio(&["decode.cycles"])? * ratio(area)?);
    let whole = ["cells.logic_mm2", "cells.memory_mm2"];
    let gains = [
        ("cycles_area", gain(&whole)),
        ("cycles_logic_area", gain(&whole[..1])),
        ("cycles_luts", gain(&["xc7.luts"])),
        ("clock", ratio(&["cells.mhz"]).map(f64::recip)),
    ];
    let measured = |(unit, gain): (&str, Option<f64>)| Some((unit.to_owned(), gain?));
    gains.into_iter().filter_map(measured).collect()
}
