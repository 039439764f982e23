//! The input that is encrypted or decrypted: a stream of any length, with a progress bar.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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
    len: Option<u64>,
    position: u64,
    /// When the work began, while a bar may yet appear.
    bar_pending_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let (name, file) = stdio::open(path);
        let blame = |error: io::Error| Failure::about(&name, error);
        let file = file.map_err(blame)?;
        if file.metadata().is_ok_and(|folder| folder.is_dir()) {
            return Err(Failure::about(
                name,
                "is a folder; pack it first, as with tar",
            ));
        }
        Ok(Self {
            name,
            len: goppa_files::regular_len(&file),
            file,
            position: 0,
            bar_pending_since: None,
            bar: None,
        })
    }

    /// Lets the bar appear, if standard error is a terminal.
    pub fn allow_bar(&mut self) {
        self.bar_pending_since = Some(Instant::now());
    }

    /// The work goes on without a bar if none can be made.
    fn new_bar(&self, elapsed: Duration) -> Option<ProgressBar> {
        crate::check_hash_maps_work().ok()?;
        let style = ProgressStyle::with_template(self.len.map_or(PIPE_BAR, |_| FILE_BAR));
        let bar = self
            .len
            .map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar
            .with_style(style.expect("both templates are valid"))
            .with_finish(ProgressFinish::AndClear)
            .with_elapsed(elapsed)
            .with_position(self.position);
        // What was read before the bar must not count as read in no time.
        bar.tick();
        bar.reset_eta();
        Some(bar)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read(buffer)?;
        let is_due = |start: &mut Instant| len > 0 && start.elapsed() > PATIENCE;
        if let Some(start) = self.bar_pending_since.take_if(is_due) {
            self.bar = self.new_bar(start.elapsed());
        }
        self.position += len as u64;
        if let Some(bar) = &self.bar {
            bar.set_position(self.position);
        }
        Ok(len)
    }
}
