//! `cargo xtask synthesise` and `bitstream`: one design through one flow.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::{Design, Tools, cells, ecp5, xc7};

#[derive(Args)]
pub struct Options {
    target: Target,
    /// A module and its parameters, such as goppa_decoder,M=12,N=3488,T=64
    design: Design,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// LUTs, flip-flops and block RAM of a Xilinx 7-series FPGA
    Xc7,
    /// The clock after placing and routing on a Lattice ECP5
    Ecp5,
    /// Area and clock in 180 nm standard cells, before layout
    Cells,
}

pub fn synthesise(Options { target, design }: &Options) -> Result<()> {
    let tools = &Tools::install()?;
    let figures = match target {
        Target::Xc7 => xc7::resources(tools, design)?,
        Target::Ecp5 => ecp5::route(tools, design)?,
        Target::Cells => cells::implement(tools, design)?,
    };
    println!("{}", serde_json::to_string_pretty(&figures)?);
    Ok(())
}

#[derive(Args)]
pub struct Bitstream {
    /// A module and its parameters
    #[arg(default_value = ecp5::CORE)]
    design: Design,
    /// An LPF file with a pin for each port. Without it the pins are arbitrary, and fit no board
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
}

pub fn bitstream(Bitstream { design, pins }: &Bitstream) -> Result<()> {
    let tools = &Tools::install()?;
    let figures = ecp5::route_with_pins(tools, design, pins.as_deref())?;
    println!("{}", serde_json::to_string_pretty(&figures)?);
    println!("{}", ecp5::pack(tools, design, &figures)?.display());
    Ok(())
}
