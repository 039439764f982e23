//! The race against the peers on x86-64. `bench/` takes the times; this holds them to their targets.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};

use super::{Figures, against, chart, duration, table};
use crate::sets::SIZES;
use crate::shell::{self, Run};

#[derive(clap::Args)]
pub struct Options {
    /// Measure only this size (may be repeated)
    #[arg(long, value_parser = SIZES)]
    size: Vec<String>,
    /// Measure only this operation (may be repeated): keygen, keygen_systematic, encap, decap,
    /// decap_prepared, encap_batch, decap_batch or shake256
    #[arg(long)]
    operation: Vec<String>,
    /// Also draw the chart, as SVG
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "operation"])]
    chart: Option<PathBuf>,
}

/// A row of the tables.
struct Operation {
    title: &'static str,
    /// What follows the size in its result keys.
    key: &'static str,
    /// The least speed over the fastest peer's, with AVX-512 and with AVX2 alone.
    targets: [f64; 2],
}

#[rustfmt::skip]
const OPERATIONS: [Operation; 7] = [
    Operation { title: "key generation, `f` sets",     key: "f.keygen",         targets: [4.0, 3.0] },
    Operation { title: "key generation, other sets",   key: ".keygen",          targets: [4.0, 3.0] },
    Operation { title: "encapsulation",                key: "f.encap",          targets: [1.6, 1.4] },
    Operation { title: "decapsulation",                key: "f.decap",          targets: [1.5, 1.05] },
    Operation { title: "decapsulation, prepared key",  key: "f.decap_prepared", targets: [1.85, 1.3] },
    Operation { title: "encapsulation, batch of 64",   key: "f.encap_batch",    targets: [3.0, 2.5] },
    Operation { title: "decapsulation, batch of 64",   key: "f.decap_batch",    targets: [2.2, 1.5] },
];
/// Reading the largest key takes most of an encapsulation, which leaves less to gain.
const LARGEST_ENCAP_TARGETS: [f64; 2] = [1.4, 1.3];
const TWO_THREAD_TARGET: f64 = 1.7;

pub fn measure(options: &Options, json: bool) -> Result<()> {
    shell::require("cc", &["gcc", "libc6-dev"])?;
    let mut bench = shell::cargo("bench");
    bench.args(["run", "--release", "--locked", "--"]);
    bench.args(options.size.iter().map(|size| format!("--size={size}")));
    bench.args(
        options
            .operation
            .iter()
            .map(|operation| format!("--operation={operation}")),
    );
    let figures: Figures = serde_json::from_str(&bench.read()?)?;

    let machine = machine(&figures);
    if json {
        println!("{}", serde_json::to_string_pretty(&figures)?);
    } else {
        print!("{machine}.\n\n{}", tables(&figures));
    }
    if let Some(path) = &options.chart {
        let caption = format!(
            "Median time, shorter is better; in brackets, speed over the fastest peer. {machine}."
        );
        fs::write(path, chart::svg(&figures, &caption)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

pub fn has_avx512(figures: &Figures) -> bool {
    figures.get("machine.avx512.present") == Some(&1.0)
}

pub fn machine(figures: &Figures) -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let backend = if has_avx512(figures) {
        "AVX-512"
    } else {
        "AVX2 (no AVX-512)"
    };
    format!("{}, {backend}", name.map_or("x86-64", |(_, name)| name))
}

fn tables(figures: &Figures) -> String {
    // A row has a cell for each size, made from the figure whose key continues as `key`.
    let row = |title: &str, key: &str, cell: &dyn Fn(&str, f64) -> String| {
        let figure = |size: &str| figures.get(&format!("mceliece{size}{key}")).copied();
        let cells = SIZES.iter().map(|size| Some(cell(size, figure(size)?)));
        (title.to_owned(), cells.collect::<Vec<_>>())
    };
    let mut text = String::new();

    let backends = [("AVX-512", "speedup"), ("AVX2", "avx2_speedup")]
        .into_iter()
        .enumerate();
    for (column, (backend, unit)) in backends.skip(usize::from(!has_avx512(figures))) {
        let rows = OPERATIONS.map(
            |Operation {
                 title,
                 key,
                 targets,
             }| {
                row(
                    title,
                    &format!("{key}.{unit}"),
                    &|size, speedup| match (size, key) {
                        ("8192128", "f.encap") => against(speedup, LARGEST_ENCAP_TARGETS[column]),
                        _ => against(speedup, targets[column]),
                    },
                )
            },
        );
        text += &table(
            &format!("Speed over the fastest peer's, with {backend}:"),
            &SIZES,
            &rows,
        );
    }

    let mut rows = Vec::new();
    for Operation { title, key, .. } in OPERATIONS {
        for (name, prefix) in [
            ("Goppa", ""),
            ("PQClean", "pqclean_"),
            ("pq-mceliece", "pq_mceliece_"),
        ] {
            let key = format!("{key}.{prefix}microseconds");
            rows.push(row(&format!("{title}: {name}"), &key, &|_, time| {
                duration(time)
            }));
        }
    }
    text += &table("Times, for a batch per item:", &SIZES, &rows);

    let threads = |_: &str, speedup: f64| against(speedup, TWO_THREAD_TARGET);
    let rows = [
        ("encapsulation, 64", "encap_batch.two"),
        ("encapsulation, 1,024", "encap_batch.long_two"),
        ("decapsulation, 64", "decap_batch.two"),
        ("decapsulation, 1,024", "decap_batch.long_two"),
    ]
    .map(|(title, key)| row(title, &format!("f.{key}_thread_speedup"), &threads));
    text += &table("A batch on two threads, speed over one:", &SIZES, &rows);

    let ratio = |_: &str, ratio: f64| format!("{ratio:.2}×");
    let floors = [
        ("key generation", "keygen", "its matrix arithmetic (model)"),
        ("encapsulation", "encap", "reading the warm key once"),
        ("decapsulation", "decap", "its field products (model)"),
    ];
    let rows = floors.map(|(title, key, floor)| {
        let time = format!("f.{key}.floor_microseconds");
        [
            row(&format!("{title}: {floor}"), &time, &|_, t| duration(t)),
            row("our time over that", &format!("f.{key}.over_floor"), &ratio),
        ]
    });
    text += &table("Distance from the floors:", &SIZES, rows.as_flattened());
    let rows = [row("encapsulation", "f.encap.mean_speedup", &ratio)];
    text += &table("Speed over the fastest peer's, by means:", &SIZES, &rows);

    let rows = [("absorb", "absorb 1 KiB"), ("squeeze", "squeeze 32 KiB")].map(|(key, title)| {
        let figure = |unit: &str| figures.get(&format!("shake256.{key}.{unit}")).copied();
        let times =
            ["microseconds", "rustcrypto_microseconds"].map(|unit| figure(unit).map(duration));
        let speedup = figure("speedup").map(|speedup| ratio("", speedup));
        (title.to_owned(), [&times[..], &[speedup]].concat())
    });
    text + &table("SHAKE256:", &["Goppa", "RustCrypto", "speed"], &rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_missed_target_is_marked() {
        let figures = Figures::from([
            ("mceliece348864f.encap.avx2_speedup".to_owned(), 1.35),
            ("mceliece8192128f.encap.avx2_speedup".to_owned(), 1.35),
        ]);
        let text = tables(&figures);
        assert!(
            text.contains("| encapsulation | **1.35× (misses 1.4×)** |  |  |  | 1.35× |"),
            "{text}"
        );
        assert!(!text.contains("decapsulation"), "{text}");
    }
}
