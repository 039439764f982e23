//! The `goppa` command, installed as users install it.

use std::{fs, path::Path, process::Command};

use anyhow::{Result, ensure};

use crate::shell::{self, Run};
use crate::{command::Words, git::Snapshot, vectors::samples};

pub fn check(full: bool) -> Result<()> {
    install_and_exchange(
        shell::cargo("")
            .args(["install", "--path"])
            .arg(shell::root().join("crates/goppa-cli")),
        full,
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
    install_and_exchange(&mut cargo, full)?;
    println!("from a git URL: installed, and exchanged a key");
    Ok(())
}

fn install_and_exchange(cargo_install: &mut Command, full: bool) -> Result<()> {
    let outside = tempfile::tempdir()?;
    cargo_install
        .words("--quiet --locked --root .")
        .current_dir(&outside)
        .run()?;
    let has_plugin = outside.path().join("bin/age-plugin-goppa").exists();
    ensure!(has_plugin, "age-plugin-goppa was not installed");
    exchange(outside.path())?;
    if full { help(outside.path()) } else { Ok(()) }
}

/// `man` shows a page without a warning, and Bash completes a command.
fn help(folder: &Path) -> Result<()> {
    shell::require("man", &["man-db"])?;
    let script = r#"bin/goppa manual -o man/man1
        man --warnings -M man goppa-encrypt 2>warnings | grep -q -e --recipients-file
        test ! -s warnings
        . <(bin/goppa completions bash)
        COMP_WORDS=(goppa decr) COMP_CWORD=1; _goppa goppa decr goppa
        test "${COMPREPLY[*]}" = decrypt"#;
    let mut bash = Command::new("bash");
    bash.args(["-ec", script]).current_dir(folder).run()
}

/// A key exchange, and known answers, by `bin/goppa` in `folder`.
pub fn exchange(folder: &Path) -> Result<()> {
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
    for sample in samples() {
        let mut decap = Command::new(folder.join("bin/goppa"));
        decap.words("decap --secret secret.der --ciphertext ciphertext.bin --shared -");
        let shared = decap.current_dir(&sample).output()?.stdout;
        ensure!(
            shared == fs::read(sample.join("shared.bin"))?,
            "a wrong answer"
        );
    }
    Ok(())
}
