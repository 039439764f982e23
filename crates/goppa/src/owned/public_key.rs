//! The public key, owned or borrowed.

use alloc::{vec, vec::Vec};
use core::fmt;

use super::{SecretBytes, SharedSecret, bytes::AlignedBytes, workspace};
use crate::{
    Backend, Error, Kem, Operation, ParameterSet, Random,
    scheme::call,
    slices::{blank, bridge, check, encap::encapsulate_checked},
};

/// A well-formed public key. `PublicKey<'static>` owns its bytes; one from
/// [`borrowed`](Self::borrowed) does not.
#[derive(Clone)]
pub struct PublicKey<'a> {
    pub(super) kem: Kem,
    storage: Storage<'a>,
}

#[derive(Clone)]
enum Storage<'a> {
    Owned(AlignedBytes),
    Borrowed(&'a [u8]),
}

impl PublicKey<'static> {
    pub(super) fn new(kem: Kem, bytes: AlignedBytes) -> Self {
        Self {
            kem,
            storage: Storage::Owned(bytes),
        }
    }

    /// Copies a raw key, after checking its length, its padding and that it is not blank.
    pub fn from_bytes(kem: impl Into<Kem>, bytes: &[u8]) -> Result<Self, Error> {
        PublicKey::borrowed(kem, bytes).map(PublicKey::into_owned)
    }
}

impl<'a> PublicKey<'a> {
    /// Uses a raw key where it lies, after the checks of [`from_bytes`](PublicKey::from_bytes).
    pub fn borrowed(kem: impl Into<Kem>, bytes: &'a [u8]) -> Result<Self, Error> {
        let kem @ Kem { set, .. } = kem.into();
        check::public_key(set, bytes)?;
        blank::check(bytes)?;
        bridge::explain(set, call!(set.check_public_key(bytes)))?;
        Ok(Self {
            kem,
            storage: Storage::Borrowed(bytes),
        })
    }

    /// Copies the bytes if they are borrowed.
    pub fn into_owned(self) -> PublicKey<'static> {
        let bytes = match self.storage {
            Storage::Owned(bytes) => bytes,
            Storage::Borrowed(bytes) => AlignedBytes::copy_of(bytes),
        };
        PublicKey::new(self.kem, bytes)
    }

    /// The same key on another back end.
    pub fn with_backend(mut self, backend: Backend) -> Result<Self, Error> {
        self.kem = self.kem.set.with_backend(backend)?;
        Ok(self)
    }

    /// The key's parameter set.
    pub fn set(&self) -> ParameterSet {
        self.kem.set
    }

    /// The back end that the key's operations run on.
    pub fn backend(&self) -> Backend {
        self.kem.backend()
    }

    /// The raw key.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.storage {
            Storage::Owned(bytes) => bytes,
            Storage::Borrowed(bytes) => bytes,
        }
    }

    /// Makes a ciphertext and the shared secret that it carries, with the operating system's
    /// generator.
    #[cfg(feature = "getrandom")]
    pub fn encapsulate(&self) -> Result<(Vec<u8>, SharedSecret), Error> {
        self.encapsulate_with(&mut crate::system::OneCallRandom::default())
    }

    /// Makes a ciphertext and the shared secret that it carries, with the caller's generator.
    pub fn encapsulate_with(
        &self,
        random: &mut (impl Random + ?Sized),
    ) -> Result<(Vec<u8>, SharedSecret), Error> {
        let mut ciphertext = vec![0; self.set().ciphertext_len()];
        let mut shared = SecretBytes::zeroed(self.set().shared_secret_len());
        encapsulate_checked(
            self.kem,
            self.as_bytes(),
            random,
            &mut ciphertext,
            shared.as_mut_bytes(),
            &mut workspace(self.kem, Operation::Encapsulate),
        )?;
        Ok((ciphertext, SharedSecret(shared)))
    }
}

impl AsRef<[u8]> for PublicKey<'_> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// Keys are equal if their sets and bytes are, whatever their back ends.
impl PartialEq for PublicKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.set() == other.set() && self.as_bytes() == other.as_bytes()
    }
}

impl Eq for PublicKey<'_> {}

impl fmt::Debug for PublicKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "PublicKey({}, {} bytes)",
            self.set(),
            self.as_bytes().len()
        )
    }
}
