//! `goppa_public_key` alone: each systemizer's cycles and size, against the same array without
//! early abort. The tables are those of `docs/systemizers.md`.

use anyhow::Result;

use crate::{
    hardware::{Design, Tools, ecp5, xc7},
    measure::{Figures, against, table},
    shell::Run,
};

/// By the value of the parameter `Systemizer`.
const SYSTEMIZERS: [&str; 4] = ["baseline", "hea", "spea", "dpea"];
const SUCCESS_RATE: f64 = 0.29;
const RESOURCES: [&str; 3] = ["luts", "flip_flops", "brams"];
const CYCLES_TARGET: f64 = 2.2;
const TIME_AREA_TARGET: f64 = 1.7;

/// A size, and the width of its array.
struct Shape {
    name: &'static str,
    m: usize,
    n: usize,
    t: usize,
    block_bits: usize,
}

const SHAPES: [Shape; 6] = [
    Shape::new("348864-light", 12, 3488, 64, 32),
    Shape::new("348864", 12, 3488, 64, 96),
    Shape::new("460896", 13, 4608, 96, 96),
    Shape::new("6688128", 13, 6688, 128, 128),
    Shape::new("6960119", 13, 6960, 119, 128),
    Shape::new("8192128", 13, 8192, 128, 128),
];

impl Shape {
    const fn new(name: &'static str, m: usize, n: usize, t: usize, block_bits: usize) -> Self {
        Self {
            name,
            m,
            n,
            t,
            block_bits,
        }
    }

    /// Such as `348864-light-dpea`.
    fn subject(&self, systemizer: usize) -> String {
        format!("{}-{}", self.name, SYSTEMIZERS[systemizer])
    }

    fn design(&self, systemizer: usize) -> Result<Design> {
        let Self { m, n, t, .. } = self;
        let array = format!("Systemizer={systemizer},BlockBits={}", self.block_bits);
        format!("goppa_public_key,M={m},N={n},T={t},{array}").parse()
    }
}

/// Each shape with each systemizer.
fn variants() -> impl Iterator<Item = (&'static Shape, usize)> {
    let with_each = |shape| (0..SYSTEMIZERS.len()).map(move |systemizer| (shape, systemizer));
    SHAPES.iter().flat_map(with_each)
}

/// Runs `measure` on each variant whose subject is wanted, and puts the subject before its keys.
fn collect(
    is_wanted: impl Fn(&str) -> bool,
    measure: impl Fn(&Shape, usize) -> Result<Figures>,
) -> Result<Figures> {
    let mut figures = Figures::new();
    for (shape, systemizer) in variants() {
        let subject = shape.subject(systemizer);
        if is_wanted(&subject) {
            for (key, value) in measure(shape, systemizer)? {
                figures.insert(format!("{subject}.{key}"), value);
            }
        }
    }
    Ok(figures)
}

fn renamed(figures: Figures, name: impl Fn(&str) -> String) -> Figures {
    let rename = |(key, value): (String, f64)| (name(&key), value);
    figures.into_iter().map(rename).collect()
}

/// Simulated cycles of a `failure`, a `success` and the `scrub`, and those `expected` for a key.
pub fn cycles(tools: &Tools, is_wanted: impl Fn(&str) -> bool) -> Result<Figures> {
    collect(is_wanted, |shape, systemizer| {
        let output = tools
            .benches("run")
            .args(["--quiet", "--bin=systemizer-cycles", "--"])
            .arg(format!("{}{}", shape.n, shape.t))
            .args([systemizer, shape.block_bits].map(|number| number.to_string()))
            .read()?;
        let mut cycles: Figures = serde_json::from_str(&output)?;
        let expected = (1.0 / SUCCESS_RATE - 1.0) * cycles["failure"] + cycles["success"];
        cycles.insert("expected".to_owned(), expected.round());
        Ok(renamed(cycles, |key| format!("{key}.cycles")))
    })
}

