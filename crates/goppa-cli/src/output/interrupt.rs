//! Removing an unfinished file when a signal ends the command.
//!
//! A thread does it, since the main one may be waiting on a pipe. A lock keeps it apart from the
//! file's creation and from its rename.

use std::{
    io,
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use tempfile::NamedTempFile;

#[derive(Default)]
struct State {
    unfinished: Option<PathBuf>,
    is_finished: bool,
}

#[derive(Clone, Default)]
pub struct Watch {
    state: Arc<Mutex<State>>,
    /// Set by the signal handler itself, ahead of the thread.
    is_signalled: Arc<AtomicBool>,
}

impl Watch {
    #[cfg(unix)]
    pub fn start(name: &str) -> io::Result<Self> {
        use std::io::IsTerminal;

        use signal_hook::{consts::*, flag, iterator::Signals, low_level};

        let watch = Self::default();
        let mut endings = vec![SIGINT, SIGTERM, SIGQUIT];
        // `nohup` takes the terminal from both, and a handler would undo its work.
        if io::stdout().is_terminal() || io::stderr().is_terminal() {
            endings.push(SIGHUP);
        }
        let mut signals = Signals::new(&endings)?;
        for signal in endings {
            flag::register(signal, watch.is_signalled.clone())?;
        }
        // With any handler, a write past the limit on file size fails and does not kill.
        flag::register(SIGXFSZ, Arc::default())?;

        let failure = crate::Failure::about(name, "interrupted, so nothing was written");
        let shared = watch.clone();
        thread::Builder::new().spawn(move || {
            let signal = signals.forever().next().unwrap_or(SIGTERM);
            let state = shared.lock();
            if !state.is_finished {
                let _ = state.unfinished.as_ref().map(std::fs::remove_file);
                failure.report();
                // A shell stops its script only if the command died of the signal.
                let _ = low_level::emulate_default_handler(signal);
                std::process::exit(1);
            }
        })?;
        Ok(watch)
    }

    #[cfg(not(unix))]
    pub fn start(_: &str) -> io::Result<Self> {
        Ok(Self::default())
    }

    pub fn create(
        &self,
        create: impl FnOnce() -> io::Result<NamedTempFile>,
    ) -> io::Result<NamedTempFile> {
        let mut state = self.lock();
        let file = create()?;
        state.unfinished = Some(file.path().to_owned());
        Ok(file)
    }

    /// Runs `keep_or_remove`, unless a signal came first.
    pub fn finish<T>(&self, keep_or_remove: impl FnOnce() -> T) -> T {
        // Ctrl-C also ends the program that feeds us, and that end must not pass for the data's.
        while self.is_signalled.load(Ordering::SeqCst) {
            thread::park();
        }
        let mut state = self.lock();
        state.is_finished = true;
        keep_or_remove()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
