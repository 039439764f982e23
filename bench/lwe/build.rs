//! Compiles the methods that ours is compared with, for the best vectors that the target has.

fn main() {
    println!("cargo::rerun-if-changed=src/methods.c");
    let flags: &[&str] = match std::env::var("CARGO_CFG_TARGET_ARCH").unwrap().as_str() {
        "x86_64" => &["-march=native"],
        // On ARM instructions are counted, and a rolled loop would charge them for its counter.
        "arm" => &["-mfpu=neon", "-funroll-loops"],
        _ => &["-funroll-loops"],
    };
    cc::Build::new()
        .file("src/methods.c")
        .opt_level(3)
        .flags(flags)
        .compile("methods");
}
