//! Verible's format and lint on every file. Verilator's `-Wall` holds for each model that a test builds.

use anyhow::Result;

use crate::hardware::{Tools, sources};
use crate::{command::Words, shell::Run};

pub fn check(tools: &Tools) -> Result<()> {
    let files = [sources("rtl")?, sources("formal")?, sources("system")?].concat();
    tools
        .command("verible-verilog-format")
        .words("--verify --inplace --failsafe_success=false")
        .args(&files)
        .run()?;
    tools.command("verible-verilog-lint").args(&files).run()?;
    println!("Verible: {} files are formatted and clean", files.len());
    Ok(())
}
