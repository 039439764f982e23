//! Cortex-M programs run on QEMU's MPS2 boards, of which the Cortex-M4's has an FPU. RISC-V programs
//! run in its user mode, which needs no linker script.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(has_fpu)");
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.starts_with("thumb") {
        println!("cargo::rerun-if-changed=../board/mps2-an386.ld");
        println!("cargo::rustc-link-arg=-Tboard/mps2-an386.ld");
    }
    if target.starts_with("thumbv7em-") {
        println!("cargo::rustc-cfg=has_fpu");
    }
}
