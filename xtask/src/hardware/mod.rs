//! The open hardware flow: its tools, and the designs that they are given.

pub mod cells;
pub mod ecp5;
pub mod registers;
mod stamp;
pub mod synthesise;
pub mod xc7;
pub mod yosys;

use std::{
    env, fmt, fs,
    path::{Path, PathBuf},
    process::Command,
    str::FromStr,
};

use anyhow::{Context, Error, Result};

use crate::{conda, python::Environment, shell};

const PACKAGES: [(&str, &str); 2] = [("verilator", "5.052"), ("yosys", "0.69")];

/// Verilator and Yosys from conda-forge, and the packages of `hw/requirements.txt` from PyPI.
pub struct Tools {
    folders: [PathBuf; 2],
}

impl Tools {
    pub fn install() -> Result<Self> {
        shell::require("g++", &["g++"])?;
        shell::require("riscv64-unknown-elf-gcc", &["gcc-riscv64-unknown-elf"])?;
        let advice = "Verilator and Yosys come from conda-forge: install micromamba";
        let prefix = conda::prefix("hardware", &PACKAGES, advice)?;

        let python = conda::cache()?.join("hardware-python");
        let _lock = conda::lock_cache()?;
        Environment::pinned(python.clone(), &source("requirements.txt"))?;
        Ok(Self {
            folders: [python.join("bin"), prefix.join("bin")],
        })
    }

    /// Lets `command` find the tools.
    pub fn on_path(&self, mut command: Command) -> Command {
        let path = env::var_os("PATH").unwrap_or_default();
        let path = self.folders.iter().cloned().chain(env::split_paths(&path));
        command.env("PATH", env::join_paths(path).unwrap_or_default());
        command
    }

    /// One of the tools, started in `hw/`.
    pub fn command(&self, program: &str) -> Command {
        let mut command = self.on_path(Command::new(program));
        command.current_dir(source(""));
        command
    }

    /// Cargo's `test` or `run` on the test benches in `hw/tb`.
    pub fn benches(&self, subcommand: &str) -> Command {
        let mut cargo = self.on_path(shell::cargo(""));
        cargo.args([subcommand, "--locked", "--package=goppa-hardware"]);
        cargo
    }
}

/// A file under `hw/`.
pub fn source(path: &str) -> PathBuf {
    shell::root().join("hw").join(path)
}

/// The SystemVerilog files in a folder of `hw/` and below it, packages first.
pub fn sources(folder: &str) -> Result<Vec<PathBuf>> {
    fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() {
                collect(&path, files)?;
            } else if path.extension().is_some_and(|extension| extension == "sv") {
                files.push(path);
            }
        }
        Ok(())
    }
    let mut files = Vec::new();
    collect(&source(folder), &mut files)?;
    files.sort_by_key(|file| {
        let is_package = file.to_string_lossy().ends_with("_pkg.sv");
        (!is_package, file.components().count(), file.clone())
    });
    Ok(files)
}

/// A module and its parameters, written as `goppa_decoder,M=12,N=3488,T=64`.
#[derive(Clone)]
pub struct Design {
    pub module: String,
    pub parameters: Vec<(String, i64)>,
}

impl FromStr for Design {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut fields = text.split(',');
        let module = fields.next().unwrap_or_default().to_owned();
        let parameters = fields.map(|field| {
            let pair = field.split_once('=');
            pair.and_then(|(name, value)| Some((name.to_owned(), value.parse().ok()?)))
                .with_context(|| format!("`{field}` is not NAME=NUMBER"))
        });
        Ok(Self {
            module,
            parameters: parameters.collect::<Result<_>>()?,
        })
    }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.module)?;
        self.parameters
            .iter()
            .try_for_each(|(name, value)| write!(f, ",{name}={value}"))
    }
}

impl Design {
    /// The parameters as Verilator and slang take them.
    pub fn overrides(&self) -> Vec<String> {
        let flag = |(name, value): &(String, i64)| format!("-G{name}='d{value}");
        self.parameters.iter().map(flag).collect()
    }

    /// A folder for what `flow` makes of this design.
    pub fn folder(&self, flow: &str) -> Result<PathBuf> {
        let name = self.to_string().replace(',', "-").replace('=', "");
        let folder = shell::target("").join("hardware").join(flow).join(name);
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}
