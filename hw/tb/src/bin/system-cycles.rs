//! Counts the reference system's cycles for `cargo xtask measure kem-core`, and prints them as JSON.
//!
//!     system-cycles [LIBRARY]
//!
//! With the folder of a firmware library for rv32imac, the calls run in software.

use std::{env, path::PathBuf};

use goppa_hardware::system::{System, exchange};

fn main() {
    let library = env::args_os().nth(1).map(PathBuf::from);
    let system = &mut System::new(library.as_deref());
    let (mut cycles, desk) = exchange::both_ways(system);
    if library.is_none() {
        cycles.extend(exchange::with_loaded_key(system, &desk));
    }
    println!("{}", serde_json::to_string(&cycles).unwrap());
}
