//! Tells the crate when it is built without optimisation, where each unrolled or inlined
//! operation keeps its own stack slots. `debug_assertions` would not do: optimised tests have it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if std::env::var("OPT_LEVEL").as_deref() == Ok("0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
}
