//! `cargo xtask registers`: the driver's header, from the RTL's constants.

use std::fs;

use anyhow::{Context, Result};

use super::source;

const HEADER: &str = "driver/goppa_core_map.h";

/// From `AtCommand` to `GOPPA_CORE_AT_COMMAND`.
fn macro_name(name: &str) -> String {
    let parted = name.chars().flat_map(|letter| {
        let gap = letter.is_uppercase().then_some('_');
        gap.into_iter().chain(letter.to_uppercase())
    });
    "GOPPA_CORE".chars().chain(parted).collect()
}

fn header() -> Result<String> {
    let package = fs::read_to_string(source("rtl/goppa_map_pkg.sv"))?;
    let mut body = String::new();
    for line in package.lines() {
        if let Some(comment) = line.strip_prefix("  // ") {
            body += &format!("\n/* {comment} */\n");
        } else if line.contains("localparam") {
            let constant = line.strip_prefix("  localparam logic [31:0] ");
            let pair = constant.and_then(|it| it.strip_suffix(';')?.split_once(" = 'h"));
            let (name, value) = pair.with_context(|| format!("cannot put `{line}` into C"))?;
            body += &format!("#define {} 0x{value}u\n", macro_name(name));
        }
    }
    Ok(format!(
        "/* The core's registers. `cargo xtask registers` writes this from hw/rtl/goppa_map_pkg.sv. */\n\n\
        #ifndef GOPPA_CORE_MAP_H\n#define GOPPA_CORE_MAP_H\n{body}\n#endif\n"
    ))
}

pub fn write() -> Result<()> {
    Ok(fs::write(source(HEADER), header()?)?)
}

#[test]
fn the_header_is_current() {
    let is_current = fs::read_to_string(source(HEADER)).unwrap() == header().unwrap();
    assert!(is_current, "run `cargo xtask registers`");
}
