//! Names the targets that have a back end of their own, and writes their assembly.

mod cortex_m4;
mod neon_keccak;
mod rho;

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!(
        "cargo::rustc-check-cfg=cfg(neon, scratch_x18, armv7, microcontroller, cortex_m4, simd128)"
    );
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let target = |key: &str| variable(&format!("CARGO_CFG_TARGET_{key}"));

    let has = |name: &str| target("FEATURE").split(',').any(|feature| feature == name);
    if target("ARCH") == "wasm32" && has("simd128") {
        println!("cargo::rustc-cfg=simd128");
    }
    if target("ARCH") == "aarch64" && target("ENDIAN") == "little" && has("neon") {
        println!("cargo::rustc-cfg=neon");
        let out = variable("OUT_DIR");
        fs::write(Path::new(&out).join("keccak.s"), neon_keccak::permute())?;
    }
    // Other systems keep x18 for themselves, and a compiler flag can do so on these.
    let lends_x18 = matches!(&*target("OS"), "linux" | "freebsd" | "netbsd" | "openbsd");
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let is_reserved = flags.contains("fixed-x18") || flags.contains("reserve-x18");
    if lends_x18 && target("ENV") != "ohos" && !is_reserved {
        println!("cargo::rustc-cfg=scratch_x18");
    }
    // Whether an ARMv7 CPU has NEON is asked of Linux.
    let is_armv7 = ["armv7-", "thumbv7neon-"].map(|start| variable("TARGET").starts_with(start));
    if is_armv7.contains(&true) && matches!(target("OS").as_str(), "linux" | "android") {
        println!("cargo::rustc-cfg=armv7");
    }
    let families = ["thumbv6m", "thumbv7m", "thumbv7em", "thumbv8m", "riscv32i"];
    let triple = variable("TARGET");
    if families.iter().any(|family| triple.starts_with(family)) {
        println!("cargo::rustc-cfg=microcontroller");
    }
    if variable("TARGET").starts_with("thumbv7em-") {
        println!("cargo::rustc-cfg=cortex_m4");
        let out = variable("OUT_DIR");
        fs::write(Path::new(&out).join("kernels.s"), cortex_m4::kernels())?;
        fs::write(
            Path::new(&out).join("pending.rs"),
            format!("{:?}", cortex_m4::keccak::pending()),
        )?;
    }
    Ok(())
}
