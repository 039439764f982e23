//! The tables of `docs/kem-core.md`.

use super::{ROUTED, Systemizer};
use crate::measure::{Figures, table};

/// Chen et al.'s figures, from vendor tools, for the two designs that they are known for.
const PAPER: [(&str, f64); 12] = [
    ("348864.keygen.cycles", 970_000.0),
    ("348864.encap.cycles", 30_000.0),
    ("348864.decap.cycles", 100_000.0),
    ("348864.core.luts", 40_018.0),
    ("348864.core.flip_flops", 61_881.0),
    ("348864.core.brams", 177.5),
    ("348864-light.keygen.cycles", 8_880_000.0),
    ("348864-light.encap.cycles", 130_000.0),
    ("348864-light.decap.cycles", 170_000.0),
    ("348864-light.core.luts", 23_890.0),
    ("348864-light.core.flip_flops", 45_658.0),
    ("348864-light.core.brams", 138.5),
];

/// With commas between thousands, and a decimal unless it is whole.
fn number(value: f64) -> String {
    let mut text = format!("{value:.1}");
    for place in (1..text.len() - 2).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    text.trim_end_matches(".0").to_owned()
}

/// A row for each subject, and a column for each heading and the end of its key.
fn grid(figures: &Figures, caption: &str, subjects: &[String], columns: &[(&str, &str)]) -> String {
    let cell = |key: String| {
        let ours = number(*figures.get(&key)?);
        Some(match PAPER.iter().find(|(its, _)| *its == key) {
            Some(&(_, theirs)) => format!("{ours} ({})", number(theirs)),
            None => ours,
        })
    };
    let row = |subject: &String| {
        let cells = columns.iter().map(|(_, end)| format!("{subject}.{end}"));
        (subject.clone(), cells.map(cell).collect())
    };
    let header: Vec<&str> = columns.iter().map(|&(heading, _)| heading).collect();
    let rows: Vec<_> = subjects.iter().map(row).collect();
    table(caption, &header, &rows)
}

pub fn all(figures: &Figures, names: &[&str]) -> String {
    let designs: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
    let variants = |name| Systemizer::ALL.map(|it| format!("{name}-{}", it.name()));
    let variants: Vec<String> = names.iter().flat_map(variants).collect();
    let routed = ["encap", "decap"].map(|operation| format!("{ROUTED}-ecp5.{operation}"));
    let resources = [
        ("LUTs", "core.luts"),
        ("flip-flops", "core.flip_flops"),
        ("block RAMs", "core.brams"),
    ];
    let operations = [
        ("key generation", "keygen.cycles"),
        ("encapsulation", "encap.cycles"),
        ("with `pc`", "encap_pc.cycles"),
        ("decapsulation", "decap.cycles"),
        ("with `pc`", "decap_pc.cycles"),
        ("load", "load.cycles"),
        ("wipe", "wipe.cycles"),
    ];
    let attempts = [
        ("expected", "keygen.cycles"),
        ("a success", "keygen.success_cycles"),
        ("a failure", "keygen.failure_cycles"),
    ];
    let clocks = [
        ("MHz", "mhz"),
        ("LUT4s", "luts"),
        ("flip-flops", "flip_flops"),
        ("block RAMs", "brams"),
    ];
    [
        grid(
            figures,
            "Simulated cycles, with the paper's in brackets:",
            &designs,
            &operations,
        ),
        grid(
            figures,
            "The whole core by Yosys for xc7, with the paper's by vendor tools in brackets:",
            &designs,
            &resources,
        ),
        grid(
            figures,
            "Key generation's cycles and the whole core's resources, by systemizer:",
            &variants,
            &[attempts, resources].concat(),
        ),
        grid(
            figures,
            "The core with one operation, its hash and its bus, routed on an ECP5:",
            &routed,
            &clocks,
        ),
    ]
    .concat()
}

#[test]
fn numbers_have_commas_and_at_most_one_decimal() {
    let printed = [7.0, 177.5, 1000.0, 100_000.0, 8_880_000.0].map(number);
    assert_eq!(printed, ["7", "177.5", "1,000", "100,000", "8,880,000"]);
}
