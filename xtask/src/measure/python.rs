//! What a call costs from Python beyond its cost from Rust. `python/benches/overhead.py` times both.

use anyhow::Result;

use super::{Figures, duration, table};
use crate::{
    python::{Environment, source},
    shell::Run,
};

const TARGET_MICROSECONDS: f64 = 5.0;

pub fn measure(json: bool) -> Result<()> {
    let tools = Environment::tools()?;
    let wheels = tempfile::tempdir()?;
    tools
        .command("maturin")
        .current_dir(source(""))
        .args(["build", "--quiet", "--release", "--features=measure"])
        .arg("--out")
        .arg(wheels.path())
        .read()?;
    tools.install_wheel(wheels.path())?;
    let benchmark = source("benches/overhead.py");
    let output = tools.command("python").arg(benchmark).read()?;
    if json {
        print!("{output}");
        return Ok(());
    }

    let figures: Figures = serde_json::from_str(&output)?;
    let row = |call: &str| {
        let figure = |unit: &str| figures[&format!("{call}.{unit}")];
        let overhead = match figure("overhead_us") {
            over @ ..=TARGET_MICROSECONDS => format!("{over:.2} µs"),
            over => format!("**{over:.2} µs (misses {TARGET_MICROSECONDS} µs)**"),
        };
        let ratio = format!("{:.3}", figure("ratio"));
        let cells = [duration(figure("rust_us")), overhead, ratio];
        (call.replace('.', " "), cells.map(Some).to_vec())
    };
    let calls = figures.keys().filter_map(|key| key.strip_suffix(".ratio"));
    let rows: Vec<_> = calls.map(row).collect();
    let header = ["from Rust", "Python adds", "Python over Rust"];
    print!(
        "{}",
        table(
            "Times for one call, or one item of a batch:",
            &header,
            &rows
        )
    );
    Ok(())
}
