//! A program that calls one operation links no other, no other field or scheme, and no formatting code.

use anyhow::{Result, bail, ensure};

use crate::firmware::{Library, prefix};

/// Each operation, and a name that only it needs in Classic McEliece, and in FrodoKEM.
const OPERATIONS: [(&str, [&str; 2]); 3] = [
    ("generate", ["goppa_mceliece::matrix::", "row_times_s"]),
    (
        "encapsulate",
        ["goppa_mceliece::encap::", "Scheme>::encapsulate"],
    ),
    ("decapsulate", ["goppa_mceliece::decap::", "kem::decrypt"]),
];

pub fn check(library: &Library, set: &str) -> Result<()> {
    let scheme = usize::from(set.contains("Frodo"));
    // The field's degree is the last generic argument of the functions that depend on it.
    let (field, strangers) = match (scheme, set.contains("348864")) {
        (0, true) => (", 12>", [", 13>", "goppa_lwe::"]),
        (0, false) => (", 13>", [", 12>", "goppa_lwe::"]),
        _ => ("frodo::lean::", ["goppa_mceliece::", "goppa_lwe::matrix::"]),
    };
    let names_under = |operation: &str| -> Result<Vec<String>> {
        let footprint = library.footprint(&[&format!("{}_{operation}", prefix(set))])?;
        ensure!(footprint.statics == 0, "{operation} takes static RAM");
        Ok(footprint.image.names().collect())
    };
    let mut field_seen = false;
    let also = [
        ("stream_absorb", 1),
        ("encapsulate_from_flash", 1),
        ("generate_to_flash", 0),
    ];
    let all = OPERATIONS
        .iter()
        .map(|(name, _)| *name)
        .zip(0..)
        .chain(also);
    for (operation, own) in all {
        let names = names_under(operation)?;
        let find = |part: &str| names.iter().find(|name| name.contains(part));
        let mut others = Vec::from(OPERATIONS.map(|(_, parts)| parts[scheme]));
        let part = others.remove(own);
        let is_seen =
            find(part).is_some() || (own, scheme) == (1, 1) || operation == "stream_absorb";
        ensure!(is_seen, "no name under {operation} has {part}");
        field_seen |= find(field).is_some();
        let mut unwanted = others.into_iter().chain(strangers).chain(["core::fmt::"]);
        if let Some(name) = unwanted.find_map(find) {
            bail!("{set}'s {operation} links {name}");
        }
    }
    ensure!(field_seen, "no function's name has {field}");
    Ok(())
}
