//! Decapsulating: with a raw secret key, or with one prepared for repeated use.

use core::fmt;

use goppa_arch::{IS_MICROCONTROLLER, wipe};

use super::{bridge::explain, check, check_secret_key};
use crate::{Error, Item, Kem, Operation, scheme::call};

/// Recovers the shared secret in `ciphertext`. A well-formed ciphertext that does not decode yields
/// a pseudorandom secret, and nothing tells the two cases apart. So does a damaged key, which is
/// what [`check_secret_key`] is for. The workspace is [`Operation::Decapsulate`]'s.
#[inline(always)]
pub fn decapsulate(
    kem: impl Into<Kem>,
    secret: &[u8],
    ciphertext: &[u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let Kem { set, cpu } = kem.into();
    check::secret_key(set, secret)?;
    check::single(set, ciphertext, shared)?;
    // There FrodoKEM makes fewer passes over its matrix if it has more room.
    let most = set.workspace_len(match IS_MICROCONTROLLER {
        true => Operation::DecapsulateBatch,
        false => Operation::Decapsulate,
    });
    let len = workspace
        .len()
        .clamp(set.workspace_len(Operation::Decapsulate), most);
    let workspace = check::at_least(set, Item::Workspace, len, workspace)?;
    explain(
        set,
        call!(set.decapsulate(cpu, secret, ciphertext, shared, workspace)),
    )
}

/// A secret key with the work that all its decapsulations share already done.
///
/// Its bytes belong to one back end and one version, so they cannot be read or saved. Dropping it
/// wipes the storage.
pub struct PreparedKey<'s> {
    kem: Kem,
    storage: &'s mut [u8],
}

impl<'s> PreparedKey<'s> {
    /// [Checks](check_secret_key) `secret` and prepares it in `storage`, which has at least the
    /// set's `prepared_key_len` bytes. The workspace is [`Operation::Decapsulate`]'s.
    #[inline(always)]
    pub fn new(
        kem: impl Into<Kem>,
        secret: &[u8],
        storage: &'s mut [u8],
        workspace: &mut [u8],
    ) -> Result<Self, Error> {
        let kem @ Kem { set, cpu } = kem.into();
        check::secret_key(set, secret)?;
        let storage = check::at_least(set, Item::PreparedKey, set.prepared_key_len(), storage)?;
        let workspace = check::workspace(set, Operation::Decapsulate, workspace)?;
        check_secret_key(kem, secret, workspace)?;
        call!(set.prepare(cpu, secret, storage, workspace));
        Ok(Self { kem, storage })
    }

    /// Gives the same bytes as [`decapsulate`]. The workspace is [`Operation::Decapsulate`]'s.
    #[inline(always)]
    pub fn decapsulate(
        &self,
        ciphertext: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        check::single(self.kem.set, ciphertext, shared)?;
        let workspace = check::workspace(self.kem.set, Operation::Decapsulate, workspace)?;
        decapsulate_prepared(self.kem, self.storage, ciphertext, shared, workspace)
    }

    /// Decapsulates any number of ciphertexts, back to back. One with padding bits set fails the
    /// whole batch. The workspace is [`Operation::DecapsulateBatch`]'s.
    #[inline(always)]
    pub fn decapsulate_batch(
        &self,
        ciphertexts: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        let (set, operation) = (self.kem.set, Operation::DecapsulateBatch);
        let workspace = check::batch(set, operation, ciphertexts, shared, workspace)?;
        decapsulate_prepared(self.kem, self.storage, ciphertexts, shared, workspace)
    }
}

impl Drop for PreparedKey<'_> {
    fn drop(&mut self) {
        wipe(self.storage);
    }
}

impl fmt::Debug for PreparedKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PreparedKey({}, <redacted>)", self.kem.set)
    }
}

/// Decapsulates with a prepared key's bytes. The caller has checked every length.
#[inline(always)]
pub(crate) fn decapsulate_prepared(
    Kem { set, cpu }: Kem,
    prepared: &[u8],
    ciphertexts: &[u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    explain(
        set,
        call!(set.decapsulate_prepared(cpu, prepared, ciphertexts, shared, workspace)),
    )
}
