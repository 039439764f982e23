//! A design's size on a Xilinx 7-series FPGA, as Yosys maps it. Nothing is placed or routed.

use anyhow::{Result, bail};

use super::{
    Design, Tools, stamp,
    yosys::{self, Statistics},
};
use crate::measure::Figures;

/// `luts`, with those that serve as memory or shift registers, `flip_flops`, `brams` of 36 kbit
/// and `dsps`.
pub fn resources(tools: &Tools, design: &Design) -> Result<Figures> {
    let folder = design.folder("xc7")?;
    let script = "synth_xilinx -family xc7 -flatten -nowidelut -noiopad -noclkbuf
        tee -o cells.json stat -json";
    stamp::unless_current(&folder, script, || {
        yosys::run(tools, design, &folder, "--ignore-assertions", script)
    })?;

    let units = ["luts", "flip_flops", "brams", "dsps"];
    let mut figures: Figures = units.map(|unit| (unit.to_owned(), 0.0)).into();
    for (cell, count) in Statistics::read(&folder.join("cells.json"))?.cells() {
        let (unit, each) = match cell {
            "LUT1" | "LUT2" | "LUT3" | "LUT4" | "LUT5" | "LUT6" | "INV" => ("luts", 1.0),
            "SRL16E" | "SRLC32E" | "RAM64X1S" => ("luts", 1.0),
            "RAM64X1D" | "RAM128X1S" => ("luts", 2.0),
            "RAM32M" | "RAM64M" | "RAM128X1D" | "RAM256X1S" => ("luts", 4.0),
            "FDRE" | "FDSE" | "FDCE" | "FDPE" => ("flip_flops", 1.0),
            "RAMB18E1" => ("brams", 0.5),
            "RAMB36E1" => ("brams", 1.0),
            "DSP48E1" => ("dsps", 1.0),
            // A slice has these beside its LUTs.
            "CARRY4" | "MUXF7" | "MUXF8" | "$scopeinfo" => continue,
            _ => bail!("{design} has cells of an unknown type, {cell}"),
        };
        *figures.entry(unit.to_owned()).or_default() += each * count;
    }
    Ok(figures)
}
