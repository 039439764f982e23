//! Key generation and its parts, against the specification written plainly and against the library.

mod bench;
mod ordering;
mod plain;
mod polynomial;
mod whole;

use goppa_hardware::simulation::Simulation;

/// Ticks until `port` is high.
fn wait_for(core: &mut Simulation, port: &str) {
    let deadline = core.cycle + 1_000_000;
    while !core.is(port) {
        assert!(core.cycle < deadline, "{port} stays low");
        core.tick();
    }
}

fn reset_and_scrub(core: &mut Simulation) {
    core.reset();
    wait_for(core, "idle_o");
}
