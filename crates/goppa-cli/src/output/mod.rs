//! The places that a command writes to, checked before it does any work.

mod interrupt;
mod stream;
mod whole;

use std::{
    fs::{self, File},
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use goppa::key_file::Format;
use tempfile::{Builder, NamedTempFile};

use crate::{
    failure::{Failure, Result},
    stdio,
};

pub use whole::write_all;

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
