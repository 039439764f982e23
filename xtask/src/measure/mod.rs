//! `cargo xtask measure`: one module an area, each gathering `Figures` for `tables` to print.

pub mod aarch64;
pub mod age;
mod chart;
pub mod cortex_m4;
pub mod decoder;
mod frodo;
pub mod kem_core;
pub mod lwe;
pub mod python;
mod tables;
pub mod wasm;
pub mod x86;

use std::{collections::BTreeMap, process::Command};

use anyhow::Result;

use crate::shell::Run;

/// Results, keyed `SUBJECT.OPERATION.UNIT`.
pub type Figures = BTreeMap<String, f64>;

/// What an area found, and a sentence that says whether those are times, emulated counts or models.
pub struct Report(Figures, String);

impl Report {
    pub fn print(&self, json: bool) -> Result<()> {
        let Self(figures, nature) = self;
        if json {
            println!("{}", serde_json::to_string_pretty(figures)?);
        } else {
            print!("{nature}\n{}", tables::all(figures));
        }
        Ok(())
    }
}

/// The figures that `program` prints as JSON.
fn printed_by(program: &mut Command) -> Result<Figures> {
    Ok(serde_json::from_str(&program.read()?)?)
}

/// Puts `prefix` and a dot before each key.
fn under(prefix: &str, figures: Figures) -> Figures {
    let renamed = |(key, value)| (format!("{prefix}.{key}"), value);
    figures.into_iter().map(renamed).collect()
}

/// If `key` was measured, adds a peer's recorded figure as `PEER_UNIT`, and that over ours as
/// `PEER_UNIT_ratio`.
fn add_recorded(figures: &mut Figures, key: &str, peer: &str, theirs: f64) {
    if let (Some(&ours), Some((head, unit))) = (figures.get(key), key.rsplit_once('.')) {
        figures.insert(format!("{head}.{peer}_{unit}"), theirs);
        figures.insert(format!("{head}.{peer}_{unit}_ratio"), theirs / ours);
    }
}

/// An option that may be repeated lets everything through if it was not given.
fn passes<T: PartialEq>(filter: &[T], item: &T) -> bool {
    filter.is_empty() || filter.contains(item)
}

#[test]
fn a_recorded_figure_stands_only_beside_a_measured_one() {
    let mut figures = Figures::from([("a.decap.cycles".to_owned(), 4.0)]);
    add_recorded(&mut figures, "a.decap.cycles", "paper", 10.0);
    add_recorded(&mut figures, "a.encap.cycles", "paper", 10.0);
    assert_eq!(figures["a.decap.paper_cycles"], 10.0);
    assert_eq!(figures["a.decap.paper_cycles_ratio"], 2.5);
    assert_eq!(figures.len(), 3);
}
