//! Writing a command's files, all of them or none.
//!
//! Each file is written under a temporary name beside its target and renamed once all are on disk.
//! If a later step fails, the earlier renames are undone.

mod interrupt;
mod stream;

use std::{
    fs::{self, File},
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use goppa::key_file::Format;
use tempfile::{Builder, NamedTempFile, TempPath};

use crate::{
    failure::{Failure, Result},
    stdio,
};

const EXISTS: &str = "already exists; use --force to replace it";

#[derive(Clone, Copy)]
pub enum Access {
    /// What the umask allows.
    Public,
    /// The owner alone.
    Secret,
}

/// A place that has been checked for writing. Nothing is created until it is written.
pub struct Output {
    name: String,
    target: Target,
    access: Access,
    force: bool,
}

enum Target {
    /// A regular file, with links resolved so that a link is followed and not replaced.
    File(PathBuf),
    /// Standard output, a pipe or a device, which is written as it is.
    Stream(File),
}

impl Output {
    pub fn new(path: &Path, format: Format, access: Access, force: bool) -> Result<Self> {
        let name = if stdio::is_standard(path) {
            "standard output".to_owned()
        } else {
            path.display().to_string()
        };
        let target = Target::new(path).map_err(|error| Failure::about(&name, error))?;
        match &target {
            Target::File(path) if !force && path.symlink_metadata().is_ok() => {
                Err(Failure::about(name, EXISTS))
            }
            Target::Stream(stream) if format != Format::Pem && stream.is_terminal() => {
                Err(Failure::Usage(format!(
                    "{name} is a terminal, which raw bytes would garble; name a file or use a pipe"
                )))
            }
            _ => Ok(Self {
                name,
                target,
                access,
                force,
            }),
        }
    }

    pub fn blame(&self, error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::AlreadyExists => Failure::about(&self.name, EXISTS),
            _ => Failure::about(&self.name, error),
        }
    }
}

impl Target {
    fn new(path: &Path) -> io::Result<Self> {
        if stdio::is_standard(path) {
            return stdio::unbuffered(io::stdout()).map(Self::Stream);
        }
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("names a folder; add a file name"));
        }
        match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => {
                File::options().write(true).open(path).map(Self::Stream)
            }
            _ => resolve(path).map(Self::File),
        }
    }
}

/// Refuses a file that is named twice, which would lose an input or one of two outputs.
pub fn check_distinct(files: &[(&str, &Path)]) -> Result<()> {
    let identity = |path: &Path| {
        let is_stream =
            stdio::is_standard(path) || fs::metadata(path).is_ok_and(|file| !file.is_file());
        if is_stream { None } else { resolve(path).ok() }
    };
    for (index, (first, path)) in files.iter().enumerate() {
        let Some(file) = identity(path) else { continue };
        if let Some((second, _)) = files[index + 1..]
            .iter()
            .find(|(_, other)| identity(other).as_ref() == Some(&file))
        {
            let path = path.display();
            return Err(Failure::Usage(format!(
                "{first} and {second} both name {path}; give each its own file"
            )));
        }
    }
    Ok(())
}

/// The one true name of a file that may not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| {
        let name = path.file_name().ok_or(error)?;
        let folder = fs::canonicalize(folder_of(path))
            .map_err(|error| io::Error::other(format!("cannot open its folder: {error}")))?;
        Ok(folder.join(name))
    })
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn write_all(outputs: &[(Output, &[u8])]) -> Result<()> {
    let mut staged = Vec::new();
    for (output, bytes) in outputs {
        if let Target::File(path) = &output.target {
            staged.push((
                output,
                path,
                stage(path, bytes, output.access).map_err(|error| output.blame(error))?,
            ));
        }
    }
    // A stream cannot be taken back, but it is far likelier to fail than a rename.
    for (output, bytes) in outputs {
        if let Target::Stream(stream) = &output.target {
            Write::write_all(&mut &*stream, bytes).map_err(|error| output.blame(error))?;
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

fn stage(target: &Path, bytes: &[u8], access: Access) -> io::Result<TempPath> {
    let mut file = create_beside(target, access)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

fn create_beside(target: &Path, access: Access) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    restrict(&mut options, access);
    Builder::new()
        .prefix(".goppa-")
        .make_in(folder_of(target), |path| options.open(path))
}

#[cfg(unix)]
fn restrict(options: &mut fs::OpenOptions, access: Access) {
    let mode = match access {
        Access::Public => 0o666,
        Access::Secret => 0o600,
    };
    std::os::unix::fs::OpenOptionsExt::mode(options, mode);
}

/// Elsewhere a file inherits its folder's access list.
#[cfg(not(unix))]
fn restrict(_: &mut fs::OpenOptions, _: Access) {}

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
            let outputs = [&first, &second].map(|path| {
                (
                    Output::new(path, Format::Raw, Access::Secret, true)
                        .ok()
                        .unwrap(),
                    &b"new"[..],
                )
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
