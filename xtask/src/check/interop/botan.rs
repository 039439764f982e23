//! Botan 3, built from the sources in the crate `botan-src`, which `checks/Cargo.lock` pins.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use super::exchange::Peer;
use crate::command::{Words, command, package};
use crate::sets::{self, SIZES};
use crate::shell::{self, Run};

const RELEASE: &str = "Botan-3.13.0";
const MODULES: &str = "classic_mceliece,frodokem,frodokem_aes,pbes2,sha2_32,sha2_64,system_rng";
const COMPILER_FLAGS: [&str; 2] = ["-std=c++20", "-O1"];

pub fn check(full: bool) -> Result<()> {
    if !full {
        println!("Botan: not run; it is in the --full tier");
        return Ok(());
    }
    let peer = Peer {
        name: RELEASE.replace('-', " "),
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
    shell::require("g++", &["g++"])?;
    let parent = shell::target("").join("interop");
    let folder = parent.join(RELEASE);
    let stamp = folder.join("modules.txt");
    if fs::read_to_string(&stamp).ok().as_deref() != Some(MODULES) {
        build_library(&parent)?;
        fs::write(stamp, MODULES)?;
    }
    Command::new("g++")
        .args(COMPILER_FLAGS)
        .words("-I. -o peer botan_all.o")
        .arg(shell::root().join("xtask/src/check/interop/peers/botan.cpp"))
        .current_dir(&folder)
        .run()?;
    Ok(folder.join("peer"))
}

/// Only the modules that the peer needs, as one file: the whole library takes many minutes.
fn build_library(parent: &Path) -> Result<()> {
    shell::require("python3", &["python3"])?;
    shell::require("xz", &["xz-utils"])?;
    fs::create_dir_all(parent)?;
    let mut tar = command("tar -xf");
    tar.arg(archive()?).current_dir(parent).run()?;
    command("python3 configure.py --amalgamation --minimized-build")
        .arg(format!("--enable-modules={MODULES}"))
        .words("--build-targets=static --without-documentation")
        .current_dir(parent.join(RELEASE))
        .read()?;
    Command::new("g++")
        .args(COMPILER_FLAGS)
        .args(["-c", "botan_all.cpp"])
        .current_dir(parent.join(RELEASE))
        .run()
}

fn archive() -> Result<PathBuf> {
    let package = package("bench", "--locked", "botan-src")?;
    let manifest = package["manifest_path"].as_str().context("no manifest")?;
    Ok(Path::new(manifest).with_file_name(format!("vendor/{RELEASE}.tar.xz")))
}
