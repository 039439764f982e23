//! Turns `GOPPA_SET` into the constant `SET`, and into an `api.h` beside the library.

use std::{env, fs, io, path::PathBuf};

use goppa::ParameterSet;

const DEFAULT_SET: &str = "mceliece6688128f";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=GOPPA_SET");
    let name = env::var("GOPPA_SET").unwrap_or(DEFAULT_SET.into());
    let set: ParameterSet = match name.parse() {
        Ok(set) => set,
        Err(error) => {
            println!("cargo::error=GOPPA_SET={name}: {error}");
            return Ok(());
        }
    };

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let constant = format!("const SET: goppa::ParameterSet = goppa::ParameterSet::{set:?};");
    fs::write(out.join("set.rs"), constant)?;

    let header = include_str!("api.h.in")
        .replace("@NAME@", set.name())
        .replace("@PUBLIC@", &set.public_key_len().to_string())
        .replace("@SECRET@", &set.secret_key_len().to_string())
        .replace("@CIPHERTEXT@", &set.ciphertext_len().to_string())
        .replace("@SHARED@", &set.shared_secret_len().to_string());
    // Cargo names no folder for a library's companions. OUT_DIR is PROFILE/build/PACKAGE/out.
    let beside_library = out.ancestors().nth(3).expect("OUT_DIR is that deep");
    let path = beside_library.join("api.h");
    // `cargo check` for another set writes there too, and must not leave the wrong lengths.
    println!("cargo::rerun-if-changed={}", path.display());
    if fs::read_to_string(&path).is_ok_and(|old| old == header) {
        return Ok(());
    }
    fs::write(path, header)
}
