//! Names the targets that have a back end of their own.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(neon)");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let has_neon = target("FEATURE")
        .split(',')
        .any(|feature| feature == "neon");
    if target("ARCH") == "aarch64" && target("ENDIAN") == "little" && has_neon {
        println!("cargo::rustc-cfg=neon");
    }
}
