//! Keeping a signal from leaving a temporary name, or one file of a pair, behind.

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(unix)]
mod unix {
    use std::{
        fs,
        io::{self, IsTerminal},
        path::PathBuf,
        sync::{
            Arc, LazyLock, Mutex, MutexGuard, PoisonError,
            atomic::{AtomicBool, Ordering},
        },
        thread,
    };

    use signal_hook::{consts::*, flag, iterator::Signals, low_level};
    use tempfile::NamedTempFile;

    /// The temporary names, for as long as a signal is to remove them and end the command.
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    /// Set by the signal handler itself, ahead of the thread that removes them.
    static IS_SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

    /// With any handler, a write past the limit on file size fails and does not kill.
    pub fn survive_size_limit() -> io::Result<()> {
        flag::register(SIGXFSZ, Arc::default()).map(drop)
    }

    pub fn remove_at_signal(
        create: impl FnOnce() -> io::Result<NamedTempFile>,
    ) -> io::Result<NamedTempFile> {
        let mut names = unfinished();
        if names.is_empty() {
            watch()?;
        }
        let file = create()?;
        names.push(file.path().to_owned());
        Ok(file)
    }

    /// Lets the command finish, now that only its files' names are left to give.
    pub fn ignore_from_now() -> io::Result<()> {
        // Ctrl-C also ends the program that feeds us, and that end must not pass for the data's.
        let mut names = unfinished();
        if !names.is_empty() && IS_SIGNALLED.load(Ordering::SeqCst) {
            drop(names);
            loop {
                thread::park();
            }
        }
        names.clear();
        let mut endings = [SIGINT, SIGTERM, SIGQUIT, SIGHUP].into_iter();
        endings.try_for_each(|signal| flag::register(signal, Arc::default()).map(drop))
    }

    /// A thread waits for the signal, since the main one may be waiting on a pipe.
    fn watch() -> io::Result<()> {
        let mut endings = vec![SIGINT, SIGTERM, SIGQUIT];
        // `nohup` takes the terminal from both, and a handler would undo its work.
        if io::stdout().is_terminal() || io::stderr().is_terminal() {
            endings.push(SIGHUP);
        }
        let mut signals = Signals::new(&endings)?;
        for signal in endings {
            flag::register(signal, IS_SIGNALLED.clone())?;
        }
        let remove_and_die = move || {
            let signal = signals.forever().next().unwrap_or(SIGTERM);
            let names = unfinished();
            if !names.is_empty() {
                names.iter().for_each(|name| drop(fs::remove_file(name)));
                // A shell stops its script only if the command died of the signal.
                let _ = low_level::emulate_default_handler(signal);
                std::process::exit(1);
            }
        };
        thread::Builder::new().spawn(remove_and_die).map(drop)
    }

    fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// There a draft dies with its process, so only the naming needs care.
#[cfg(windows)]
mod windows {
    use std::io;

    pub fn survive_size_limit() -> io::Result<()> {
        Ok(())
    }

    pub fn remove_at_signal<F>(create: impl FnOnce() -> io::Result<F>) -> io::Result<F> {
        create()
    }

    pub fn ignore_from_now() -> io::Result<()> {
        goppa_files::windows::ignore_ctrl_c()
    }
}