/// Yosys's counts for xc7. The widest arrays take minutes each.
pub fn resources(tools: &Tools, is_wanted: impl Fn(&str) -> bool) -> Result<Figures> {
    collect(is_wanted, |shape, systemizer| {
        let counts = xc7::resources(tools, &shape.design(systemizer)?)?;
        Ok(renamed(counts, |unit| format!("xc7.{unit}")))
    })
}

/// The clock on an ECP5, for 348864 under DPEA, which has all the logic of the others.
pub fn clocks(tools: &Tools, is_wanted: impl Fn(&str) -> bool) -> Result<Figures> {
    let is_routed = |subject: &str| subject.starts_with("348864") && subject.ends_with("dpea");
    collect(
        |subject| is_routed(subject) && is_wanted(subject),
        |shape, systemizer| {
            let routed = ecp5::route(tools, &shape.design(systemizer)?)?;
            Ok(renamed(routed, |unit| format!("ecp5.{unit}")))
        },
    )
}

/// One variant's figures.
struct Row<'a> {
    figures: &'a Figures,
    shape: &'a Shape,
    systemizer: usize,
}

impl Row<'_> {
    fn of(&self, systemizer: usize, key: &str) -> Option<f64> {
        let key = format!("{}.{key}", self.shape.subject(systemizer));
        self.figures.get(&key).copied()
    }

    fn cell(&self, key: &str) -> Option<String> {
        let value = self.of(self.systemizer, key)?;
        Some(((value * 10.0).round() / 10.0).to_string())
    }

    /// The baseline's figure divided by this one.
    fn gain(&self, key: &str) -> Option<f64> {
        let ratio = self.of(0, key)? / self.of(self.systemizer, key)?;
        (self.systemizer != 0).then_some(ratio)
    }

    fn cycles(&self) -> Vec<Option<String>> {
        let counts = ["failure", "success", "scrub", "expected"];
        let counts = counts.map(|name| self.cell(&format!("{name}.cycles")));
        let gain = self.gain("expected.cycles");
        [
            &counts[..],
            &[gain.map(|gain| against(gain, CYCLES_TARGET))],
        ]
        .concat()
    }

    /// Area is the resource that compares worst, so the gain holds however they are weighed.
    fn time_area_gain(&self) -> Option<f64> {
        let worst = RESOURCES.iter().try_fold(f64::INFINITY, |worst, unit| {
            Some(worst.min(self.gain(&format!("xc7.{unit}"))?))
        })?;
        Some(worst * self.gain("expected.cycles")?)
    }

    fn resources(&self) -> Vec<Option<String>> {
        let counts = RESOURCES.map(|unit| self.cell(&format!("xc7.{unit}")));
        let gain = self.time_area_gain();
        [
            &counts[..],
            &[gain.map(|gain| against(gain, TIME_AREA_TARGET))],
        ]
        .concat()
    }

    fn clock(&self) -> Vec<Option<String>> {
        let units = RESOURCES.iter().chain(&["mhz"]);
        units
            .map(|unit| self.cell(&format!("ecp5.{unit}")))
            .collect()
    }
}

/// The tables for whatever of `cycles`, `resources` and `clocks` is among `figures`.
pub fn tables(figures: &Figures) -> String {
    let rows = |cells: fn(&Row) -> Vec<Option<String>>| -> Vec<_> {
        let row = |(shape, systemizer): (&Shape, usize)| {
            let name = format!("{}, s = {}", shape.subject(systemizer), shape.block_bits);
            let row = Row {
                figures,
                shape,
                systemizer,
            };
            (name, cells(&row))
        };
        variants().map(row).collect()
    };
    [
        table(
            "Simulated cycles of `goppa_public_key`:",
            &["failure", "success", "scrub", "expected", "gain"],
            &rows(|row| row.cycles()),
        ),
        table(
            "Its size, as Yosys maps it for xc7:",
            &["LUTs", "flip-flops", "BRAM36", "gain in cycles × area"],
            &rows(|row| row.resources()),
        ),
        table(
            "Placed and routed on an ECP5:",
            &["LUT4s", "flip-flops", "18-kbit RAMs", "MHz"],
            &rows(|row| row.clock()),
        ),
    ]
    .concat()
}
