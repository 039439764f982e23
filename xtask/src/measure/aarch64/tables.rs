//! The tables of `docs/aarch64.md`.

use super::model::{CORES, cycles_unit};
use crate::measure::{Figures, against, table};
use crate::sets::SIZES;

const OPERATIONS: [(&str, &str); 3] = [
    ("key generation", "keygen"),
    ("encapsulation", "encap"),
    ("decapsulation", "decap"),
];

const FIELD_OPERATIONS: [(&str, &str); 3] = [
    ("multiplication", "field-multiply"),
    ("inversion", "field-invert"),
    ("extension-field multiplication", "extension-multiply"),
];

const LIBRARIES: [(&str, &str); 5] = [
    ("NEON", ""),
    ("NEON with SHA-3", "sha3_"),
    ("portable", "portable_"),
    ("pq-mceliece", "pq_mceliece_"),
    ("reference C", "reference_"),
];

/// The least ratios of a peer's instructions to ours.
#[rustfmt::skip]
const FLOORS: [(&str, &str, f64); 4] = [
    ("key generation: pq-mceliece", "keygen.pq_mceliece_ratio", 2.5),
    ("encapsulation: pq-mceliece",  "encap.pq_mceliece_ratio",  1.6),
    ("encapsulation: reference C",  "encap.reference_ratio",    4.0),
    ("decapsulation: pq-mceliece",  "decap.pq_mceliece_ratio",  1.8),
];

type Row = (String, Vec<Option<String>>);

pub fn counts(figures: &Figures) -> String {
    let figure = |size: &str, key: &str| figures.get(&format!("mceliece{size}f.{key}")).copied();
    let row = |title: &str, cell: &dyn Fn(&str) -> Option<String>| -> Row {
        (title.to_owned(), SIZES.map(cell).to_vec())
    };
    let by_library = |operations: [(&str, &str); 3]| -> Vec<Row> {
        let rows = operations.map(|(title, operation)| {
            LIBRARIES.map(|(library, prefix)| {
                let key = format!("{operation}.{prefix}instructions");
                row(&format!("{title}: {library}"), &|size| {
                    figure(size, &key).map(number)
                })
            })
        });
        rows.concat()
    };

    let floors = FLOORS
        .map(|(title, key, floor)| row(title, &|size| Some(against(figure(size, key)?, floor))));
    let registers =
        [("general registers", "portable_"), ("vector registers", "")].map(|(title, prefix)| {
            row(title, &|size| {
                let ours = figure(size, &format!("encap.{prefix}instructions"))?;
                Some(format!(
                    "{:.2}×",
                    figure(size, "encap.reference_instructions")? / ours
                ))
            })
        });
    [
        (
            "The peer's instructions over ours, with NEON and PMULL:",
            &floors[..],
        ),
        ("Instructions:", &by_library(OPERATIONS)),
        (
            "Encapsulation, the reference's instructions over ours:",
            &registers,
        ),
        (
            "Field arithmetic, instructions for each result:",
            &by_library(FIELD_OPERATIONS),
        ),
    ]
    .map(|(caption, rows)| table(caption, &SIZES, rows))
    .concat()
}

pub fn models(figures: &Figures, size: &str, kernels: &[&str]) -> String {
    let mut columns = vec![("instructions", "instructions".to_owned())];
    columns.extend(CORES.map(|(title, core)| (title, cycles_unit(core))));
    let row = |kernel: &&str| -> Row {
        let cells = columns.iter().map(|(_, unit)| {
            let figure =
                |prefix: &str| figures.get(&format!("mceliece{size}f.{kernel}.{prefix}{unit}"));
            Some(format!(
                "{} / {}",
                number(*figure("")?),
                number(*figure("portable_")?)
            ))
        });
        (format!("`{kernel}`"), cells.collect())
    };
    let header: Vec<&str> = columns.iter().map(|(title, _)| *title).collect();
    let caption = format!("Kernels at {size}, NEON / portable, with modelled cycles on each core:");
    table(
        &caption,
        &header,
        &kernels.iter().map(row).collect::<Vec<_>>(),
    )
}

/// At least three digits, in thousands or millions where that is shorter.
fn number(count: f64) -> String {
    let (value, unit) = match count {
        ..1e4 => (count, ""),
        ..1e7 => (count / 1e3, " k"),
        _ => (count / 1e6, " M"),
    };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}{unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_missed_floor_is_marked() {
        let text = counts(&Figures::from([
            ("mceliece348864f.decap.pq_mceliece_ratio".to_owned(), 1.7),
            ("mceliece460896f.decap.pq_mceliece_ratio".to_owned(), 1.9),
        ]));
        assert!(
            text.contains("| **1.70× (misses 1.8×)** | 1.90× |"),
            "{text}"
        );
        assert!(!text.contains("encapsulation"), "{text}");
    }
}
