//! Running the command in a folder of its own.
#![allow(dead_code)] // Each test file uses only some.

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use tempfile::TempDir;

pub const KEYGEN: &str = "keygen --set mceliece348864f";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a small key pair in `pk` and `sk`, a ciphertext in `ct` and its secret in `ss`.
    pub fn with_exchange(format: &str) -> Self {
        let folder = Self::new();
        folder.ok(&format!(
            "{KEYGEN} --public pk --secret sk --format {format}"
        ));
        folder.ok("encap --set mceliece348864f --public pk --ciphertext ct --shared ss");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_goppa"));
        command
            .args(line.split_whitespace())
            .current_dir(&self.0)
            .env_remove("GOPPA_BACKEND");
        command
    }

    /// A script for `sh`, in which `goppa` is the command.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        let script = format!("umask 022; goppa() {{ \"$0\" \"$@\"; }}; {script}");
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_goppa")])
            .current_dir(&self.0)
            .env_remove("GOPPA_BACKEND");
        shell
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        String::from_utf8(success(&mut self.command(line))).unwrap()
    }

    /// Runs a command that must fail with `status`, say all of `phrases`, and change no file.
    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, phrases: &[&str]) {
        self.command_fails(&mut self.command(line), status, phrases);
    }

    #[track_caller]
    pub fn command_fails(&self, command: &mut Command, status: i32, phrases: &[&str]) {
        let before = self.contents();
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{message}");
        for phrase in phrases {
            assert!(message.contains(phrase), "no {phrase:?} in: {message}");
        }
        assert!(output.stdout.is_empty());
        assert!(self.contents() == before, "files changed after: {message}");
    }

    pub fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        paths
            .map(|path| (path.clone(), fs::read(path).ok()))
            .collect()
    }
}

#[track_caller]
pub fn success(command: &mut Command) -> Vec<u8> {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    assert!(
        status.success() && stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&stderr)
    );
    stdout
}

/// The screen's side of a new terminal, and a program's.
#[cfg(target_os = "linux")]
pub fn terminal() -> (fs::File, fs::File) {
    use rustix::pty::{self, OpenptFlags};

    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = pty::openpt(flags).unwrap();
    pty::unlockpt(&screen).unwrap();
    let program = pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
    (screen.into(), program.into())
}
