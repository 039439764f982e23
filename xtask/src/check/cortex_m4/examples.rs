//! The manual's programs run to their ends.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::command::command;
use crate::cross::Toolchain;
use crate::firmware::{Library, built, cargo, cpu::Cpu};
use crate::shell::{self, Run};

pub fn rust(cpu: Cpu) -> Result<()> {
    let mut cargo = cargo(cpu, "firmware", "build", "release")?;
    cargo.arg("--package=goppa-example").run()?;
    let output = boot(cpu, &built(cpu, "release", "goppa-example"))?;
    let is_tuned = output.contains(" on cortex-m4\n");
    ensure!(is_tuned, "another back end ran: {output}");
    println!("The Rust example ran on the cortex-m4 back end, in 640 KiB");
    Ok(())
}

pub fn nist(library: &Library) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("exchange");
    library.linker("example-c/exchange.c", &program)?.run()?;
    boot(library.cpu, &program)?;
    println!("The example with NIST's names ran");
    Ok(())
}

pub fn cmake(cpu: Cpu) -> Result<()> {
    shell::require("cmake", &["cmake", "make"])?;
    cpu.gcc()?;
    let (folder, toolchain) = (
        tempfile::tempdir()?,
        Toolchain::with_prebuilt_core(cpu.target)?,
    );
    for line in ["cmake -B .", "cmake --build ."] {
        let mut cmake = command(line);
        toolchain.enter(&mut cmake, "firmware")?;
        // Unlike that variable, this one adds to the library's own flags.
        let variable = format!(
            "CARGO_TARGET_{}_RUSTFLAGS",
            cpu.target.replace(['-', '.'], "_")
        );
        cmake
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env_remove("RUSTFLAGS");
        cmake.envs(
            toolchain
                .rustflag()
                .map(|flag| (variable.to_uppercase(), flag)),
        );
        if line.contains("-B") {
            cmake.arg(format!("-DGOPPA_CPU={}", cpu.name));
            cmake.arg(format!(
                "-DGOPPA_CARGO_DIR={}",
                shell::target("firmware").display()
            ));
            cmake.arg(shell::root().join("firmware/example-c"));
        }
        cmake.current_dir(&folder).read()?;
    }
    boot(cpu, &folder.path().join("flash"))?;
    println!(
        "The example with CMake ran on {}, with its key in flash",
        cpu.name
    );
    Ok(())
}

fn boot(cpu: Cpu, program: &Path) -> Result<String> {
    let output = cpu.qemu()?.arg("-kernel").arg(program).read()?;
    let agrees = output.ends_with("both sides have the same secret\n");
    ensure!(agrees, "an example printed {output:?}");
    Ok(output)
}
