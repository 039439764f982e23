//! Naming a command's finished files, all of them or none.
//!
//! No system names two files in one step. So commands take turns at a folder, and one that fails
//! or is overtaken undoes its steps.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use goppa_files::{Draft, beside, folder_of};
use tempfile::TempPath;

use super::{Output, signals};
use crate::failure::{Failure, Result};

/// Another command holds a folder for a few renames. Whatever holds it longer, such as a `flock`
/// around this command, might never let go.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

pub fn install(drafts: Vec<(&Output, Draft)>) -> Result<()> {
    let Some((first, _)) = drafts.first() else {
        return Ok(());
    };
    // All commands lock in the same order, so that no two wait for each other.
    let folders = BTreeSet::from_iter(drafts.iter().map(|(_, draft)| folder_of(&draft.target)));
    let folders = Vec::from_iter(folders.into_iter().flat_map(File::open));
    let is_group = drafts.len() > 1;
    if is_group {
        folders.iter().for_each(lock);
    }
    signals::ignore_from_now().map_err(|error| first.blame(error))?;

    let mut steps = Vec::new();
    if let Err(failure) = name_all(drafts, is_group, &mut steps) {
        steps.into_iter().rev().for_each(Step::undo);
        return Err(failure);
    }
    drop(steps);
    for folder in folders {
        // The names should outlast a power cut too, where a folder can be synchronised.
        let _ = folder.unlock();
        let _ = folder.sync_all();
    }
    Ok(())
}

fn lock(folder: &File) {
    let start = Instant::now();
    while matches!(folder.try_lock(), Err(TryLockError::WouldBlock))
        && start.elapsed() < LOCK_PATIENCE
    {
        thread::sleep(Duration::from_millis(2));
    }
}

fn name_all<'a>(
    drafts: Vec<(&'a Output, Draft)>,
    is_group: bool,
    steps: &mut Vec<Step<'a>>,
) -> Result<()> {
    for (output, mut draft) in drafts {
        let blame = |error| output.blame(error);
        let may_need_old = is_group && output.force && draft.target.exists();
        let replaced = may_need_old.then(|| keep(&draft.target));
        let replaced = replaced.transpose().map_err(blame)?;
        draft.name(output.force).map_err(blame)?;
        steps.push(Step {
            output,
            draft,
            replaced,
        });
    }
    // A folder may have no locks, and two names may be one where letter case is ignored.
    let is_overtaken = |step: &&Step| is_group && !step.draft.is_in_place();
    match steps.iter().find(is_overtaken) {
        Some(step) => Err(Failure::about(
            &step.output.name,
            "another file took this name meanwhile, so nothing was written",
        )),
        None => Ok(()),
    }
}

/// Gives a file that is about to be replaced a second name.
fn keep(old: &Path) -> io::Result<TempPath> {
    let link_or_copy = |name: &Path| match fs::hard_link(old, name) {
        // FAT and some network file systems have no hard links.
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => fs::copy(old, name).map(drop),
        linked => linked,
    };
    Ok(beside(old, link_or_copy)?.into_temp_path())
}

/// A file in its place, and the one that it replaced until this is dropped.
struct Step<'a> {
    output: &'a Output,
    draft: Draft,
    replaced: Option<TempPath>,
}

impl Step<'_> {
    /// The error that made this necessary is the one to report, so its own are not.
    fn undo(self) {
        if !self.draft.is_in_place() {
            return;
        }
        // Windows does not replace a file that is open.
        drop(self.draft.file);
        match self.replaced {
            Some(mut old) => {
                // If it cannot go back, it stays under its temporary name and is not lost.
                old.disable_cleanup(true);
                let _ = old.persist(&self.draft.target);
            }
            None => drop(fs::remove_file(&self.draft.target)),
        }
    }
}

#[cfg(test)]
mod tests {
    use goppa::key_file::Format;

    use super::{
        super::{Access, Pieces, write_all},
        *,
    };

    const NEW: Pieces = &[b"new"];

    fn outputs(paths: [&Path; 2]) -> [(Output, Pieces<'static>); 2] {
        paths.map(|path| {
            let output = Output::new(path, Format::Raw, Access::Secret, true);
            (output.ok().unwrap(), NEW)
        })
    }

    /// The second target turns into a folder after it was checked, so only its naming fails.
    #[test]
    fn a_failed_second_file_undoes_the_first() {
        for old in [None, Some("old")] {
            let folder = tempfile::tempdir().unwrap();
            let (first, second) = (folder.path().join("first"), folder.path().join("second"));
            if let Some(old) = old {
                fs::write(&first, old).unwrap();
            }
            let outputs = outputs([&first, &second]);
            fs::create_dir(&second).unwrap();

            assert!(write_all(&outputs).is_err());
            assert_eq!(fs::read_to_string(&first).ok().as_deref(), old);
            assert_eq!(
                fs::read_dir(&folder).unwrap().count(),
                1 + old.iter().count()
            );
        }
    }

    /// This is what `Key` and `key` come to where letter case is ignored.
    #[test]
    fn a_file_that_loses_its_name_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("key");
        let failure = write_all(&outputs([&path, &path])).err().unwrap();
        // Windows refuses to replace the first, which is still open.
        assert!(cfg!(windows) || failure.into_message().contains("took this name"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
