//! Unbounded proofs, by SymbiYosys, of the rules in `hw/formal/goppa_ports_rules.sv`.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::command::Words;
use crate::hardware::{Design, Tools, source};

const FILES: [&str; 9] = [
    "rtl/goppa_pkg.sv",
    "rtl/goppa_map_pkg.sv",
    "rtl/kem/goppa_kem_pkg.sv",
    "rtl/kem/goppa_kem_control.sv",
    "rtl/kem/goppa_kem_input.sv",
    "rtl/kem/goppa_kem_output.sv",
    "rtl/kem/goppa_kem_registers.sv",
    "rtl/kem/goppa_kem_ports.sv",
    "formal/goppa_ports_rules.sv",
];

/// What a fault is, and the text that it replaces and with what.
type Fault = (&'static str, &'static str, &'static str);

const FAULTS: [Fault; 8] = [
    (
        "a wipe resets no unit",
        "{wipe_o, resets_o, busy_q} <=",
        "{wipe_o, busy_q} <=",
    ),
    (
        "the input keeps a key",
        "!valid_o) word_o <= '0;",
        "!valid_o) word_o <= word_o;",
    ),
    (
        "a wipe withdraws a beat",
        "is_free && (wipe_i || cut_o ||",
        "wipe_i || is_free && (cut_o ||",
    ),
    (
        "a cut packet gets no TLAST",
        "(wipe_i || cut_o) && stays_open}}",
        "1'b0}}",
    ),
    (
        "a wipe waits for the sink",
        "cut_o || !tkeep_o[0]",
        "!tkeep_o[0]",
    ),
    (
        "a wipe strands the source",
        "if (!rst_ni) open_q",
        "if (!rst_ni || wipe_i) open_q",
    ),
    (
        "a wipe lifts the lock",
        "if (!rst_ni) locked_q",
        "if (!rst_ni || wipe_o) locked_q",
    ),
    (
        "a write's answer is dropped",
        "axil_awready_o || axil_bvalid_o && !axil_bready_i",
        "axil_awready_o",
    ),
];

/// Whether the rules hold. Anything but a proof or a counterexample is an error.
fn holds(tools: &Tools, export: u8, fault: Option<Fault>) -> Result<bool> {
    let design: Design = format!("goppa_ports_rules,Export={export}").parse()?;
    let folder = design.folder("formal")?;
    let texts = FILES.map(|file| fs::read_to_string(source(file)));
    let mut text = texts.into_iter().collect::<Result<String, _>>()?;
    if let Some((name, right, wrong)) = fault {
        ensure!(text.matches(right).count() == 1, "cannot plant: {name}");
        text = text.replace(right, wrong);
    }
    fs::write(folder.join("all.sv"), text)?;
    let job = format!(
        "[options]\nmode prove\naigsmt none\ntimeout 300\n[engines]\nabc pdr\n[files]\nall.sv\n[script]\n\
        read_slang --top goppa_ports_rules -GExport={export} all.sv\nprep -top goppa_ports_rules\n"
    );
    fs::write(folder.join("rules.sby"), job)?;
    let mut sby = tools.command("yowasp-sby");
    sby.current_dir(&folder)
        .words("--yosys=yosys --abc=yosys-abc -f rules.sby");
    let output = sby.output().context("cannot start SymbiYosys")?;
    let (log, status) = (String::from_utf8(output.stdout)?, output.status.code());
    ensure!(matches!(status, Some(0 | 2)), "SymbiYosys failed:\n{log}");
    Ok(log.contains("DONE (PASS"))
}

pub fn check(tools: &Tools) -> Result<()> {
    for fault in FAULTS {
        ensure!(!holds(tools, 1, Some(fault))?, "missed: {}", fault.0);
    }
    for export in [0, 1] {
        let is_proved = holds(tools, export, None)?;
        ensure!(is_proved, "the ports break a rule with Export={export}");
    }
    println!("Proved: the ports keep the rules of AXI, of a wipe and of the lock");
    Ok(())
}
