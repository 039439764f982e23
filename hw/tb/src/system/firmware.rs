//! Compiling the driver, and the reference system's firmware.

use std::{fs, path::Path, process::Command};

use crate::model::{hardware, run};

/// The warnings that the driver is free of.
pub const STRICT: [&str; 6] = [
    "-std=c99",
    "-pedantic",
    "-Wall",
    "-Wextra",
    "-Wconversion",
    "-Werror",
];

/// The image to load at 0. It has the driver, or else the software in the folder `library`.
pub fn image(library: Option<&Path>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [program, image] = ["program", "image"].map(|name| folder.path().join(name));
    let mut gcc = Command::new("riscv64-unknown-elf-gcc");
    gcc.current_dir(hardware().join("system/firmware"))
        .args(["-march=rv32imac_zicsr", "-mabi=ilp32", "-O2"])
        .args(STRICT)
        .args(["-Wno-unused-parameter", "-ffreestanding", "-nostdlib"])
        .args(["-Tlink.ld", "-Wl,--gc-sections,--no-warn-rwx-segments"])
        .args(["main.c", "-o"])
        .arg(&program);
    match library {
        Some(folder) => gcc
            .arg(folder.join("libgoppa_nist.a"))
            .arg("-I")
            .arg(folder),
        None => gcc
            .args(["-DGOPPA_CORE_SIZE=348864", "-I../../driver", "platform.c"])
            .args(["", "_expand", "_nist"].map(|it| format!("../../driver/goppa_core{it}.c"))),
    };
    run(&mut gcc);
    run(Command::new("riscv64-unknown-elf-objcopy")
        .arg("-Obinary")
        .args([&program, &image]));
    fs::read(image).unwrap()
}
