//! Routes the C peers' requests for random bytes through `src/generator.rs`.

fn main() {
    let libmceliece = "--export-dynamic-symbol=randombytes_internal_void_voidstar_longlong";
    for option in ["--wrap=PQCRYPTO_RUST_randombytes", libmceliece] {
        println!("cargo::rustc-link-arg-bin=goppa-bench=-Wl,{option}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
