//! The input that is encrypted or decrypted: a stream of any length, with a progress bar.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::{
    failure::{Failure, Result},
    stdio,
};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const FILE_BAR: &str = "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left";
const PIPE_BAR: &str = "{bytes}, {bytes_per_sec}";

pub struct Source {
    pub name: String,
    pub file: File,
    bar: ProgressBar,
    is_bar_pending: bool,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let (name, file) = stdio::open(path);
        let blame = |error: io::Error| Failure::about(&name, error);
        let file = file.map_err(blame)?;
        let metadata = file.metadata().map_err(blame)?;
        if metadata.is_dir() {
            return Err(Failure::about(
                name,
                "is a folder; pack it first, as with tar",
            ));
        }
        let len = metadata.is_file().then_some(metadata.len());
        let style = ProgressStyle::with_template(len.map_or(PIPE_BAR, |_| FILE_BAR));
        let bar = ProgressBar::with_draw_target(len, ProgressDrawTarget::hidden())
            .with_style(style.expect("both templates are valid"))
            .with_finish(ProgressFinish::AndClear);
        Ok(Self {
            name,
            file,
            bar,
            is_bar_pending: false,
        })
    }

    /// Lets the bar appear, if standard error is a terminal.
    pub fn allow_bar(&mut self) {
        self.is_bar_pending = true;
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read(buffer)?;
        if self.is_bar_pending && len > 0 && self.bar.elapsed() > PATIENCE {
            self.is_bar_pending = false;
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(len as u64);
        Ok(len)
    }
}
