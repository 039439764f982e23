//! The ports under bus models that are not ours: see `hw/cocotb`.

use anyhow::Result;

use crate::cli;
use crate::hardware::{Design, Tools, sources};
use crate::shell::{self, Run};

pub fn check(tools: &Tools) -> Result<()> {
    // cocotb embeds Python in the simulator.
    shell::require("/usr/share/doc/libpython3-dev", &["libpython3-dev"])?;
    let folder = "goppa_kem".parse::<Design>()?.folder("cocotb")?;
    let mut python = tools.command("python3");
    python.arg("cocotb/test_ports.py").arg(cli::build()?);
    python.arg(folder).args(sources("rtl")?).run()?;
    println!("cocotbext-axi: exchanges, errors and wipes keep the protocols");
    Ok(())
}
