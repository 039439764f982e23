//! Keys as files: raw bytes, DER (SubjectPublicKeyInfo and PKCS#8) and PEM.
//!
//! Reading recognises the format from the content. DER and PEM name their parameter set; a raw key
//! does not, so the caller must. Other libraries' keys are read too: see [`Form`].
//! So is the public key in an X.509 certificate, but **the certificate is not verified**.
//! `docs/key-files.md` in the repository gives the encodings.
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
#[cfg(feature = "passphrase")]
mod encrypted;
mod format;
mod pem;
mod problem;
mod raw;
mod read;
mod round2;
mod spelling;

use alloc::{vec, vec::Vec};

use goppa_arch::guarded;
use goppa_base::stack;

pub use algorithm::oids;
pub use format::{Form, Format};
pub use problem::Problem;

use algorithm::Algorithm;

use crate::{Error, Item, ParameterSet, PublicKey, SecretBytes, SecretKey, scheme::call};

/// The longest key file that is read: 16 MiB.
pub const MAX_LEN: usize = 16 << 20;

/// What a key file holds: at least one of the two keys, and both only in PEM, as a pair.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyFile {
    /// The format that the file was in.
    pub format: Format,
    /// The public key, if the file has one.
    pub public: Option<PublicKey<'static>>,
    /// The secret key, if the file has one.
    pub secret: Option<SecretKey>,
    /// The form that the public key was in.
    pub public_form: Option<Form>,
    /// The form that the secret key was in.
    pub secret_form: Option<Form>,
    /// Whether the public key came out of a certificate, **which was not verified**.
    pub is_from_certificate: bool,
    /// Whether the secret key was under a passphrase.
    pub is_encrypted: bool,
}

impl KeyFile {
    /// Reads a key file of either kind. A raw key needs `set`; any other must agree with it.
    pub fn decode(file: &[u8], set: Option<ParameterSet>) -> Result<Self, Error> {
        Self::read(file, set, None, None)
    }
}

/// What every format comes down to.
struct Key<'a> {
    set: ParameterSet,
    form: Form,
    content: Content<'a>,
}

enum Content<'a> {
    Public(&'a [u8]),
    /// The raw key in pieces, since some forms split or reorder it.
    Secret(Vec<&'a [u8]>),
}

impl PublicKey<'static> {
    /// Reads a public key in any [`Format`]. A raw key needs `set`; any other must agree with it.
    ///
    /// It may stand in an X.509 certificate. **That is not verified**: neither its signature nor its
    /// dates or uses are looked at.
    pub fn decode(file: &[u8], set: Option<ParameterSet>) -> Result<Self, Error> {
        KeyFile::read(file, set, Some(Item::PublicKey), None)?.into_public()
    }
}

impl PublicKey<'_> {
    /// The key as a file. A set without an OID has only the raw format.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        let der = || asn1::encode_public(self, Algorithm::for_writing(self.set(), format)?);
        match format {
            Format::Raw => Ok(self.as_bytes().to_vec()),
            Format::Der | Format::Botan => der(),
            Format::Pem | Format::BotanPem => {
                let der = der()?;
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
        KeyFile::read(file, set, Some(Item::SecretKey), None)?.into_secret()
    }

    /// Whether the key has a field for its seed that is all zeros, as one from
    /// [round 2](Form::Round2) has.
    pub fn lacks_seed(&self) -> bool {
        let set = self.set();
        guarded::<{ stack::LEAF }, _>(|| call!(set.lacks_seed(self.as_bytes())))
    }

    /// The key as a file, unencrypted. A set without an OID has only the raw format.
    ///
    /// A key that [lacks its seed](Self::lacks_seed) is refused. Some libraries rebuild the key pair
    /// from the seed, and without one they get a pair that anyone can compute.
    pub fn encode(&self, format: Format) -> Result<SecretBytes, Error> {
        if self.lacks_seed() {
            return Err(Error::Seedless);
        }
        self.encode_allowing_seedless(format)
    }

    /// Like [`encode`](Self::encode), for a file that no such library will read.
    pub fn encode_allowing_seedless(&self, format: Format) -> Result<SecretBytes, Error> {
        let der = || asn1::encode_secret(self, Algorithm::for_writing(self.set(), format)?);
        guarded::<{ stack::ENCODE }, _>(|| match format {
            Format::Raw => Ok(SecretBytes::copy_of(self.as_bytes())),
            Format::Der | Format::Botan => der(),
            Format::Pem | Format::BotanPem => {
                Ok(pem::encode_secret(pem::SECRET_LABEL, der()?.as_bytes())?)
            }
        })
    }
}
