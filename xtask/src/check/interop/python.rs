//! The Python package: its lints, then its wheel as a user builds and installs it, then its tests.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::wiping::{AGE_OPERATIONS, AGE_SETS, BOTH_SCHEMES, OPERATIONS, scan};
use crate::python::{Environment, FOLDER, source};
use crate::shell::{self, Run};
use crate::{command::Words, git::Snapshot};

pub fn check(full: bool) -> Result<()> {
    let tools = Environment::tools()?;
    lint(&tools)?;

    println!("A wheel from a git URL, alone in an environment outside the checkout");
    let repository = Snapshot::take()?;
    let (outside, wheels) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let user = Environment::create(outside.path().into())?;
    let url = format!("git+{}#subdirectory={FOLDER}", repository.url());
    let wheel = build_and_install(&user, url.as_ref(), wheels.path())?;
    let is_abi3 = wheel.to_string_lossy().contains("-cp311-abi3-");
    ensure!(is_abi3, "{} is not an abi3 wheel", wheel.display());
    user.command("python")
        .arg(source("examples/exchange.py"))
        .run()?;

    let own = ["batch", "prepared", "files", "short-seed", "compare"];
    let mut python = user.command("python");
    python.arg(source("tests/wiping.py"));
    scan(&python, &BOTH_SCHEMES, &[&OPERATIONS[..], &own].concat())?;
    scan(&python, &AGE_SETS, &AGE_OPERATIONS)?;

    println!("That wheel's tests, and its stubs against it");
    tools.install_wheel(wheels.path())?;
    pytest(&tools)?;
    tools
        .command("stubtest")
        .words("goppa --ignore-unused-allowlist --allowlist")
        .arg(source("stubtest-allowlist.txt"))
        .run()?;
    if full {
        from_source_distribution(&tools)?;
        without_the_gil()?;
    }
    Ok(())
}

fn from_source_distribution(tools: &Environment) -> Result<()> {
    println!("The source distribution, alone in an environment, and its tests");
    let (outside, packed) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let mut maturin = tools.command("maturin");
    maturin.current_dir(source("")).words("sdist --out");
    maturin.arg(packed.path()).run()?;
    let archive = packed.path().read_dir()?.next().context("no archive")??;
    let user = Environment::create(outside.path().into())?;
    let mut pip = user.pip_install();
    pip.arg(archive.path())
        .env_remove("CARGO_TARGET_DIR")
        .run()?;
    pytest_as_user(&user)
}

/// This takes a second build, since the stable ABI leaves out free-threaded Python.
fn without_the_gil() -> Result<()> {
    println!("A wheel for a free-threaded Python, and its tests");
    let (outside, wheels) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let user = Environment::free_threaded(outside.path().into())?;
    build_and_install(&user, source("").as_ref(), wheels.path())?;
    user.command("python")
        .args(["-c", "import goppa, sys; assert not sys._is_gil_enabled()"])
        .run()?;
    pytest_as_user(&user)
}

fn pytest_as_user(user: &Environment) -> Result<()> {
    user.pip_install()
        .args(["pytest", "--constraint"])
        .arg(source("requirements-dev.txt"))
        .run()?;
    pytest(user)
}

/// Returns the wheel, which is left in `wheels`.
fn build_and_install(user: &Environment, package: &OsStr, wheels: &Path) -> Result<PathBuf> {
    let mut pip = user.pip("wheel");
    pip.arg(package).arg("--wheel-dir").arg(wheels).run()?;
    user.install_wheel(wheels)
}

fn pytest(environment: &Environment) -> Result<()> {
    let mut pytest = environment.command("pytest");
    pytest.arg("--quiet").arg(source("tests")).run()
}

/// Ruff reads all the repository's Python, and mypy the package's.
fn lint(tools: &Environment) -> Result<()> {
    println!("ruff and mypy");
    for arguments in [&["check"][..], &["format", "--check"]] {
        let mut ruff = tools.command("ruff");
        ruff.current_dir(shell::root()).args(arguments).run()?;
    }
    tools.command("mypy").current_dir(source("")).run()
}
