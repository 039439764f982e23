//! Running other programs, and installing them when they are missing.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

/// The repository's top folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is inside the repository")
}

/// Cargo, in the workspace or package at `folder` under the repository's top.
pub fn cargo(folder: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // Each workspace keeps its own `target`, so that its programs lie where we look for them.
    cargo
        .current_dir(root().join(folder))
        .env("CARGO_TARGET_DIR", target(folder));
    cargo
}

/// Where `cargo(folder)` builds. The members of a workspace share one place.
pub fn target(folder: &str) -> PathBuf {
    let workspace = match folder.split('/').next() {
        Some("bench" | "checks") => "checks",
        _ => folder,
    };
    root().join(workspace).join("target")
}

/// The caller's `RUSTFLAGS`, and then `flags`.
pub fn rustflags_with(flags: &str) -> String {
    format!("{} {flags}", env::var("RUSTFLAGS").unwrap_or_default())
}

/// Puts `folder` at the start of the `PATH` that `command` will have.
pub fn search_first(command: &mut Command, folder: &Path) -> Result<()> {
    let own = command.get_envs().find(|(name, _)| *name == "PATH");
    let path = own.map_or(env::var_os("PATH"), |(_, path)| path.map(Into::into));
    let rest = Vec::from_iter(env::split_paths(&path.unwrap_or_default()));
    command.env(
        "PATH",
        env::join_paths([vec![folder.into()], rest].concat())?,
    );
    Ok(())
}

pub trait Run {
    /// Runs the command, and fails if it does.
    fn run(&mut self) -> Result<()>;

    /// Likewise, and returns its standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start {:?}", self.get_program()))?;
        ensure!(
            output.status.success(),
            "{self:?} failed ({})",
            output.status
        );
        Ok(String::from_utf8(output.stdout)?)
    }
}

/// Makes sure that `tool`, a program's name or a file's whole path, exists. Root gets Debian's `packages`
/// installed; anyone else is told the command.
pub fn require(tool: &str, packages: &[&str]) -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    let present = || env::split_paths(&path).any(|folder| folder.join(tool).exists());
    if present() {
        return Ok(());
    }
    let advice = format!(
        "{tool} is missing: run `sudo apt-get install {}`",
        packages.join(" ")
    );
    ensure!(Command::new("id").arg("-u").read()?.trim() == "0", advice);
    let apt = || {
        let mut apt = Command::new("apt-get");
        apt.args(["-qq", "-y"])
            .env("DEBIAN_FRONTEND", "noninteractive");
        apt
    };
    apt().arg("update").read().context(advice.clone())?;
    apt()
        .args(["install", "--no-install-recommends"])
        .args(packages)
        .read()
        .context(advice.clone())?;
    ensure!(present(), advice);
    Ok(())
}
