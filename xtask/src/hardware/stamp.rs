//! Synthesis takes minutes a design and always gives the same result, so a long measurement that
//! was interrupted picks up where it stopped.

use std::{fs, path::Path};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::{PACKAGES, source, sources};

/// Does `work` in `folder`, unless it was finished there with this `recipe`, this RTL and these tools.
pub fn unless_current(
    folder: &Path,
    recipe: &str,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut inputs = Sha256::new_with_prefix(format!("{PACKAGES:?}{recipe}"));
    for file in [sources("rtl")?, vec![source("requirements.txt")]].concat() {
        inputs.update(fs::read(file)?);
    }
    let (stamp, inputs) = (folder.join("inputs.sha256"), hex::encode(inputs.finalize()));
    if fs::read_to_string(&stamp).is_ok_and(|done| done == inputs) {
        return Ok(());
    }
    fs::write(&stamp, "")?;
    work()?;
    Ok(fs::write(stamp, inputs)?)
}

#[test]
fn only_finished_work_with_the_same_recipe_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let runs = |recipe, succeeds: bool| {
        let mut has_run = false;
        let outcome = unless_current(folder.path(), recipe, || {
            has_run = true;
            anyhow::ensure!(succeeds);
            Ok(())
        });
        assert_eq!(outcome.is_ok(), succeeds);
        has_run
    };
    assert!(runs("a", true));
    assert!(!runs("a", true));
    assert!(runs("b", false));
    assert!(runs("a", true));
}
