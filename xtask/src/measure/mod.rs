//! `cargo xtask measure`: one module an area, each producing `Figures` and the tables that the docs hold.

pub mod aarch64;
pub mod age;
mod chart;
pub mod cortex_m4;
pub mod decoder;
pub mod kem_core;
pub mod lwe;
pub mod python;
pub mod x86;

use std::collections::BTreeMap;

/// Results, keyed `SUBJECT.OPERATION.UNIT`.
pub type Figures = BTreeMap<String, f64>;

/// A Markdown table whose first column names the rows. Rows without a figure are left out, and so is
/// a table without rows, so that a filtered run prints only what it measured.
fn table(caption: &str, header: &[&str], rows: &[(String, Vec<Option<String>>)]) -> String {
    let mut body = String::new();
    for (name, cells) in rows
        .iter()
        .filter(|(_, cells)| cells.iter().any(Option::is_some))
    {
        let cells: Vec<&str> = cells
            .iter()
            .map(|cell| cell.as_deref().unwrap_or(""))
            .collect();
        body += &format!("| {name} | {} |\n", cells.join(" | "));
    }
    if body.is_empty() {
        return body;
    }
    format!(
        "{caption}\n\n| | {} |\n|---|{}\n{body}\n",
        header.join(" | "),
        "--:|".repeat(header.len())
    )
}

/// Microseconds to three digits, with their unit.
fn duration(microseconds: f64) -> String {
    let (value, unit) = match microseconds {
        ..1000.0 => (microseconds, "µs"),
        _ => (microseconds / 1000.0, "ms"),
    };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// A ratio, marked if it is below its target.
fn against(speedup: f64, target: f64) -> String {
    if speedup < target {
        format!("**{speedup:.2}× (misses {target}×)**")
    } else {
        format!("{speedup:.2}×")
    }
}
