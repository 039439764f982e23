//! The public key, owned or borrowed.

use alloc::{vec, vec::Vec};
use core::fmt;

use super::{SecretBytes, SharedSecret, bytes::AlignedBytes, workspace};
use crate::{
    Backend, Error, Kem, Operation, ParameterSet, Random,
    scheme::call,
    slices::{PreparedPublicKey, blank, bridge, check, encap::encapsulate_checked},
};

/// A well-formed public key. `PublicKey<'static>` owns its bytes; one from
/// [`borrowed`](Self::borrowed) does not.
#[derive(Clone)]
pub struct PublicKey<'a> {
    pub(super) kem: Kem,
    storage: Storage<'a>,
    /// What [`Self::prepare`] has made for the back end in `kem`.
    prepared: Option<AlignedBytes>,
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
            prepared: None,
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
            prepared: None,
        })
    }

    /// Copies the bytes if they are borrowed.
    pub fn into_owned(self) -> PublicKey<'static> {
        let bytes = match self.storage {
            Storage::Owned(bytes) => bytes,
            Storage::Borrowed(bytes) => AlignedBytes::copy_of(bytes),
        };
        PublicKey {
            prepared: self.prepared,
            ..PublicKey::new(self.kem, bytes)
        }
    }

    /// The same key on another back end.
    pub fn with_backend(mut self, backend: Backend) -> Result<Self, Error> {
        self.kem = self.kem.set.with_backend(backend)?;
        if self.prepared.take().is_some() {
            self.prepared = self.preparation();
        }
        Ok(self)
    }

    /// The same key, with the work that all encapsulations to it share already done. It takes
    /// [`prepared_public_key_len`](ParameterSet::prepared_public_key_len) more bytes. Only FrodoKEM gains.
    #[must_use]
    pub fn prepare(&self) -> Self {
        Self {
            kem: self.kem,
            storage: self.storage.clone(),
            prepared: self.preparation(),
        }
    }

    fn preparation(&self) -> Option<AlignedBytes> {
        let kem @ Kem { set, cpu } = self.kem;
        (set.prepared_public_key_len() > 0).then(|| {
            let mut bytes = AlignedBytes::zeroed(set.prepared_public_key_len());
            let workspace = &mut workspace(kem, Operation::Encapsulate);
            call!(set.prepare_public(cpu, self.as_bytes(), &mut bytes, workspace));
            bytes
        })
    }

    pub(super) fn as_prepared(&self) -> Option<PreparedPublicKey<'_>> {
        Some(PreparedPublicKey {
            kem: self.kem,
            public: self.as_bytes(),
            storage: self.prepared.as_deref()?,
        })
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
        let workspace = &mut workspace(self.kem, Operation::Encapsulate);
        let (public, sent) = (self.as_bytes(), shared.as_mut_bytes());
        match self.as_prepared() {
            Some(key) => key.encapsulate(random, &mut ciphertext, sent, workspace),
            None => encapsulate_checked(self.kem, public, random, &mut ciphertext, sent, workspace),
        }?;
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
