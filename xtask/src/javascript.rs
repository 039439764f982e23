//! Node from conda-forge, and the npm package as its users build and install it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;
use tempfile::TempDir;

use crate::shell::{self, Run};
use crate::{command::Words, conda, cross::Toolchain};

pub const TARGET: &str = "wasm32-unknown-unknown";

pub struct Node(PathBuf);

impl Node {
    /// The oldest that the package supports.
    pub fn oldest() -> Result<Self> {
        Self::of("20.20.2")
    }

    pub fn current() -> Result<Self> {
        Self::of("24.16.0")
    }

    fn of(version: &str) -> Result<Self> {
        let advice = "Node comes from conda-forge: install micromamba";
        conda::prefix(&format!("node-{version}"), &[("nodejs", version)], advice).map(Self)
    }

    /// `node`, `npm` or `npx`, which finds a Cargo that builds for WebAssembly.
    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = Command::new(self.0.join("bin").join(program));
        shell::search_first(&mut command, &self.0.join("bin"))?;
        Toolchain::for_target(TARGET)?.enter(&mut command, "")?;
        for quiet in ["audit", "fund", "update_notifier"] {
            command.env(format!("npm_config_{quiet}"), "false");
        }
        command.env("npm_config_loglevel", "error");
        Ok(command)
    }
}

/// A user's project outside the checkout, with the programs of `checks/js`.
pub struct Project {
    node: Node,
    folder: TempDir,
}

impl Project {
    pub fn new(node: Node) -> Result<Self> {
        let folder = TempDir::new()?;
        for file in shell::root().join("checks/js").read_dir()? {
            let file = file?;
            fs::copy(file.path(), folder.path().join(file.file_name()))?;
        }
        Ok(Self { node, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = self.node.command(program)?;
        command.current_dir(&self.folder);
        command.env("GOPPA_ROOT", shell::root());
        Ok(command)
    }

    pub fn install(&self, packages: &[&str]) -> Result<()> {
        let mut npm = self.command("npm")?;
        npm.arg("install").args(packages).read().map(drop)
    }

    /// Builds and packs the working tree's package, and installs the tarball as `name`. Any `flags`
    /// replace the package's own for rustc.
    pub fn install_ours(&self, name: &str, flags: Option<&str>) -> Result<()> {
        let npm = |line| -> Result<Command> {
            let mut npm = self.node.command("npm")?;
            npm.current_dir(shell::root()).words(line);
            npm.envs(flags.map(|flags| ("RUSTFLAGS", flags)));
            Ok(npm)
        };
        npm("install --ignore-scripts")?.read()?;
        let packed = npm("pack --pack-destination")?.arg(self.path()).read()?;
        let packed = packed.trim().lines().last().unwrap_or_default();
        let tarball = format!("{name}.tgz");
        fs::rename(self.path().join(packed), self.path().join(&tarball))?;
        self.install(&[&format!("{name}@file:{tarball}")])
    }
}
