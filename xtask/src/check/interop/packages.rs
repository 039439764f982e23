//! The published crates, packed, and then built and tested outside the checkout.

use std::{fs, path::Path, process::Command};

use anyhow::{Result, ensure};

use super::command::exchange;
use crate::command::{Words, command};
use crate::shell::{self, Run};

const VERSION: &str = env!("CARGO_PKG_VERSION");
#[rustfmt::skip]
const PUBLISHED: [&str; 8] = [
    "goppa-arch", "goppa-base", "goppa-files", "goppa-lwe", "goppa-mceliece", "goppa", "goppa-age", "goppa-cli",
];

pub fn check() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let outside = outside.path();
    // The builds below verify them.
    shell::cargo("")
        .words("package --quiet --locked --allow-dirty --no-verify")
        .args(PUBLISHED.map(|name| format!("--package={name}")))
        .env("CARGO_TARGET_DIR", outside)
        .run()?;

    let mut patches = String::new();
    for name in PUBLISHED {
        let folder = format!("{name}-{VERSION}");
        let mut tar = command(&format!("tar -xf package/{folder}.crate"));
        tar.current_dir(outside).run()?;
        for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
            let packed = fs::read(outside.join(&folder).join(file)).ok();
            let is_same = packed == Some(fs::read(shell::root().join(file))?);
            ensure!(is_same, "{name} lacks {file}");
        }
        patches += &format!("{name}.path = '{folder}'\n");
    }
    // Each finds the others here, where a user's Cargo would ask the registry.
    let manifest = format!(
        "workspace = {{ resolver = '3', members = ['goppa-*'] }}\n\
         profile.dev.opt-level = 1\n\
         [patch.crates-io]\n{patches}"
    );
    fs::write(outside.join("Cargo.toml"), manifest)?;
    fs::copy(shell::root().join("Cargo.lock"), outside.join("Cargo.lock"))?;
    cargo(outside).words("test --quiet --workspace").run()?;
    let install = format!("install --quiet --debug --root=. --path=goppa-cli-{VERSION}");
    cargo(outside).words(&install).run()?;
    exchange(outside)?;
    println!("{} packed crates pass their tests", PUBLISHED.len());
    Ok(())
}

fn cargo(folder: &Path) -> Command {
    let mut cargo = shell::cargo("");
    cargo.current_dir(folder).env_remove("CARGO_TARGET_DIR");
    cargo
}
