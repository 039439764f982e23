//! What can go wrong, and how it is told.

use core::fmt;

use goppa_mceliece::MAX_SAMPLING_ATTEMPTS;

use crate::{Backend, Failure, ParameterSet};

/// Why a call failed. No error holds or depends on a secret's value.
///
/// A well-formed ciphertext that does not decode is not an error: it yields a pseudorandom secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A buffer has the wrong length.
    #[non_exhaustive]
    Length {
        /// Which buffer.
        item: Item,
        /// The set that the call was for.
        set: ParameterSet,
        /// The length needed: a minimum for a workspace or a prepared key, otherwise exact.
        expected: usize,
        /// The length given.
        actual: usize,
    },
    /// A public key or a ciphertext has padding bits set. Only the 6960119 sets have any.
    Padding(Item),
    /// The secret key is so damaged that it has no public key.
    InvalidSecretKey,
    /// The random generator failed.
    Random(Failure),
    /// The generator's output failed 256 sampling attempts in a row, so it is not random.
    RandomStuck,
    /// The key sink failed.
    Sink(Failure),
    /// A batch is longer than its set's `max_batch_len`.
    BatchTooLong,
    /// No parameter set has that name.
    UnknownSet,
    /// No back end has that name.
    UnknownBackend,
    /// This CPU does not run that back end.
    BackendUnavailable(Backend),
    /// The set cannot do what was asked.
    #[non_exhaustive]
    Unsupported {
        /// The set that the call was for.
        set: ParameterSet,
        /// What it lacks, in words.
        reason: &'static str,
    },
    /// A key file cannot be read.
    #[cfg(feature = "key-files")]
    KeyFile(crate::key_file::Problem),
}

/// The buffer that an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Item {
    /// A raw public key.
    PublicKey,
    /// A raw secret key.
    SecretKey,
    /// One ciphertext.
    Ciphertext,
    /// One shared secret.
    SharedSecret,
    /// A key generation seed.
    Seed,
    /// A batch's ciphertexts, back to back.
    CiphertextBatch,
    /// A batch's shared secrets, back to back.
    SharedSecretBatch,
    /// The storage for a prepared key.
    PreparedKey,
    /// A workspace.
    Workspace,
}

impl Item {
    /// The sets in which this item is `len` bytes long, for the items that travel between users.
    pub(crate) fn sets_of_len(self, len: usize) -> impl Iterator<Item = ParameterSet> {
        ParameterSet::ALL
            .iter()
            .copied()
            .filter(move |set| match self {
                Self::PublicKey => set.public_key_len() == len,
                Self::SecretKey => set.secret_key_len() == len,
                Self::Ciphertext => set.ciphertext_len() == len,
                _ => false,
            })
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::PublicKey => "public key",
            Self::SecretKey => "secret key",
            Self::Ciphertext => "ciphertext",
            Self::SharedSecret => "shared secret",
            Self::Seed => "seed",
            Self::CiphertextBatch => "batch of ciphertexts",
            Self::SharedSecretBatch => "batch of shared secrets",
            Self::PreparedKey => "prepared key",
            Self::Workspace => "workspace",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length {
                item,
                set,
                expected,
                actual,
            } => {
                write!(f, "a {item} for {set} takes {expected} bytes, not {actual}")?;
                match item {
                    Item::PublicKey | Item::SecretKey | Item::Ciphertext => {
                        write_what_fits(f, *actual)
                    }
                    _ => Ok(()),
                }
            }
            Self::Padding(item) => {
                write!(
                    f,
                    "the {item} has padding bits set, so it is damaged or not a {item}"
                )
            }
            Self::InvalidSecretKey => {
                f.write_str("the secret key is damaged: it has no public key")
            }
            Self::Random(failure) => write!(f, "the random generator {failure}"),
            Self::RandomStuck => write!(
                f,
                "the random generator is stuck: {MAX_SAMPLING_ATTEMPTS} sampling attempts failed"
            ),
            Self::Sink(failure) => write!(f, "writing the public key {failure}"),
            Self::BatchTooLong => {
                f.write_str("the batch has over 2^20 items or 256 MiB of ciphertexts; split it")
            }
            Self::UnknownSet => f.write_str(
                "unknown parameter set; names look like mceliece6688128f or FrodoKEM-976-AES",
            ),
            Self::UnknownBackend => {
                f.write_str("unknown back end; the names are ")?;
                write_list(f, Backend::ALL.iter())
            }
            Self::BackendUnavailable(backend) => {
                write!(
                    f,
                    "the {backend} back end does not run on this CPU; choose from "
                )?;
                write_list(f, Backend::ALL.iter().filter(|other| other.is_available()))
            }
            Self::Unsupported { set, reason } => write!(f, "{set} {reason}"),
            #[cfg(feature = "key-files")]
            Self::KeyFile(problem) => problem.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

/// A wrong length usually means the wrong set or the wrong file, so say what it would be right for.
fn write_what_fits(f: &mut fmt::Formatter<'_>, len: usize) -> fmt::Result {
    for item in [Item::PublicKey, Item::SecretKey, Item::Ciphertext] {
        if item.sets_of_len(len).next().is_some() {
            write!(f, "; that length fits a {item} for ")?;
            write_list(f, item.sets_of_len(len))?;
        }
    }
    Ok(())
}

pub(crate) fn write_list(
    f: &mut fmt::Formatter<'_>,
    items: impl Iterator<Item = impl fmt::Display>,
) -> fmt::Result {
    for (index, item) in items.enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    Ok(())
}
