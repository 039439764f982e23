//! `cargo xtask check proofs`: builds what the prover in `proofs/` reads, and runs it.

use std::{fs, path::Path, process::Command};

use anyhow::Result;

use crate::hardware::{Design, Tools, yosys};
use crate::shell::{self, Run};
use crate::{arm::Arm, command::Words, cross::Toolchain};

const MODULES: [&str; 4] = ["mul", "linear", "inverse,Squared=0", "inverse,Squared=1"];

/// The RTL's arithmetic in both fields, as one array of Yosys's netlists.
fn netlists() -> Result<String> {
    let (tools, mut all) = (&Tools::install()?, Vec::new());
    for (m, module) in [12, 13]
        .into_iter()
        .flat_map(|m| MODULES.map(|module| (m, module)))
    {
        let design: Design = format!("goppa_gf_{module},M={m}").parse()?;
        let (folder, script) = (
            design.folder("gates")?,
            "techmap; opt -fast; write_json gates.json",
        );
        yosys::run(tools, &design, &folder, "--ignore-assertions", script)?;
        all.push(fs::read_to_string(folder.join("gates.json"))?);
    }
    Ok(format!("[{}]", all.join(",")))
}

fn prove(cargo: &mut Command, full: bool, folder: &Path, words: &[String]) -> Result<()> {
    cargo.words("--package=goppa-proofs --");
    cargo.arg(if full { "full" } else { "quick" });
    cargo.arg(folder).args(words).run()
}

/// Runs the proofs that have all of `words` in their names.
pub fn check(full: bool, words: &[String]) -> Result<()> {
    shell::require("cadical", &["cadical"])?;
    let folder = &shell::target("").join("proofs");
    fs::create_dir_all(folder)?;
    fs::write(folder.join("netlists.json"), netlists()?)?;
    let riscv = Toolchain::with_prebuilt_core("riscv32im-unknown-none-elf")?;
    riscv
        .cargo("")?
        .release("build")
        .arg("--package=goppa-proved")
        .run()?;
    fs::copy(riscv.program("", "goppa-proved"), folder.join("kernels"))?;

    prove(shell::cargo("").release("run"), full, folder, words)?;
    if full && words.is_empty() {
        prove(
            &mut Arm::v8()?.cargo("", "run")?,
            full,
            folder,
            &["Neon".into()],
        )?;
    }
    Ok(())
}
