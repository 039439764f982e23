//! A file that is being written, and does not have its name yet.
//!
//! On Linux it has no name at all, so nothing stays however the process ends. Other systems, and
//! file systems such as FAT and NFS, need a temporary name beside the target. Windows removes
//! that name when the process ends.

use std::{
    fs::{File, OpenOptions},
    io,
    path::{Path, PathBuf},
};

use tempfile::{Builder, NamedTempFile, TempPath};

use crate::place::folder_of;

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// What the umask allows.
    Public,
    /// The owner alone.
    Secret,
}

/// A file that leaves nothing behind if it is dropped before it is [named](Self::name).
pub struct Draft {
    /// Where to write.
    pub file: File,
    /// The name that it is to get.
    pub target: PathBuf,
    temporary_name: Option<TempPath>,
}

impl Draft {
    /// If a temporary name is needed, `watch` gets the step that makes it, and must run that step.
    /// A program can thus see to it that a signal removes the name.
    pub fn new(
        target: &Path,
        access: Access,
        watch: impl FnOnce(&dyn Fn() -> io::Result<NamedTempFile>) -> io::Result<NamedTempFile>,
    ) -> io::Result<Self> {
        let (file, temporary_name) = match nameless::create(folder_of(target), options(access)) {
            Some(file) => (file, None),
            None => {
                #[cfg(not(windows))]
                let create = |path: &Path| options(access).create_new(true).open(path);
                #[cfg(windows)]
                let create = |path: &Path| crate::windows::create(path, access);
                let (file, name) = watch(&|| beside(target, create))?.into_parts();
                (file, Some(name))
            }
        };
        Ok(Self {
            file,
            target: target.to_owned(),
            temporary_name,
        })
    }

    /// Gives the file its name, in one step.
    pub fn name(&mut self, force: bool) -> io::Result<()> {
        #[cfg(windows)]
        crate::windows::keep(&self.file)?;
        let temporary = match self.temporary_name.take() {
            Some(name) => name,
            None => match nameless::link(&self.file, &self.target) {
                // Only a rename can replace a file, and that takes a name to start from.
                Err(error) if force && error.kind() == io::ErrorKind::AlreadyExists => {
                    beside(&self.target, |path| nameless::link(&self.file, path))?.into_temp_path()
                }
                linked => return linked,
            },
        };
        if force {
            Ok(temporary.persist(&self.target)?)
        } else {
            Ok(temporary.persist_noclobber(&self.target)?)
        }
    }

    /// Whether the target's name leads to this file.
    pub fn is_in_place(&self) -> bool {
        let named = File::open(&self.target).and_then(|named| number_of(&named));
        matches!((number_of(&self.file), named), (Ok(ours), Ok(named)) if ours == named)
    }
}

/// What tells a file from the others in its folder.
#[cfg(windows)]
fn number_of(file: &File) -> io::Result<u64> {
    Ok(winapi_util::file::information(file)?.file_index())
}

#[cfg(not(windows))]
fn number_of(file: &File) -> io::Result<same_file::Handle> {
    same_file::Handle::from_file(file.try_clone()?)
}

/// Lets `make` put a file under a temporary name in the target's folder.
pub fn beside<F>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<F>,
) -> io::Result<NamedTempFile<F>> {
    Builder::new()
        .prefix(".goppa-")
        .make_in(folder_of(target), make)
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn options(access: Access) -> OpenOptions {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    if access == Access::Secret {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::{fd::AsRawFd, unix::fs::OpenOptionsExt};

    use rustix::{
        fs::{AtFlags, CWD, OFlags, linkat},
        io::Errno,
    };

    use super::*;

    pub fn create(folder: &Path, mut options: OpenOptions) -> Option<File> {
        let options = options.custom_flags(OFlags::TMPFILE.bits() as i32);
        let file = options.open(folder).ok()?;
        // Whether it can be named must be known before the work. A link to a name that is taken
        // gets as far as finding it so only if the file itself was reached.
        let refusal = link(&file, folder).err()?;
        (refusal.kind() == io::ErrorKind::AlreadyExists).then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let in_proc = format!("/proc/self/fd/{}", file.as_raw_fd());
        match linkat(CWD, in_proc, CWD, name, AtFlags::SYMLINK_FOLLOW) {
            // This way needs no `/proc`, but older kernels keep it for root.
            Err(Errno::NOENT) => Ok(linkat(file, "", CWD, name, AtFlags::EMPTY_PATH)?),
            linked => Ok(linked?),
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::*;

    pub fn create(_: &Path, _: OpenOptions) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
