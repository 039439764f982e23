//! Writing one output of any length. A file still appears whole or not at all.

use std::{
    fs::File,
    io::{self, IsTerminal},
};

use super::{Output, Target, create_beside, interrupt::Watch};
use crate::failure::{Failure, Result};

impl Output {
    pub fn is_terminal(&self) -> bool {
        matches!(&self.target, Target::Stream(stream) if stream.is_terminal())
    }

    /// Refuses to write over `input`, under any of its names or through a redirection.
    pub fn check_apart_from(&self, input: &File) -> Result<()> {
        let output = match &self.target {
            Target::File(path) => path.metadata(),
            Target::Stream(stream) => stream.metadata(),
        };
        match (input.metadata(), output) {
            (Ok(input), Ok(output)) if is_same_storage(&input, &output) => Err(Failure::Usage(
                format!("{} is the input too; give each its own file", self.name),
            )),
            _ => Ok(()),
        }
    }

    /// Lends `write` the output, and keeps a file only if that succeeds.
    pub fn write_with(&self, write: impl FnOnce(&File) -> Result<()>) -> Result<()> {
        let path = match &self.target {
            Target::Stream(stream) => return write(stream),
            Target::File(path) => path,
        };
        let blame = |error: io::Error| self.blame(error);
        let watch = Watch::start(&self.name).map_err(blame)?;
        let file = watch.create(|| create_beside(path, self.access));
        let file = file.map_err(blame)?;
        let written = write(file.as_file()).and_then(|()| file.as_file().sync_all().map_err(blame));
        watch.finish(|| {
            written?;
            let kept = if self.force {
                file.persist(path)
            } else {
                file.persist_noclobber(path)
            };
            kept.map(drop).map_err(|failed| blame(failed.error))
        })
    }
}

/// One terminal or socket may well be both input and output.
#[cfg(unix)]
fn is_same_storage(one: &std::fs::Metadata, other: &std::fs::Metadata) -> bool {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    (one.is_file() || one.file_type().is_block_device())
        && (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// Elsewhere `std` cannot tell, which leaves the comparison of names.
#[cfg(not(unix))]
fn is_same_storage(_: &std::fs::Metadata, _: &std::fs::Metadata) -> bool {
    false
}
