//! A user's CMake project, `checks/c/CMakeLists.txt`, which gets the library in each of three ways.

use anyhow::Result;

use super::prefix::Prefix;
use crate::shell::{self, Run};
use crate::{git::Snapshot, vectors::samples};

pub fn check(prefix: &Prefix, full: bool) -> Result<()> {
    shell::require("cmake", &["cmake", "make"])?;
    let installed = format!("-DCMAKE_PREFIX_PATH={}", prefix.path("").display());
    build_and_run(prefix, "installed", &installed)?;
    if full {
        let checkout = format!("-DFROM={}", shell::root().display());
        build_and_run(prefix, "subdirectory", &checkout)?;
        let repository = Snapshot::take()?;
        build_and_run(prefix, "fetched", &format!("-DFROM={}", repository.url()))?;
    }
    Ok(())
}

fn build_and_run(prefix: &Prefix, way: &str, setting: &str) -> Result<()> {
    println!("CMake, with the library {way}");
    let mut configure = prefix.command("cmake");
    configure.args([&format!("-DWAY={way}"), setting, "-B", way, "-S"]);
    configure.arg(shell::root().join("checks/c")).read()?;
    prefix.command("cmake").args(["--build", way]).read()?;
    for program in ["with_goppa", "with_static"] {
        let mut program = prefix.command(prefix.work(way).join(program));
        program
            .env_remove("LD_LIBRARY_PATH")
            .args(samples())
            .run()?;
    }
    Ok(())
}
