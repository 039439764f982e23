//! Putting files into a folder by renaming: each appears whole, and a program that runs the old one
//! goes on undisturbed.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tempfile::TempDir;

pub struct Destination {
    folder: PathBuf,
    /// Inside `folder`, since a rename cannot cross file systems.
    staging: TempDir,
}

impl Destination {
    /// Makes the absolute path `folder`, under `DESTDIR` if that is set.
    pub fn create(folder: &Path) -> Result<Self> {
        let mut path = env::var_os("DESTDIR").unwrap_or_default();
        path.push(folder);
        let folder = PathBuf::from(path);
        let staging = fs::create_dir_all(&folder).and_then(|()| TempDir::new_in(&folder));
        let staging = staging.with_context(|| {
            let folder = folder.display();
            format!("cannot write to {folder} (--prefix chooses another place)")
        })?;
        Ok(Self { folder, staging })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.put(name, |path| write(path, bytes, 0o644))
    }

    pub fn program(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.put(name, |path| write(path, bytes, 0o755))
    }

    pub fn link(&self, name: &str, target: &str) -> Result<()> {
        self.put(name, |path| symlink(target, path))
    }

    fn put(&self, name: &str, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let (staged, place) = (self.staging.path().join(name), self.folder.join(name));
        make(&staged)
            .and_then(|()| fs::rename(&staged, &place))
            .with_context(|| format!("cannot write {}", place.display()))
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(unix)]
fn write(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    fs::write(path, bytes)?;
    fs::set_permissions(path, fs::Permissions::from_mode(mode))
}

#[cfg(not(unix))]
fn symlink(_: &str, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(unix))]
fn write(_: &Path, _: &[u8], _: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
