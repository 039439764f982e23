//! Turns `GOPPA_SET` into the constant `SET`, and into an `api.h` beside the library.

use std::{env, fs, io, path::PathBuf};

const DEFAULT_SET: &str = "mceliece6688128f";

/// The lengths of a public key, a secret key, and a ciphertext without its confirmation.
const SIZES: [(&str, [usize; 3]); 5] = [
    ("348864", [261120, 6492, 96]),
    ("460896", [524160, 13608, 156]),
    ("6688128", [1044992, 13932, 208]),
    ("6960119", [1047319, 13948, 194]),
    ("8192128", [1357824, 14120, 208]),
];

fn lengths(name: &str) -> Option<[usize; 3]> {
    SIZES.iter().find_map(|&(size, [public, secret, text])| {
        match name.strip_prefix("mceliece")?.strip_prefix(size)? {
            "" | "f" => Some([public, secret, text]),
            "pc" | "pcf" => Some([public, secret, text + 32]),
            _ => None,
        }
    })
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=GOPPA_SET");
    let name = env::var("GOPPA_SET").unwrap_or(DEFAULT_SET.into());
    let name = name.to_ascii_lowercase();
    let Some([public, secret, ciphertext]) = lengths(&name) else {
        println!(
            "cargo::error=GOPPA_SET={name} is no Classic McEliece set, and the firmware has no others; \
             names look like {DEFAULT_SET}"
        );
        return Ok(());
    };

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let variant = name.replace("mceliece", "McEliece");
    let constant = format!(
        "const SET: goppa::ParameterSet = goppa::ParameterSet::{variant};
         const _: () = assert!(
             SET.public_key_len() == {public}
                 && SET.secret_key_len() == {secret}
                 && SET.ciphertext_len() == {ciphertext},
             \"api.h has other lengths\"
         );"
    );
    fs::write(out.join("set.rs"), constant)?;

    let header = include_str!("api.h.in")
        .replace("@NAME@", &name)
        .replace("@PUBLIC@", &public.to_string())
        .replace("@SECRET@", &secret.to_string())
        .replace("@CIPHERTEXT@", &ciphertext.to_string());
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
