//! The `goppa` command, installed as users install it.

use std::{fs, path::Path, process::Command};

use anyhow::{Result, ensure};

use crate::shell::{self, Run};
use crate::{command::Words, git::Snapshot};

pub fn check(full: bool) -> Result<()> {
    install_and_exchange(
        shell::cargo("")
            .args(["install", "--path"])
            .arg(shell::root().join("crates/goppa-cli")),
    )?;
    println!("from the checkout: installed, and exchanged a key");
    if !full {
        return Ok(());
    }

    let repository = Snapshot::take()?;
    let target = tempfile::tempdir()?;
    let mut cargo = shell::cargo("");
    cargo.args(["install", "--git", &repository.url(), "goppa-cli"]);
    // In our own `target`, Cargo would take the checkout's build for the clone's and compile nothing.
    cargo.env("CARGO_TARGET_DIR", target.path());
    cargo.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
    install_and_exchange(&mut cargo)?;
    println!("from a git URL: installed, and exchanged a key");
    Ok(())
}

fn install_and_exchange(cargo_install: &mut Command) -> Result<()> {
    let outside = tempfile::tempdir()?;
    cargo_install
        .words("--quiet --locked --root .")
        .current_dir(&outside)
        .run()?;
    let has_plugin = outside.path().join("bin/age-plugin-goppa").exists();
    ensure!(has_plugin, "age-plugin-goppa was not installed");
    exchange(outside.path())
}

fn exchange(folder: &Path) -> Result<()> {
    for line in [
        "keygen --set mceliece460896f --public bob.pub --secret bob.key",
        "encap --public bob.pub --ciphertext hello.ct --shared alice.ss",
        "decap --secret bob.key --ciphertext hello.ct --shared bob.ss",
    ] {
        Command::new(folder.join("bin/goppa"))
            .words(line)
            .current_dir(folder)
            .run()?;
    }
    let sent = fs::read(folder.join("alice.ss"))?;
    let agree = sent.len() == 32 && sent == fs::read(folder.join("bob.ss"))?;
    ensure!(agree, "the installed command's two secrets differ");
    Ok(())
}
