//! The race against the peers on x86-64. `bench/` takes the times.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};

use super::{Figures, Report, chart, passes, printed_by};
use crate::check::{cargo_for, is_native, running};
use crate::command::Words;
use crate::sets::SIZES;
use crate::shell::Run;
use crate::{debian, shell};

#[derive(clap::Args)]
pub struct Options {
    /// Measure only this size (may be repeated)
    #[arg(long, value_parser = SIZES)]
    size: Vec<String>,
    /// Measure only this operation (may be repeated): keygen, keygen_systematic, encap,
    /// encap_cheap, decap, decap_prepared, encap_batch, decap_batch or shake256
    #[arg(long)]
    operation: Vec<String>,
    /// Also draw the chart, as SVG
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "operation"])]
    chart: Option<PathBuf>,
}

pub fn measure(options: &Options) -> Result<Report> {
    shell::require("cc", &["gcc", "libc6-dev"])?;
    let mut bench = shell::cargo("bench");
    let peer = debian::unpacked("unstable", "amd64", &["libmceliece1", "librandombytes1"])?;
    bench.env("LD_LIBRARY_PATH", peer.join("usr/lib/x86_64-linux-gnu"));
    bench.words("run --release --locked --");
    bench.args(options.size.iter().map(|size| format!("--size={size}")));
    for operation in &options.operation {
        bench.arg(format!("--operation={operation}"));
    }
    let mut figures = printed_by(&mut bench)?;
    if !is_native("gfni") {
        count(options, &mut figures)?;
    }

    let machine = machine(&figures);
    if let Some(path) = &options.chart {
        let caption = format!(
            "Median time, shorter is better; in brackets, speed over the fastest peer. {machine}."
        );
        fs::write(path, chart::svg(&figures, &caption)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let nature = format!(
        "Times on {machine}; a batch's are for each item, and a speedup is over the fastest peer. \
         The floors of key generation and decapsulation are models of their arithmetic, and that of \
         encapsulation is the time to read the warm key. Instructions are counted in Bochs, where the CPU lacks GFNI."
    );
    Ok(Report(figures, nature))
}

/// What the back end with GFNI executes, beside AVX2.
fn count(options: &Options, figures: &mut Figures) -> Result<()> {
    let operations = "keygen encap decap decap_prepared encap_batch decap_batch decap_batch_1024";
    let is_wanted = |name: &&str| passes(&options.operation, &name.replace("_1024", ""));
    let operations = Vec::from_iter(operations.split(' ').filter(is_wanted));
    let is_wanted =
        |size: &&str| !operations.is_empty() && passes(&options.size, &size.to_string());
    for size in SIZES.into_iter().filter(is_wanted) {
        for backend in ["avx2", "gfni"] {
            let mut program = running(cargo_for("gfni", "checks", "run")?, "count", backend);
            program.arg(format!("mceliece{size}f"));
            program.args(operations.iter().map(|name| format!("--operation={name}")));
            for line in program.read()?.lines() {
                if let ["ticks", name, items, ticks] = Vec::from_iter(line.split(' '))[..]
                    && operations.contains(&name)
                {
                    let each = ticks.parse::<f64>()? / items.parse::<f64>()?;
                    figures.insert(
                        format!("mceliece{size}f.{name}.{backend}_instructions"),
                        each,
                    );
                }
            }
        }
    }
    Ok(())
}

pub fn machine(figures: &Figures) -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let has = |backend: &str| figures.get(&format!("machine.{backend}.present")) == Some(&1.0);
    let backend = match (has("gfni"), has("avx512")) {
        (true, _) => "AVX-512 with GFNI",
        (_, true) => "AVX-512 (no GFNI)",
        _ => "AVX2 (no AVX-512)",
    };
    format!("{}, {backend}", name.map_or("x86-64", |(_, name)| name))
}
