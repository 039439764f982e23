//! Routes PQClean's requests for random bytes through `src/pqclean.rs`, which can answer with a seed.

fn main() {
    println!("cargo::rustc-link-arg=-Wl,--wrap=PQCRYPTO_RUST_randombytes");
    println!("cargo::rerun-if-changed=build.rs");
}
