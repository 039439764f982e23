//! Links the libraries that `cargo xtask measure lwe` has installed in the folder `GOPPA_PEERS`.

fn main() {
    println!("cargo::rerun-if-changed=peers");
    println!("cargo::rerun-if-env-changed=GOPPA_PEERS");
    // Clippy links nothing.
    let Ok(prefix) = std::env::var("GOPPA_PEERS") else {
        return;
    };
    let mut build = cc::Build::new();
    build.include(format!("{prefix}/include"));
    let mut cpp = build.clone();
    cpp.cpp(true).std("c++20").cpp_link_stdlib(None);
    cpp.file("peers/botan.cpp").compile("botan_side");
    build.files(["peers/liboqs.c", "peers/wolfssl.c"]);
    build.compile("c_sides");
    for library in ["botan", "oqs", "crypto", "wolfssl"] {
        println!("cargo::rustc-link-arg={prefix}/lib/lib{library}.a");
    }
    // These come after Rust's own libraries, so the system's must be named again.
    let features = std::env::var("CARGO_CFG_TARGET_FEATURE").unwrap();
    if features.contains("crt-static") {
        println!("cargo::rustc-link-arg=-Wl,-Bstatic");
    }
    for library in ["stdc++", "m", "c", "gcc", "gcc_eh", "c"] {
        println!("cargo::rustc-link-arg=-l{library}");
    }
}
