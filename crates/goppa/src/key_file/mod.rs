//! Keys as files: raw bytes, DER (SubjectPublicKeyInfo and PKCS#8) and PEM.
//!
//! Reading recognises the format from the content. DER and PEM name their parameter set; a raw key
//! does not, so the caller must. `docs/key-files.md` in the repository gives the encodings.
//!
//! ```
//! use goppa::{ParameterSet, PublicKey, key_file::Format};
//!
//! let (public, _) = ParameterSet::McEliece348864f.generate()?;
//! let pem = public.encode(Format::Pem)?;
//! assert_eq!(PublicKey::decode(&pem, None)?, public);
//! # Ok::<(), goppa::Error>(())
//! ```

mod algorithm;
mod asn1;
mod pem;
mod problem;
mod raw;

use alloc::{vec, vec::Vec};
use core::fmt;

pub use problem::Problem;

use crate::{Error, Item, ParameterSet, PublicKey, SecretBytes, SecretKey};

/// The longest key file that is read: 16 MiB.
pub const MAX_LEN: usize = 16 << 20;

/// How a key is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// DER in Base64, between `-----BEGIN` and `-----END` lines.
    Pem,
    /// A SubjectPublicKeyInfo or a PKCS#8 PrivateKeyInfo.
    Der,
    /// The specification's bytes and nothing else.
    Raw,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pem => "pem",
            Self::Der => "der",
            Self::Raw => "raw",
        })
    }
}

/// What a key file holds: at least one of the two keys, and both only in PEM.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyFile {
    /// The format that the file was in.
    pub format: Format,
    /// The public key, if the file has one.
    pub public: Option<PublicKey<'static>>,
    /// The secret key, if the file has one.
    pub secret: Option<SecretKey>,
}

impl KeyFile {
    /// Reads a key file of either kind. A raw key needs `set`; any other must agree with it.
    pub fn decode(file: &[u8], set: Option<ParameterSet>) -> Result<Self, Error> {
        Self::read(file, set, None)
    }

    /// `wanted` only sharpens the error for a raw key of the wrong length.
    fn read(file: &[u8], set: Option<ParameterSet>, wanted: Option<Item>) -> Result<Self, Error> {
        if file.len() > MAX_LEN {
            return Err(Problem::TooLarge.into());
        }
        let mut keys = Self {
            format: recognise(file),
            public: None,
            secret: None,
        };
        match keys.format {
            Format::Pem => {
                for der in pem::key_blocks(file)? {
                    keys.insert(asn1::parse(der.as_bytes())?, set)?;
                }
            }
            Format::Der => keys.insert(asn1::parse(file)?, set)?,
            Format::Raw => keys.insert(raw::parse(file, set, wanted)?, set)?,
        }
        Ok(keys)
    }

    fn insert(&mut self, key: RawKey<'_>, expected: Option<ParameterSet>) -> Result<(), Error> {
        let RawKey { item, set, bytes } = key;
        if let Some(expected) = expected.filter(|&expected| expected != set) {
            return Err(Problem::WrongSet {
                expected,
                found: set,
            }
            .into());
        }
        let is_second = match item {
            Item::PublicKey => self
                .public
                .replace(PublicKey::from_bytes(set, bytes)?)
                .is_some(),
            _ => self
                .secret
                .replace(SecretKey::from_bytes(set, bytes)?)
                .is_some(),
        };
        if is_second {
            Err(Problem::SeveralKeys(item).into())
        } else {
            Ok(())
        }
    }
}

/// What every format comes down to. `item` is a public or a secret key.
struct RawKey<'a> {
    item: Item,
    set: ParameterSet,
    bytes: &'a [u8],
}

/// No DER key has a raw key's length, so testing the length first keeps a raw secret key's bytes
/// out of every branch.
fn recognise(file: &[u8]) -> Format {
    if pem::is_present(file) {
        Format::Pem
    } else if raw::item_of_len(file.len()).is_none() && asn1::starts_like_a_key(file) {
        Format::Der
    } else {
        Format::Raw
    }
}

impl PublicKey<'static> {
    /// Reads a public key in any [`Format`]. A raw key needs `set`; any other must agree with it.
    pub fn decode(file: &[u8], set: Option<ParameterSet>) -> Result<Self, Error> {
        let keys = KeyFile::read(file, set, Some(Item::PublicKey))?;
        Ok(keys.public.ok_or(Problem::WrongKind {
            expected: Item::PublicKey,
            found: Item::SecretKey,
        })?)
    }
}

impl PublicKey<'_> {
    /// The key as a file. A set without an OID has only the raw format.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        match format {
            Format::Raw => Ok(self.as_bytes().to_vec()),
            Format::Der => asn1::encode_public(self),
            Format::Pem => {
                let der = asn1::encode_public(self)?;
                let mut text = vec![0; pem::encoded_len(pem::PUBLIC_LABEL, &der)?];
                pem::encode(pem::PUBLIC_LABEL, &der, &mut text)?;
                Ok(text)
            }
        }
    }
}

impl SecretKey {
    /// Reads a secret key in any [`Format`]. A raw key needs `set`; any other must agree with it.
    pub fn decode(file: &[u8], set: Option<ParameterSet>) -> Result<Self, Error> {
        let keys = KeyFile::read(file, set, Some(Item::SecretKey))?;
        Ok(keys.secret.ok_or(Problem::WrongKind {
            expected: Item::SecretKey,
            found: Item::PublicKey,
        })?)
    }

    /// The key as a file, unencrypted. A set without an OID has only the raw format.
    pub fn encode(&self, format: Format) -> Result<SecretBytes, Error> {
        match format {
            Format::Raw => Ok(SecretBytes::copy_of(self.as_bytes())),
            Format::Der => asn1::encode_secret(self),
            Format::Pem => {
                let der = asn1::encode_secret(self)?;
                let mut text =
                    SecretBytes::zeroed(pem::encoded_len(pem::SECRET_LABEL, der.as_bytes())?);
                pem::encode(pem::SECRET_LABEL, der.as_bytes(), text.as_mut_bytes())?;
                Ok(text)
            }
        }
    }
}
