//! Encapsulating many times to one public key.

use core::fmt;

use super::{
    blank,
    bridge::{self, Bridge},
    check,
};
use crate::{Error, Item, Kem, Operation, Random, scheme::call};

/// A public key with the work that all encapsulations to it share already done. For FrodoKEM that is
/// the key's hash and the matrix A. Classic McEliece has no such work, and needs no storage.
///
/// Nothing in it is secret, and threads can share it.
#[derive(Clone, Copy)]
pub struct PreparedPublicKey<'s> {
    pub(crate) kem: Kem,
    pub(crate) public: &'s [u8],
    pub(crate) storage: &'s [u8],
}

impl<'s> PreparedPublicKey<'s> {
    /// Checks `public` and prepares it in `storage`, which has at least the set's
    /// `prepared_public_key_len` bytes. The workspace is [`Operation::Encapsulate`]'s.
    #[inline(always)]
    pub fn new(
        kem: impl Into<Kem>,
        public: &'s [u8],
        storage: &'s mut [u8],
        workspace: &mut [u8],
    ) -> Result<Self, Error> {
        let kem @ Kem { set, cpu } = kem.into();
        check::public_key(set, public)?;
        let len = set.prepared_public_key_len();
        let storage = check::at_least(set, Item::PreparedKey, len, storage)?;
        let workspace = check::workspace(set, Operation::Encapsulate, workspace)?;
        blank::check(public)?;
        bridge::explain(set, call!(set.check_public_key(public)))?;
        call!(set.prepare_public(cpu, public, storage, workspace));
        Ok(Self {
            kem,
            public,
            storage,
        })
    }

    /// Gives the same bytes as [`encapsulate`](super::encapsulate), in the same workspace.
    #[inline(always)]
    pub fn encapsulate(
        &self,
        random: &mut (impl Random + ?Sized),
        ciphertext: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        check::single(self.kem.set, ciphertext, shared)?;
        self.encapsulate_batch(random, ciphertext, shared, workspace)
    }

    /// Gives the same bytes as [`encapsulate_batch`](super::encapsulate_batch), in the same workspace.
    #[inline(always)]
    pub fn encapsulate_batch(
        &self,
        random: &mut (impl Random + ?Sized),
        ciphertexts: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        let (Kem { set, cpu }, key) = (self.kem, [self.public, self.storage]);
        let operation = Operation::EncapsulateBatch;
        let workspace = check::batch(set, operation, ciphertexts, shared, workspace)?;
        let bridge = Bridge::default();
        let random = &mut bridge.random(random);
        bridge.explain(
            set,
            call!(set.encapsulate_prepared(cpu, key, random, ciphertexts, shared, workspace)),
        )
    }
}

impl fmt::Debug for PreparedPublicKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PreparedPublicKey({})", self.kem.set)
    }
}
