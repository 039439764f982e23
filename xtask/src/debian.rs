//! Debian's packages, of any suite and architecture, unpacked into the cache. The system stays as it was.

use std::{fs, path::PathBuf, process::Command};

use anyhow::{Context, Result};

use crate::command::{Words, command};
use crate::conda::{cache, lock_cache};
use crate::shell::Run;

/// The root of the files of `packages`.
pub fn unpacked(suite: &str, architecture: &str, packages: &[&str]) -> Result<PathBuf> {
    let _lock = lock_cache()?;
    let unpacked = cache()?.join(format!("{}-{architecture}", packages.join("+")));
    if !unpacked.exists() {
        let state = tempfile::tempdir_in(cache()?)?;
        let state = state.path();
        let mut targets = command("apt-get indextargets --format=$(REPO_URI)");
        let mirrors = targets.arg("Label: Debian").read()?;
        let mirror = mirrors
            .lines()
            .next()
            .context("apt knows no Debian mirror")?;
        fs::write(
            state.join("sources.list"),
            format!("deb {mirror} {suite} main\n"),
        )?;
        fs::create_dir_all(state.join("lists/partial"))?;
        let apt = || {
            let mut apt = command("apt-get -qq -oDir::Etc::SourceParts=-");
            for (option, path) in [
                ("Etc::SourceList", "sources.list"),
                ("State::Lists", "lists"),
                // No file: what the system has installed does not count.
                ("State::Status", "status"),
                ("Cache", ""),
            ] {
                apt.arg(format!("-oDir::{option}={}", state.join(path).display()));
            }
            apt.arg(format!("-oAPT::Architecture={architecture}"));
            apt.arg(format!("-oAPT::Architectures={architecture}"));
            apt.current_dir(state);
            apt
        };
        apt().arg("update").read()?;
        apt().arg("download").args(packages).read()?;
        for entry in fs::read_dir(state)? {
            let name = entry?.file_name();
            if name.to_string_lossy().ends_with(".deb") {
                eprintln!("unpacking {}", name.display());
                let mut dpkg = Command::new("dpkg-deb");
                dpkg.arg("-x")
                    .arg(name)
                    .words("root")
                    .current_dir(state)
                    .run()?;
            }
        }
        fs::rename(state.join("root"), &unpacked)?;
    }
    Ok(unpacked)
}
