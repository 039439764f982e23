//! The places that a command writes to, checked before it does any work.
//!
//! A file is written as a [`Draft`], and [`install`] names a command's drafts once all are on disk.

mod install;
mod signals;

use std::{
    fs::File,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use goppa::key_file::Format;
pub use goppa_files::Access;
use goppa_files::{Draft, Target, make_private, regular_len};

use crate::{
    failure::{Failure, Result},
    stdio::{self, Standard},
};

use install::install;

enum Sink {
    /// A regular file, to be replaced whole.
    File(PathBuf),
    /// An inherited descriptor, a pipe or a device, to be written in place.
    Stream(File),
}

impl Sink {
    fn open(path: &Path, force: bool) -> io::Result<Self> {
        if stdio::is_standard(path) {
            return Standard::Output.open().map(Self::Stream);
        }
        let stream = match Target::of(path, force)? {
            Target::File(name) => return Ok(Self::File(name)),
            Target::Descriptor { own: Some(2), .. } => stdio::unbuffered(io::stderr()),
            Target::Descriptor { link, .. } => File::options().append(true).open(link),
            Target::Device => File::options().write(true).open(path),
        };
        stream.map(Self::Stream)
    }
}

/// A place that has been checked for writing. Nothing is created until it is written.
pub struct Output {
    name: String,
    sink: Sink,
    access: Access,
    force: bool,
}

impl Output {
    pub fn new(path: &Path, format: Format, access: Access, force: bool) -> Result<Self> {
        let name = Standard::Output.name_of(path);
        let output = Self {
            sink: Sink::open(path, force).map_err(|error| blame(&name, error))?,
            name,
            access,
            force,
        };
        if !format.is_pem() && output.is_terminal() {
            return Err(Failure::Usage(format!(
                "{} is a terminal, which raw bytes would garble; name a file or use a pipe",
                output.name
            )));
        }
        signals::survive_size_limit().map_err(|error| output.blame(error))?;
        Ok(output)
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Stream(stream) if stream.is_terminal())
    }

    /// Whether this is a redirection to a file that has contents already, as with `>>`.
    pub fn continues_a_file(&self) -> bool {
        matches!(&self.sink, Sink::Stream(stream) if regular_len(stream) > Some(0))
    }

    pub fn blame(&self, error: io::Error) -> Failure {
        blame(&self.name, error)
    }

    /// Lends `write` the output, and keeps a file only if that succeeds.
    pub fn write_with(&self, write: impl FnOnce(&File) -> Result<()>) -> Result<()> {
        install(Vec::from_iter(self.fill(write)?))
    }

    /// Writes a stream for good, and a file as a draft.
    fn fill(&self, write: impl FnOnce(&File) -> Result<()>) -> Result<Option<(&Self, Draft)>> {
        let blame = |error| self.blame(error);
        match &self.sink {
            Sink::Stream(stream) => {
                if self.access == Access::Secret {
                    make_private(stream).map_err(blame)?;
                }
                write(stream).map(|()| None)
            }
            Sink::File(path) => {
                let draft = Draft::new(path, self.access, |create| {
                    signals::remove_at_signal(create)
                });
                let draft = draft.map_err(blame)?;
                write(&draft.file)?;
                draft.file.sync_all().map_err(blame)?;
                Ok(Some((self, draft)))
            }
        }
    }
}

/// A file's contents. Joining them would copy a secret, and `memcpy` leaves it in registers.
type Pieces<'a> = &'a [&'a [u8]];

/// Writes a command's files, all of them or none.
pub fn write_all(outputs: &[(Output, Pieces)]) -> Result<()> {
    // A stream cannot be taken back, so it waits for the drafts. It does not wait for their names,
    // since it is far likelier to fail than they are.
    let mut ordered = Vec::from_iter(outputs);
    ordered.sort_by_key(|(output, _)| matches!(output.sink, Sink::Stream(_)));
    let mut drafts = Vec::new();
    for (output, pieces) in ordered {
        drafts.extend(output.fill(|mut file| {
            let written = pieces.iter().try_for_each(|piece| file.write_all(piece));
            written.map_err(|error| output.blame(error))
        })?);
    }
    install(drafts)
}

fn blame(name: &str, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Failure::about(name, "already exists; use --force to replace it")
        }
        _ => Failure::about(name, error),
    }
}
