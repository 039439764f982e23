//! The npm package in Node, beside its build without vectors and npm's others. The race is
//! `checks/js/race.js`.

use anyhow::Result;

use super::{Report, printed_by};
use crate::javascript::{Node, Project};

const PEERS: [&str; 2] = ["@oqs/liboqs-js@0.15.1", "mceliece-nist@4.0.1"];

pub fn measure() -> Result<Report> {
    let project = Project::new(Node::current()?)?;
    let without_vectors = r#"--cfg=getrandom_backend="custom""#;
    project.install_ours("goppa-portable", Some(without_vectors))?;
    project.install_ours("goppa", None)?;
    project.install(&PEERS)?;
    let figures = printed_by(project.command("node")?.arg("race.js"))?;
    let nature =
        "Times in Node. `gain` is over our portable back end, and `speedup` over the fastest peer.";
    Ok(Report(figures, nature.to_owned()))
}
