//! How the command fails: what it says, and its exit status.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use goppa::{Error, Item, key_file::Problem};

use crate::shown;

pub type Result<T> = std::result::Result<T, Failure>;

pub enum Failure {
    /// The command line is wrong whatever the files hold.
    Usage(String),
    /// The work could not be done.
    Run(String),
    /// A report's reader has left, as `head` does, and needs no telling.
    ReaderLeft,
}

impl Failure {
    /// A failure that concerns `file`.
    pub fn about(file: impl Display, cause: impl Display) -> Self {
        Self::Run(format!("{file}: {cause}"))
    }

    /// Whatever its parts quote, the message holds no escape for a terminal.
    pub fn into_message(self) -> String {
        match self {
            Self::Usage(message) | Self::Run(message) => {
                Vec::from_iter(message.split('\n').map(shown::printable)).join("\n")
            }
            Self::ReaderLeft => "the reader has left".into(),
        }
    }

    pub fn report(self) -> ExitCode {
        let status = match self {
            Self::Usage(_) => 2,
            Self::Run(_) => 1,
            Self::ReaderLeft => return ExitCode::FAILURE,
        };
        let message = self.into_message();
        // With standard error gone, the status is all that is left to say it.
        let _ = writeln!(io::stderr(), "error: {message}");
        ExitCode::from(status)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Run(with_advice(&error))
    }
}

impl From<goppa_age::Error> for Failure {
    fn from(error: goppa_age::Error) -> Self {
        Self::Run(error.to_string())
    }
}

/// The library's message, then the way out in the command's own terms.
pub fn with_advice(error: &Error) -> String {
    let advice = match error {
        Error::KeyFile(Problem::SetNeeded { .. }) => "name the set with --set",
        Error::KeyFile(Problem::WrongSet { .. }) => {
            "leave out --set, since this file names its own"
        }
        Error::KeyFile(Problem::WrongKind {
            expected: Item::PublicKey,
            ..
        }) => "`goppa pubkey` makes the public key from a secret one",
        Error::KeyFile(Problem::WrongKind { .. }) => {
            "give the file that `goppa keygen` wrote with --secret"
        }
        Error::Length {
            item: Item::Seed, ..
        } => "a seed is raw bytes, with no hex and no newline",
        Error::Length {
            item: Item::Ciphertext,
            ..
        } => "check that it is raw bytes, whole, and made for this key",
        Error::Length {
            expected, actual, ..
        } if actual > expected => {
            "check the set, and that the file was not copied as text, which changes its line ends"
        }
        Error::Length { .. } => "check the set, and that the file is not cut short",
        Error::WrongSet { .. } => "name that set with --set",
        Error::WeakSeed => "`openssl rand -out FILE N` makes a seed of N bytes",
        Error::Seedless => "add --allow-seedless if no such library will read the output",
        Error::KeyFile(Problem::Hex) => "`xxd -r -p` turns hex into bytes",
        Error::KeyFile(Problem::Base64) => "`base64 -d` turns Base64 into bytes",
        Error::Padding(_)
        | Error::BlankPublicKey
        | Error::InvalidSecretKey
        | Error::KeyFile(Problem::Malformed(_)) => "get a fresh copy of the file",
        Error::Unsupported { .. } => "use --format raw, or --to raw with `goppa convert`",
        _ => return error.to_string(),
    };
    format!("{error}\nhint: {advice}")
}
