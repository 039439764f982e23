//! Botan 3, built from the sources in the crate `botan-src`.

use std::path::PathBuf;

use anyhow::Result;

use super::exchange::Peer;
use crate::command::command;
use crate::peers::{self, BOTAN};
use crate::sets::{self, SIZES};
use crate::shell::{self, Run};

pub fn check() -> Result<()> {
    let peer = Peer {
        name: BOTAN.replace('-', " "),
        program: vec![build()?.into()],
        format: "botan",
        pem: Some("botan-pem"),
        form: "botan",
    };
    let mut sets = sets::names(&SIZES, &["", "f"]);
    sets.extend(sets::names(&SIZES[2..], &["pc", "pcf"]));
    sets.extend(sets::frodo_names(&["", "e"], &[640, 976, 1344]));
    peer.exchange_encrypted("FrodoKEM-976-AES")?;
    peer.exchange(&sets)
}

fn build() -> Result<PathBuf> {
    let prefix = peers::X86.botan()?;
    command("g++ -std=c++20 -O1 -Iinclude -o botan-peer")
        .arg(shell::root().join("xtask/src/check/interop/peers/botan.cpp"))
        .arg("lib/libbotan.a")
        .current_dir(&prefix)
        .run()?;
    Ok(prefix.join("botan-peer"))
}
