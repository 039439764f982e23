//! What can go wrong.

use std::{fmt, io};

use crate::{
    Kem, MAX_RECIPIENTS, header,
    stanza::{self, MAX_TRIALS},
};

/// Why a call failed. No message holds a secret.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// An identity or recipient file cannot be read, as the text describes.
    KeyFile(String),
    /// There are no recipients, more than [`MAX_RECIPIENTS`], or more than a header has room for.
    RecipientCount,
    /// No [`Kem`] has that name.
    UnknownKem,
    /// The input is not an age v1 file.
    NotAge,
    /// The file is for a passphrase or for other kinds of recipient, and for none of ours.
    OtherRecipients,
    /// None of the identities opens the file. A damaged stanza looks the same.
    WrongIdentity,
    /// An identity file is under a passphrase, and none was given.
    PassphraseNeeded,
    /// The passphrase does not open an identity file.
    WrongPassphrase,
    /// The file has so many recipients that only the first identities were tried, and none of
    /// those opens it. Try the others in another call.
    TooManyIdentities {
        /// How many were tried.
        tried: usize,
    },
    /// The file's header is over the limits, which `docs/age.md` gives.
    HeaderTooLarge,
    /// The file is damaged or cut short, as the text describes.
    Damaged(String),
    /// The input's own error.
    Read(io::Error),
    /// The output's own error.
    Write(io::Error),
    /// The system's generator failed, or this CPU lacks the back end.
    Kem(goppa::Error),
}

impl Error {
    pub(crate) fn key_file(cause: impl fmt::Display) -> Self {
        Self::KeyFile(cause.to_string())
    }

    /// The error for `what`, a key of a kind that this version does not have.
    pub(crate) fn newer(what: impl fmt::Display) -> Self {
        Self::KeyFile(format!("{what} is of a kind that needs a newer Goppa"))
    }

    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// Packs the error for a trip through a reader or through age, which pass on only those of `io`.
    pub(crate) fn pack(self) -> io::Error {
        io::Error::other(self)
    }

    /// Undoes `pack`.
    pub(crate) fn unpack(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::damaged)
    }
}

impl From<goppa::Error> for Error {
    fn from(error: goppa::Error) -> Self {
        Self::Kem(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::KeyFile(cause) => f.write_str(cause),
            Self::RecipientCount => write!(
                f,
                "a file takes 1 to {MAX_RECIPIENTS} recipients in a header of {} MiB, \
                 which {} FrodoKEM ones fill",
                header::MAX_LEN >> 20,
                header::STANZAS_ROOM / stanza::encoded_len(Kem::FrodoKem)
            ),
            Self::UnknownKem => {
                let names = Vec::from_iter(Kem::ALL.iter().map(|kem| kem.name()));
                write!(f, "unknown KEM; the names are {}", names.join(", "))
            }
            Self::NotAge => f.write_str(
                "not an age v1 file, which starts with age-encryption.org/v1 \
                 or -----BEGIN AGE ENCRYPTED FILE-----",
            ),
            Self::OtherRecipients => f.write_str(
                "the file is encrypted to a passphrase or another kind of age key, \
                 and to no Goppa recipient",
            ),
            Self::WrongIdentity => f.write_str(
                "no identity matches: the file is for someone else, or its header is damaged",
            ),
            Self::PassphraseNeeded => f.write_str("the identity is under a passphrase"),
            Self::WrongPassphrase => f.write_str("wrong passphrase, or the file is damaged"),
            Self::TooManyIdentities { tried } => write!(
                f,
                "none of the first {tried} identities matches, and more would pass the limit of \
                 {MAX_TRIALS} identities times recipients; give the others {tried} at a time"
            ),
            Self::HeaderTooLarge => write!(
                f,
                "the header is over the limit of {} stanzas or {} MiB, \
                 or of {} arguments in a stanza",
                header::MAX_STANZAS,
                header::MAX_LEN >> 20,
                header::MAX_ARGUMENTS
            ),
            Self::Damaged(cause) => write!(f, "the file is damaged or cut short: {cause}"),
            Self::Read(error) => write!(f, "cannot read the input: {error}"),
            Self::Write(error) => write!(f, "cannot write the output: {error}"),
            Self::Kem(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
