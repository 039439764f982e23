//! The release command on saved keys of every form, round 2's among them, and on PEM as people save it.

use anyhow::Result;

use crate::shell::{self, Run};

pub fn check(_full: bool) -> Result<()> {
    shell::cargo("")
        .args(["test", "--quiet", "--release", "--locked"])
        .args(["--package=goppa-cli", "--test=key_forms"])
        .run()
}
