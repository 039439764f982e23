//! A Rust toolchain for another target: the host's if it has the target, and else conda-forge's.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;

use crate::{
    conda,
    shell::{self, Run},
};

/// The oldest that Goppa supports.
pub const VERSION: &str = "1.94.0";

/// The targets whose standard library conda-forge has. For others Cargo builds it from source.
const PACKAGED: [&str; 5] = [
    "aarch64-apple-darwin",
    "aarch64-apple-ios",
    "aarch64-unknown-linux-gnu",
    "wasm32-unknown-unknown",
    "x86_64-apple-darwin",
];

pub struct Toolchain {
    target: &'static str,
    /// Where conda-forge's toolchain is, if the host's lacks the target.
    prefix: Option<PathBuf>,
    /// Where the target's standard library is, if we have built it.
    sysroot: Option<PathBuf>,
}

impl Toolchain {
    pub fn for_target(target: &'static str) -> Result<Self> {
        let libraries = Command::new("rustc")
            .args(["--print=target-libdir", "--target", target])
            .read()?;
        let prefix = if Path::new(libraries.trim()).exists() {
            None
        } else {
            Some(conda_prefix(target)?)
        };
        Ok(Self {
            target,
            prefix,
            sysroot: None,
        })
    }

    /// For a bare target as its users have it, with `core` and `alloc` optimised whatever the
    /// profile. Building those once also spares each profile half a minute.
    pub fn with_prebuilt_core(target: &'static str) -> Result<Self> {
        let mut toolchain = Self::for_target(target)?;
        if toolchain.prefix.is_some() {
            toolchain.sysroot = Some(toolchain.build_sysroot()?);
        }
        Ok(toolchain)
    }

    fn build_sysroot(&self) -> Result<PathBuf> {
        let sysroot = conda::cache()?.join(format!("sysroot-{VERSION}"));
        let folder = sysroot.join("lib/rustlib").join(self.target);
        let _lock = conda::lock_cache()?;
        if folder.join("lib").exists() {
            return Ok(sysroot);
        }
        fs::create_dir_all(&folder)?;
        let empty = tempfile::tempdir_in(&folder)?;
        let manifest =
            "package = { name = 'empty', edition = '2024' }\nlib.path = 'lib.rs'\n[workspace]";
        fs::write(empty.path().join("Cargo.toml"), manifest)?;
        fs::write(empty.path().join("lib.rs"), "#![no_std]")?;
        self.cargo(".")?
            .current_dir(&empty)
            .args(["build", "--quiet", "--release", "--target-dir=."])
            .env("CARGO_UNSTABLE_BUILD_STD", "core,alloc")
            .env("CARGO_ENCODED_RUSTFLAGS", "-Cembed-bitcode=yes")
            .run()?;
        let built = empty.path().join(self.target).join("release/deps");
        fs::rename(built, folder.join("lib"))?;
        Ok(sysroot)
    }

    /// Cargo, building the workspace at `folder` for the target, into `target/TARGET` there.
    pub fn cargo(&self, folder: &str) -> Result<Command> {
        let mut cargo = match &self.prefix {
            None => shell::cargo(folder),
            Some(prefix) => Command::new(prefix.join("bin/cargo")),
        };
        cargo.current_dir(shell::root().join(folder));
        self.enter(&mut cargo, folder)?;
        Ok(cargo)
    }

    /// Makes any Cargo that `command` starts build as `cargo(folder)` does.
    pub fn enter(&self, command: &mut Command, folder: &str) -> Result<()> {
        command
            .env("CARGO_BUILD_TARGET", self.target)
            .env("CARGO_TARGET_DIR", shell::target(folder));
        let Some(prefix) = &self.prefix else {
            return Ok(());
        };
        shell::search_first(command, &prefix.join("bin"))?;
        command
            .env("RUSTC", prefix.join("bin/rustc"))
            .env_remove("CARGO")
            // Cargo would otherwise look for `cargo clippy` among rustup's first.
            .env_remove("RUSTUP_TOOLCHAIN");
        if let Some(flag) = self.rustflag() {
            command.env("CARGO_ENCODED_RUSTFLAGS", flag);
        } else if !PACKAGED.contains(&self.target) {
            let bare = self.target.contains("-none");
            command.env("RUSTC_BOOTSTRAP", "1").env(
                "CARGO_UNSTABLE_BUILD_STD",
                if bare { "core" } else { "std" },
            );
        }
        Ok(())
    }

    /// What rustc needs to find the target's standard library, if anything.
    pub fn rustflag(&self) -> Option<String> {
        Some(format!("--sysroot={}", self.sysroot.as_ref()?.display()))
    }

    /// Compiles into `folder` the two objects of MinGW programs that rustup has and Cargo does not build.
    pub fn build_startup_objects(&self, folder: &Path) -> Result<()> {
        let Some(prefix) = &self.prefix else {
            return Ok(());
        };
        for name in ["rsbegin", "rsend"] {
            let source = format!("lib/rustlib/src/rust/library/rtstartup/{name}.rs");
            Command::new(prefix.join("bin/rustc"))
                .args(["--emit=obj", "--cap-lints=allow", "--target", self.target])
                .arg(prefix.join(source))
                .env("RUSTC_BOOTSTRAP", "1")
                .current_dir(folder)
                .run()?;
        }
        Ok(())
    }

    /// Where a release build in `folder` leaves `program`.
    pub fn program(&self, folder: &str, program: &str) -> PathBuf {
        let build = shell::target(folder).join(self.target);
        build.join("release").join(program)
    }

    /// Such as `rustc 1.94.0`.
    pub fn version(&self) -> Result<String> {
        let bin = self.prefix.as_ref().map(|prefix| prefix.join("bin"));
        let rustc = bin.unwrap_or_default().join("rustc");
        let line = Command::new(rustc).arg("--version").read()?;
        Ok(line.split(" (").next().unwrap_or(&line).trim().to_owned())
    }
}

fn conda_prefix(target: &str) -> Result<PathBuf> {
    let mut names = vec!["rust".to_owned(), "rust-src".to_owned()];
    if PACKAGED.contains(&target) {
        names.push(format!("rust-std-{target}"));
    }
    let packages: Vec<_> = names.iter().map(|name| (name.as_str(), VERSION)).collect();
    let advice = format!("Rust lacks a target: run `rustup target add {target}`");
    conda::prefix(&format!("rust-{VERSION}"), &packages, &advice)
}
