//! Writing a command's files, all of them or none.
//!
//! Each file is written under a temporary name beside its target and renamed once all are on disk.
//! If a later step fails, the earlier renames are undone.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use tempfile::{Builder, TempPath};

use super::{Access, Output, Target, create_beside, folder_of};
use crate::failure::Result;

/// A file's contents. Joining them would copy a secret, and `memcpy` leaves it in registers.
type Pieces<'a> = &'a [&'a [u8]];

pub fn write_all(outputs: &[(Output, Pieces)]) -> Result<()> {
    let mut staged = Vec::new();
    for (output, pieces) in outputs {
        if let Target::File(path) = &output.target {
            staged.push((
                output,
                path,
                stage(path, pieces, output.access).map_err(|error| output.blame(error))?,
            ));
        }
    }
    // A stream cannot be taken back, but it is far likelier to fail than a rename.
    for (output, pieces) in outputs {
        if let Target::Stream(stream) = &output.target {
            write_pieces(stream, pieces).map_err(|error| output.blame(error))?;
        }
    }
    let mut installed = Vec::new();
    for (output, path, file) in staged {
        match Installed::new(file, path, output.force) {
            Ok(file) => installed.push(file),
            Err(error) => {
                installed.into_iter().for_each(Installed::undo);
                return Err(output.blame(error));
            }
        }
    }
    Ok(())
}

fn write_pieces(mut file: &File, pieces: Pieces) -> io::Result<()> {
    pieces.iter().try_for_each(|piece| file.write_all(piece))
}

fn stage(target: &Path, pieces: Pieces, access: Access) -> io::Result<TempPath> {
    let file = create_beside(target, access)?;
    write_pieces(file.as_file(), pieces)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

/// A file in its place, and the one that it replaced until this is dropped.
struct Installed<'a> {
    path: &'a Path,
    replaced: Option<TempPath>,
}

impl<'a> Installed<'a> {
    fn new(file: TempPath, path: &'a Path, force: bool) -> io::Result<Self> {
        if !(force && path.exists()) {
            if force {
                file.persist(path)
            } else {
                file.persist_noclobber(path)
            }?;
            return Ok(Self {
                path,
                replaced: None,
            });
        }
        // FAT and some network file systems have no hard links.
        let keep = |backup: &Path| {
            fs::hard_link(path, backup).or_else(|_| fs::copy(path, backup).map(drop))
        };
        let replaced = Builder::new()
            .prefix(".goppa-old-")
            .make_in(folder_of(path), keep)?
            .into_temp_path();
        file.persist(path)?;
        Ok(Self {
            path,
            replaced: Some(replaced),
        })
    }

    /// The error that made this necessary is the one to report, so its own are not.
    fn undo(self) {
        match self.replaced {
            Some(mut old) => {
                // If it cannot go back, it stays under its temporary name and is not lost.
                old.disable_cleanup(true);
                let _ = old.persist(self.path);
            }
            None => drop(fs::remove_file(self.path)),
        }
    }
}

#[cfg(test)]
mod tests {
    use goppa::key_file::Format;

    use super::*;

    /// The second target turns into a folder after it was checked, so only its rename fails.
    #[test]
    fn a_failed_second_file_undoes_the_first() {
        for old in [None, Some("old")] {
            let folder = tempfile::tempdir().unwrap();
            let (first, second) = (folder.path().join("first"), folder.path().join("second"));
            if let Some(old) = old {
                fs::write(&first, old).unwrap();
            }
            let contents: Pieces = &[b"new"];
            let outputs = [&first, &second].map(|path| {
                let output = Output::new(path, Format::Raw, Access::Secret, true);
                (output.ok().unwrap(), contents)
            });
            fs::create_dir(&second).unwrap();

            assert!(write_all(&outputs).is_err());
            assert_eq!(fs::read_to_string(&first).ok().as_deref(), old);
            assert_eq!(
                fs::read_dir(&folder).unwrap().count(),
                1 + old.iter().count()
            );
        }
    }
}
