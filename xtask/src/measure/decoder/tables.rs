//! The tables of `docs/decoder.md`.

use super::{KINDS, ROUTED, SIZES};
use crate::measure::{Figures, against, table};

type Row = (String, Vec<Option<String>>);

/// A row's name, its key, its decimals, and the figure of Fallnich et al.
const BESIDE_THE_PAPER: [(&str, &str, usize, &str); 11] = [
    ("cycles", "decode.cycles", 0, "13185"),
    (
        "Berlekamp-Massey alone",
        "berlekamp_massey.cycles",
        0,
        "1619",
    ),
    ("multipliers", "core.multipliers", 0, "190"),
    ("flip-flops", "cells.flip_flops", 0, "11661"),
    ("memory, bits", "cells.memory_bits", 0, "20384"),
    ("180 nm: logic, mm²", "cells.logic_mm2", 2, ""),
    ("180 nm: memory, mm² (model)", "cells.memory_mm2", 2, ""),
    ("180 nm: MHz before layout", "cells.mhz", 0, ""),
    ("xc7: LUTs", "xc7.luts", 0, ""),
    ("xc7: flip-flops", "xc7.flip_flops", 0, ""),
    ("xc7: block RAMs of 36 kbit", "xc7.brams", 1, ""),
];

const STAGES: [(&str, &str); 9] = [
    ("weights, or the start", "weights"),
    ("the syndrome comes in", "syndrome"),
    ("upper syndromes, locator, first root", "solve"),
    ("the error goes out", "emit"),
    ("verdict", "validity"),
    ("**in all**", "decode"),
    ("then the wipe", "wipe"),
    ("once for each key", "prepare"),
    ("after a reset", "reset"),
];

fn cell(figures: &Figures, key: &str, decimals: usize) -> Option<String> {
    figures.get(key).map(|value| format!("{value:.decimals$}"))
}

fn beside_the_paper(figures: &Figures) -> String {
    let row = |(name, key, decimals, theirs): (&str, &str, usize, &str)| {
        let ours = KINDS.map(|kind| cell(figures, &format!("6960119-{kind}.{key}"), decimals));
        let theirs = ours[0].as_ref().map(|_| theirs.to_owned());
        (name.to_owned(), [&[theirs], &ours[..]].concat())
    };
    let header = ["Fallnich et al.", "paper's configuration", "fast"];
    table("At 6960119:", &header, &BESIDE_THE_PAPER.map(row))
}

fn gains(figures: &Figures) -> String {
    let ratio = |keys: &[&str]| {
        let total = |kind: &str| -> Option<f64> {
            let figure = |key| figures.get(&format!("6960119-{kind}.{key}"));
            keys.iter().map(figure).sum()
        };
        Some(total("paper")? / total("fast")?)
    };
    let gain = |area: &[&str]| Some(against(ratio(&["decode.cycles"])? * ratio(area)?, 1.5));
    let clock = ratio(&["cells.mhz"]).map(|ratio| against(1.0 / ratio, 0.85));
    let whole = ["cells.logic_mm2", "cells.memory_mm2"];
    let rows = [
        ("cycles times area, with memories", gain(&whole)),
        ("cycles times area, logic alone", gain(&whole[..1])),
        ("cycles times xc7 LUTs", gain(&["xc7.luts"])),
        ("clock", clock),
    ];
    let rows = rows.map(|(name, cell)| (name.to_owned(), vec![cell]));
    let caption = "The fast configuration over the paper's:";
    table(caption, &["better by"], &rows)
}

fn stages(figures: &Figures, kind: &str) -> String {
    let row = |(name, stage): (&str, &str)| {
        let key = |size| format!("{size}-{kind}.{stage}.cycles");
        let cells = SIZES.map(|size| cell(figures, &key(size), 0).filter(|cycles| cycles != "0"));
        (name.to_owned(), cells.to_vec())
    };
    let kind = kind.replace("paper", "paper's");
    let caption = format!("Cycles by stage, in the {kind} configuration:");
    table(&caption, &SIZES, &STAGES.map(row))
}

fn routed(figures: &Figures) -> String {
    let units = ["mhz", "luts", "flip_flops", "brams"];
    let cells = units.map(|unit| cell(figures, &format!("{}.ecp5.{unit}", ROUTED.0), 0));
    let row: Row = (format!("`{}`", ROUTED.1), cells.to_vec());
    let header = ["MHz", "LUT4s", "flip-flops", "block RAMs of 18 kbit"];
    table("Placed and routed on an ECP5:", &header, &[row])
}

pub fn all(figures: &Figures) -> String {
    let by_stage = KINDS.map(|kind| stages(figures, kind)).concat();
    beside_the_paper(figures) + &gains(figures) + &by_stage + &routed(figures)
}
