//! Why a key file cannot be read.

use alloc::string::String;
use core::fmt;

use super::{MAX_LEN, algorithm::foreign_name};
use crate::{Error, Item, ParameterSet, error::write_list};

/// Why a key file cannot be read: the content of [`Error::KeyFile`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// It is longer than [`MAX_LEN`].
    TooLarge,
    /// It is not PEM or DER, and no raw key has its length.
    NotAKey {
        /// The file's length.
        len: usize,
    },
    /// It is hex, where raw bytes are needed.
    Hex,
    /// It is Base64 without PEM's boundary lines.
    Base64,
    /// It is other text without a PEM block.
    NotPem,
    /// It is a raw key, and no set was given.
    SetNeeded {
        /// The kind of key that its length fits.
        item: Item,
        /// The file's length.
        len: usize,
    },
    /// It names another set than the one given.
    WrongSet {
        /// The set given.
        expected: ParameterSet,
        /// The set in the file.
        found: ParameterSet,
    },
    /// It holds a public key where a secret one was asked for, or the reverse.
    WrongKind {
        /// The kind asked for.
        expected: Item,
        /// The kind in the file.
        found: Item,
    },
    /// It holds more than one key of this kind.
    SeveralKeys(Item),
    /// It holds a secret key and another key's public key.
    NotAPair,
    /// Its secret key is encrypted, and no passphrase was given.
    Encrypted,
    /// The passphrase does not open its secret key. Damage can look the same.
    WrongPassphrase,
    /// A key is not written under an empty passphrase.
    EmptyPassphrase,
    /// Its secret key is encrypted in a way that is not read, as the text describes.
    UnknownEncryption(String),
    /// Opening its secret key would take too long, as the text describes.
    TooCostly(String),
    /// Its PEM has this label, and no key block.
    UnknownLabel(String),
    /// Its key has this OID, which names no set of ours.
    UnknownAlgorithm(String),
    /// Its DER is not a SubjectPublicKeyInfo, PKCS#8 or a certificate.
    UnknownStructure,
    /// Its PEM or DER is damaged, as the text describes.
    Malformed(String),
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::KeyFile(problem)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "over {} MiB, which no key file is", MAX_LEN >> 20),
            Self::NotAKey { len: 0 } => f.write_str("the file is empty"),
            Self::NotAKey { len } => write!(
                f,
                "not a key: it is neither PEM nor DER, and no raw key has {len} bytes; \
                 it may be cut short, or have had its line ends converted as if it were text"
            ),
            Self::Hex => f.write_str("this is hex text, not raw bytes; decode it first"),
            Self::Base64 => f.write_str(
                "this is Base64 text without a -----BEGIN line, not raw bytes; decode it first",
            ),
            Self::NotPem => f.write_str(
                "text without a -----BEGIN line; a key in hex or Base64 must be decoded first",
            ),
            Self::SetNeeded { item, len } => {
                write!(
                    f,
                    "a raw {item} does not name its parameter set; {len} bytes fit "
                )?;
                write_list(f, item.sets_of_len(*len))
            }
            Self::WrongSet { expected, found } => {
                write!(f, "the key is for {found}, not {expected}")
            }
            Self::WrongKind { expected, found } => {
                write!(f, "this is a {found}, but a {expected} is needed")
            }
            Self::SeveralKeys(item) => {
                write!(f, "more than one {item}; keep each in a file of its own")
            }
            Self::NotAPair => f.write_str(
                "the public key and the secret key in this file are not a pair; \
                 keep each in a file of its own",
            ),
            Self::Encrypted => f.write_str("the key is encrypted, and no passphrase was given"),
            Self::WrongPassphrase => f.write_str("wrong passphrase, or the file is damaged"),
            Self::EmptyPassphrase => f.write_str("the passphrase is empty"),
            Self::UnknownEncryption(cause) => write!(
                f,
                "the key is encrypted in a way that Goppa does not read ({cause}); it reads PBES2 \
                 with AES-CBC, PBKDF2 or scrypt, and at most 32 bytes of salt"
            ),
            Self::TooCostly(cost) => write!(f, "the key's passphrase takes too much work: {cost}"),
            Self::UnknownLabel(label) => {
                write!(
                    f,
                    "not a key of ours: the PEM block is {label}, not PUBLIC KEY, PRIVATE KEY or CERTIFICATE"
                )
            }
            Self::UnknownAlgorithm(oid) => {
                let name = foreign_name(oid).unwrap_or("unknown");
                write!(
                    f,
                    "the key is for another algorithm ({name}, OID {oid}), not Classic McEliece or FrodoKEM"
                )
            }
            Self::UnknownStructure => f.write_str(
                "the DER is not a SubjectPublicKeyInfo, PKCS#8 or a certificate; \
                 it may be a certificate request or another algorithm's key",
            ),
            Self::Malformed(cause) => write!(f, "damaged {cause}"),
        }
    }
}
