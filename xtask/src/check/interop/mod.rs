//! Goppa among other libraries and languages: one module a part.

mod age;
mod botan;
mod bouncy_castle;
mod c;
mod command;
mod exchange;
mod javascript;
mod key_traces;
mod openssl;
mod packages;
mod peer_crates;
mod python;
mod rust;
mod systems;
mod windows;
mod wiping;

use anyhow::Result;

use super::{Part, run_parts};
use crate::command::Words;
use crate::shell::{self, Run};

#[rustfmt::skip]
const PARTS: &[Part] = &[
    ("c", c::check),
    ("python", python::check),
    ("javascript", javascript::check),
    ("rust", rust::check),
    ("key-traces", key_traces::check),
    ("wiping", wiping::check),
    ("bouncy-castle", bouncy_castle::check),
    ("age", age::check),
    ("command", command::check),
];

/// The parts that only the slow tier has.
const SLOW_PARTS: &[Part] = &[
    ("key-forms", key_forms),
    ("peer-crates", |_| peer_crates::check()),
    ("botan", |_| botan::check()),
    ("openssl", |_| openssl::check()),
    ("packages", |_| packages::check()),
    ("windows", |_| windows::check()),
    ("systems", |_| systems::check()),
];

pub fn check(full: bool, only: &[String]) -> Result<()> {
    let slow = if full || !only.is_empty() {
        SLOW_PARTS
    } else {
        &[]
    };
    run_parts(&[PARTS, slow].concat(), full, only)
}

/// The release command on saved keys of every form, round 2's among them, and on PEM as people save it.
fn key_forms(_full: bool) -> Result<()> {
    let test = "--package=goppa-cli --test=key_forms";
    shell::cargo("").release("test").words(test).run()
}
