//! Turns `GOPPA_SET` and `GOPPA_FLASH_WORD_BYTES` into code, and into the headers beside the library.

use std::{env, error::Error, fs, path::PathBuf};

use goppa::ParameterSet;

/// A workspace has another length on a microcontroller than here, and C needs it as a number. So these
/// are the lengths for generating, encapsulating, decapsulating, and decapsulating fastest, and then
/// the rows of the public key. `src/sets.rs` does not compile unless they are right.
const WORKSPACES: [(&str, [usize; 5]); 11] = [
    ("348864", [111111, 847, 13319, 13319, 768]),
    ("460896", [263495, 1183, 28679, 28679, 1248]),
    ("6688128", [425735, 1567, 28679, 28679, 1664]),
    ("6960119", [389575, 1759, 28679, 28679, 1547]),
    ("8192128", [425735, 1567, 28679, 28679, 1664]),
    ("640-AES", [6823, 5351, 6823, 14311, 1]),
    ("640-SHAKE", [6743, 4183, 6743, 13143, 1]),
    ("976-AES", [11767, 6743, 11767, 20407, 1]),
    ("976-SHAKE", [10887, 4903, 10887, 18567, 1]),
    ("1344-AES", [14983, 8263, 14983, 27079, 1]),
    ("1344-SHAKE", [13751, 5687, 13751, 24503, 1]),
];

fn main() {
    if let Err(error) = write_all() {
        println!("cargo::error={error}");
    }
}

fn setting(name: &str, default: &str) -> String {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).unwrap_or(default.into())
}

fn write_all() -> Result<(), Box<dyn Error>> {
    let mut sets = Vec::<ParameterSet>::new();
    for name in setting("GOPPA_SET", "mceliece6688128f").split(',') {
        let set = name.trim().parse();
        let set = set.map_err(|error| format!("GOPPA_SET has \"{name}\": {error}"))?;
        if !sets.contains(&set) {
            sets.push(set);
        }
    }
    let word = setting("GOPPA_FLASH_WORD_BYTES", "8").trim().parse().ok();
    let word = word.filter(|word: &usize| word.is_power_of_two() && *word <= 256);
    let word = word.ok_or("GOPPA_FLASH_WORD_BYTES must be a power of two, up to 256")?;

    let first = sets[0];
    let mut code = format!("pub const FLASH_WORD: usize = {word};\n");
    code += &format!("pub const FIRST: ParameterSet = ParameterSet::{first:?};\n");
    let mut declarations = String::new();
    for set in sets {
        let prefix = format!("goppa_{}", set.name().to_lowercase().replace('-', "_"));
        let workspaces = workspaces(set, word);
        let lens = workspaces.map(|(_, len)| len);
        code += &format!("functions!({set:?}, {prefix:?}, {lens:?});\n");
        let define = |(name, len)| format!("#define {}_{name} {len}\n", prefix.to_uppercase());
        let lengths = String::from_iter(items(set).into_iter().chain(workspaces).map(define));
        declarations += &include_str!("set.h.in")
            .replace("@NAME@", set.name())
            .replace("@LENGTHS@", &lengths)
            .replace("@set@", &prefix);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("sets.rs"), code)?;

    let mut api = include_str!("api.h.in").replace("@NAME@", first.name());
    for (name, len) in items(first) {
        api = api.replace(&format!("@{name}@"), &len.to_string());
    }
    let own = include_str!("goppa_firmware.h.in").replace("@SETS@", &declarations);
    let own = own.replace("@WORD@", &word.to_string());
    // Cargo names no folder for a library's companions. OUT_DIR is PROFILE/build/PACKAGE/out.
    let beside_library = out.ancestors().nth(3).expect("OUT_DIR is that deep");
    for (name, header) in [("api.h", api), ("goppa_firmware.h", own)] {
        let path = beside_library.join(name);
        // `cargo check` for another set writes there too, and must not leave the wrong lengths.
        println!("cargo::rerun-if-changed={}", path.display());
        if !fs::read_to_string(&path).is_ok_and(|old| old == header) {
            fs::write(path, header)?;
        }
    }
    Ok(())
}

fn items(set: ParameterSet) -> [(&'static str, usize); 4] {
    [
        ("PUBLIC_KEY_BYTES", set.public_key_len()),
        ("SECRET_KEY_BYTES", set.secret_key_len()),
        ("CIPHERTEXT_BYTES", set.ciphertext_len()),
        ("SHARED_SECRET_BYTES", set.shared_secret_len()),
    ]
}

fn workspaces(set: ParameterSet, word: usize) -> [(&'static str, usize); 7] {
    let row = WORKSPACES
        .iter()
        .find(|(size, _)| set.name().contains(size));
    let [generate, encapsulate, decapsulate, fastest, rows] = row.expect("each size has a row").1;
    // FrodoKEM keeps a key that comes in pieces, and Classic McEliece reads triples of rows.
    let (stream, piece) = match rows {
        1 => (encapsulate + set.public_key_len(), 512),
        _ => (
            encapsulate,
            1500_usize.next_multiple_of(3 * set.public_key_len() / rows),
        ),
    };
    [
        ("GENERATE_WORKSPACE", generate),
        (
            "GENERATE_TO_FLASH_WORKSPACE",
            generate + 2 * rows * (1 + word.max(8)),
        ),
        ("ENCAPSULATE_WORKSPACE", encapsulate),
        ("ENCAPSULATE_FROM_FLASH_WORKSPACE", stream + piece + 3),
        ("STREAM_WORKSPACE", stream),
        ("DECAPSULATE_WORKSPACE", decapsulate),
        ("DECAPSULATE_FASTEST_WORKSPACE", fastest),
    ]
}
