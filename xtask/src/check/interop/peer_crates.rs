//! The two crates that `bench/` races against, on raw keys.

use anyhow::Result;

use super::exchange::Peer;
use crate::command::Words;
use crate::sets::{self, SIZES};
use crate::shell::{self, Run};

pub fn check() -> Result<()> {
    shell::require("cc", &["gcc", "libc6-dev"])?;
    shell::cargo("bench")
        .release("build")
        .arg("--package=peer")
        .run()?;
    for name in ["pqcrypto-classicmceliece", "pq-mceliece"] {
        let program = shell::target("bench").join("release/peer");
        let peer = Peer {
            name: name.into(),
            program: vec![program.into(), name.into()],
            format: "raw",
            pem: None,
            form: "specification",
        };
        peer.exchange(&sets::names(&SIZES, &["", "f"]))?;
    }
    Ok(())
}
