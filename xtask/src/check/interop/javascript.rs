//! The npm package: its lints, and its packed tarball in Node and in Chromium. Packing runs `tsc`.

use anyhow::Result;

use crate::javascript::{Node, Project, TARGET};
use crate::shell::{self, Run};
use crate::{command::Words, cross::Toolchain, git::Snapshot};

pub fn check(full: bool) -> Result<()> {
    let project = Project::new(Node::oldest()?)?;
    lint(&project)?;
    println!("The packed tarball in Node");
    project.install_ours("goppa", None)?;
    test(&project)?;
    if !full {
        return Ok(());
    }

    shell::require("chromium", &["chromium"])?;
    project.install(&["playwright-core@1.66.1"])?;
    project.command("node")?.arg("browser.js").run()?;

    println!("From a git URL, in a current Node");
    let (repository, project) = (Snapshot::take()?, Project::new(Node::current()?)?);
    let mut npm = project.command("npm")?;
    npm.arg("install").env_remove("CARGO_TARGET_DIR");
    npm.arg(format!("git+{}", repository.url()));
    npm.read()?;
    test(&project)
}

fn test(project: &Project) -> Result<()> {
    let mut node = project.command("node")?;
    node.words("--test --test-reporter=spec node.test.js").run()
}

fn lint(project: &Project) -> Result<()> {
    println!("Biome, and clippy on the vector back end");
    project.install(&["@biomejs/biome@2.6.12"])?;
    project
        .command("node")?
        .arg(project.path().join("node_modules/.bin/biome"))
        .words("ci --error-on-warnings --colors=off")
        .current_dir(shell::root())
        .run()?;
    Toolchain::for_target(TARGET)?
        .cargo("")?
        .env("RUSTFLAGS", "-Ctarget-feature=+simd128")
        .words("clippy --quiet --locked --package=goppa-arch")
        .deny_warnings()
        .run()
}
