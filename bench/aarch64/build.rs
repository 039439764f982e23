//! Routes PQClean's requests for random bytes to `src/reference.rs`.

fn main() {
    println!("cargo::rustc-link-arg=-Wl,--wrap=PQCRYPTO_RUST_randombytes");
    println!("cargo::rerun-if-changed=build.rs");
}
