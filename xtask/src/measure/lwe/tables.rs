//! The figures against their targets, and the paper's three tables.

use super::{SHAPES, frodo_sets};
use crate::measure::{Figures, against, duration, table, x86::has_avx512};

/// Titles, and names in keys.
const PLATFORMS: [(&str, &str); 3] = [("x86", "x86"), ("ARMv7", "armv7"), ("AArch64", "aarch64")];
const METHODS: [(&str, &str); 3] = [
    ("plain loop", "plain"),
    ("the paper's method", "paper"),
    ("Goppa", "goppa"),
];

#[derive(Clone, Copy)]
enum Target {
    AtLeast(f64),
    AtMost(f64),
}
use Target::*;

/// A title, what follows the shape in the key, and the target.
#[rustfmt::skip]
const TARGETS: [(&str, &str, Target); 10] = [
    ("x86: fraction of the CPU's peak",              "x86.peak_fraction",            AtLeast(0.85)),
    ("x86: speed over the plain loop's",             "x86.speedup_plain",            AtLeast(1.8)),
    ("x86: transposing, time over a copy's",         "x86.transpose_over_copy",      AtMost(3.0)),
    ("x86: key generation, gain",                    "x86.keygen_speedup",           AtLeast(1.5)),
    ("ARMv7: instructions a multiply-add",           "armv7.instructions_per_mac",   AtMost(0.30)),
    ("ARMv7: that over the cheapest other shape's",  "armv7.over_other_shapes",      AtMost(1.05)),
    ("ARMv7: key generation, gain",                  "armv7.keygen_speedup",         AtLeast(1.5)),
    ("AArch64: instructions a multiply-add",         "aarch64.instructions_per_mac", AtMost(0.19)),
    ("AArch64: that over the cheapest other shape's", "aarch64.over_other_shapes",   AtMost(1.05)),
    ("AArch64: key generation, gain",                "aarch64.keygen_speedup",       AtLeast(1.5)),
];

pub fn all(figures: &Figures) -> String {
    let papers = [
        ("Transposing S:", "transpose"),
        ("E += A S, with any packing or transposing:", "multiply"),
        (
            "Lizard's key generation, without drawing the random bytes:",
            "keygen",
        ),
    ];
    let papers = papers.map(|(caption, key)| methods(figures, caption, key));
    targets(figures) + &papers.concat() + &frodo(figures)
}

/// A cell for each shape, from the figure whose key continues as `key`.
fn cells(figures: &Figures, key: &str, cell: impl Fn(f64) -> String) -> Vec<Option<String>> {
    let figure = |shape: &str| figures.get(&format!("{shape}.{key}")).copied();
    SHAPES.map(|shape| figure(shape).map(&cell)).to_vec()
}

fn targets(figures: &Figures) -> String {
    let rows = TARGETS.map(|(title, key, target)| {
        let (sign, bound) = match target {
            AtLeast(bound) => ('≥', bound),
            AtMost(bound) => ('≤', bound),
        };
        let cell = |value: f64| {
            let met = match target {
                AtLeast(_) => value >= bound,
                AtMost(_) => value <= bound,
            };
            let decimals = 2 + usize::from(value < 1.1);
            match met {
                true => format!("{value:.decimals$}"),
                false => format!("**{value:.decimals$} (misses {bound})**"),
            }
        };
        (
            format!("{title} ({sign} {bound})"),
            cells(figures, key, cell),
        )
    });
    let caption = "Targets. Key generation's gain is over the better of the other two methods:";
    table(caption, &SHAPES, &rows)
}

fn methods(figures: &Figures, caption: &str, work: &str) -> String {
    let mut rows = Vec::new();
    for (platform_title, platform) in PLATFORMS {
        let (unit, cell): (&str, fn(f64) -> String) = match platform {
            "x86" => ("microseconds", duration),
            _ => ("instructions", instructions),
        };
        for (title, method) in METHODS {
            let key = format!("{platform}.{work}_{method}_{unit}");
            let title = format!("{platform_title}: {title}");
            rows.push((title, cells(figures, &key, cell)));
        }
    }
    table(caption, &SHAPES, &rows)
}

fn instructions(count: f64) -> String {
    match count {
        ..1e6 => format!("{:.0} k", count / 1e3),
        ..1e7 => format!("{:.2} M", count / 1e6),
        _ => format!("{:.1} M", count / 1e6),
    }
}

fn frodo(figures: &Figures) -> String {
    let row = |set: String| {
        let targets = match set.ends_with("SHAKE") && !has_avx512(figures) {
            true => [("oqs", 1.4), ("frodo_kem", 4.0)],
            false => [("oqs", 2.0), ("frodo_kem", 6.0)],
        };
        let cells = ["keygen", "encap", "decap"].map(|operation| {
            let figure = |unit: &str| figures.get(&format!("{set}.{operation}.{unit}")).copied();
            let [oqs, frodo_kem] = targets.map(|(peer, target)| {
                figure(&format!("speedup_{peer}")).map(|speedup| against(speedup, target))
            });
            [figure("microseconds").map(duration), oqs, frodo_kem]
        });
        (set, cells.concat())
    };
    let rows: Vec<_> = frodo_sets().into_iter().map(row).collect();
    let header = ["keygen", "encapsulate", "decapsulate"].map(|name| [name, "oqs", "frodo-kem"]);
    let caption = "FrodoKEM on x86: our time, and our speed over each peer's:";
    table(caption, header.as_flattened(), &rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_missed_target_is_marked() {
        let figures = [
            ("N536.armv7.instructions_per_mac", 0.31),
            ("N663.armv7.instructions_per_mac", 0.29),
            ("N536.x86.peak_fraction", 0.9),
            ("N952.x86.peak_fraction", 0.8),
            ("eFrodoKEM-976-AES.keygen.speedup_oqs", 1.5),
            ("eFrodoKEM-976-SHAKE.keygen.speedup_oqs", 1.5),
        ];
        let text = all(&figures.map(|(key, value)| (key.to_owned(), value)).into());
        for row in [
            "(≤ 0.3) | **0.310 (misses 0.3)** | 0.290 |  |  |",
            "(≥ 0.85) | 0.900 |  |  | **0.800 (misses 0.85)** |",
            "976-AES |  | **1.50× (misses 2×)** |",
            "976-SHAKE |  | 1.50× |",
        ] {
            assert!(text.contains(row), "{text}");
        }
        assert!(!text.contains("AArch64"), "{text}");
    }
}
