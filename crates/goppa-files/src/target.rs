//! Whether an output is a file to replace whole, or a stream to write in place.

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use crate::Place;

/// What an output's name stands for.
pub enum Target {
    /// A regular file, with links resolved so that a link is followed and not replaced.
    File(PathBuf),
    /// A descriptor that is open for writing. Replacing its file would lose what that holds, and
    /// whatever its owner writes next.
    Descriptor {
        /// Its entry in its process's table.
        link: PathBuf,
        /// Its number, if the process is this one.
        own: Option<u32>,
    },
    /// A pipe or a device, to be opened by the name that was given.
    Device,
}

impl Target {
    /// Opens nothing. An existing file or a disk is refused without `force`.
    pub fn of(path: &Path, force: bool) -> io::Result<Self> {
        let text = path.to_string_lossy();
        if text.is_empty() || text.ends_with(std::path::is_separator) {
            let cause = "names a folder; add a file name";
            return Err(io::Error::new(ErrorKind::IsADirectory, cause));
        }
        let existing = match fs::metadata(path) {
            Ok(folder) if folder.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(existing) => Some(existing),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            // Among these is a stranger's link that the system will not follow, so nor do we.
            Err(error) => return Err(error),
        };
        match (Place::of(path), existing) {
            (Ok(Place::Descriptor { link, own }), _) => {
                check_writable(&link)?;
                Ok(Self::Descriptor { link, own })
            }
            (_, Some(device)) if !device.is_file() && (force || !is_disk(&device)) => {
                Ok(Self::Device)
            }
            _ if !force && path.symlink_metadata().is_ok() => Err(ErrorKind::AlreadyExists.into()),
            (Ok(Place::Name(name)), _) => Ok(Self::File(name)),
            (Err(error), _) => Err(error),
        }
    }
}

/// Linux opens a descriptor's file anew, in any direction. The link's mode tells the descriptor's.
fn check_writable(link: &Path) -> io::Result<()> {
    let cause = match link.symlink_metadata() {
        Ok(entry) if !entry.permissions().readonly() => return Ok(()),
        Ok(_) => "is not open for writing, only for reading",
        Err(error) if error.kind() == ErrorKind::NotFound => "is not open for writing",
        Err(error) => return Err(error),
    };
    Err(io::Error::new(ErrorKind::InvalidInput, cause))
}

#[cfg(unix)]
fn is_disk(device: &Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_block_device(&device.file_type())
}

#[cfg(not(unix))]
fn is_disk(_: &Metadata) -> bool {
    false
}

/// The shell makes a redirection's file with the umask's mode or the folder's access list, which
/// usually let others read.
pub fn make_private(stream: &File) -> io::Result<()> {
    #[cfg(windows)]
    let made = crate::windows::make_private(stream);
    #[cfg(unix)]
    let made = stream.metadata().and_then(|file| {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};

        match file.is_file() && file.mode() & 0o077 != 0 {
            true => stream.set_permissions(fs::Permissions::from_mode(file.mode() & 0o700)),
            false => Ok(()),
        }
    });
    made.map_err(|error| {
        io::Error::new(error.kind(), format!(
            "others can read this file, and it cannot be made private: {error}\nhint: name a new file"
        ))
    })
}

/// The length of `stream`, if it is a regular file.
pub fn regular_len(stream: &File) -> Option<u64> {
    #[cfg(windows)]
    if !crate::windows::is_on_disk(stream) {
        return None;
    }
    let file = stream.metadata().ok()?;
    file.is_file().then_some(file.len())
}
