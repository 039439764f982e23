//! Length checks. The scheme crates assume right lengths, so every call passes through here.

use crate::{Error, Item, Operation, ParameterSet};

#[inline(always)]
pub(crate) fn exactly(
    set: ParameterSet,
    item: Item,
    expected: usize,
    actual: usize,
) -> Result<(), Error> {
    if actual == expected {
        Ok(())
    } else {
        Err(Error::Length {
            item,
            set,
            expected,
            actual,
        })
    }
}

/// The first `expected` bytes of a buffer that may be longer.
#[inline(always)]
pub(crate) fn at_least(
    set: ParameterSet,
    item: Item,
    expected: usize,
    buffer: &mut [u8],
) -> Result<&mut [u8], Error> {
    let actual = buffer.len();
    buffer.get_mut(..expected).ok_or(Error::Length {
        item,
        set,
        expected,
        actual,
    })
}

#[inline(always)]
pub(crate) fn workspace(
    set: ParameterSet,
    operation: Operation,
    buffer: &mut [u8],
) -> Result<&mut [u8], Error> {
    at_least(set, Item::Workspace, set.workspace_len(operation), buffer)
}

#[inline(always)]
pub(crate) fn public_key(set: ParameterSet, bytes: &[u8]) -> Result<(), Error> {
    exactly(set, Item::PublicKey, set.public_key_len(), bytes.len())
}

#[inline(always)]
pub(crate) fn secret_key(set: ParameterSet, bytes: &[u8]) -> Result<(), Error> {
    exactly(set, Item::SecretKey, set.secret_key_len(), bytes.len())
}

#[inline(always)]
pub(crate) fn ciphertext(set: ParameterSet, bytes: &[u8]) -> Result<(), Error> {
    exactly(set, Item::Ciphertext, set.ciphertext_len(), bytes.len())
}

/// One ciphertext and its shared secret.
#[inline(always)]
pub(crate) fn single(set: ParameterSet, bytes: &[u8], shared: &[u8]) -> Result<(), Error> {
    ciphertext(set, bytes)?;
    exactly(
        set,
        Item::SharedSecret,
        set.shared_secret_len(),
        shared.len(),
    )
}

/// A whole number of ciphertexts, as many shared secrets, and a workspace for so many.
#[inline(always)]
pub(crate) fn batch<'w>(
    set: ParameterSet,
    operation: Operation,
    ciphertexts: &[u8],
    shared: &[u8],
    workspace: &'w mut [u8],
) -> Result<&'w mut [u8], Error> {
    let count = ciphertexts.len().div_ceil(set.ciphertext_len());
    salt(set, count)?;
    exactly(
        set,
        Item::CiphertextBatch,
        count * set.ciphertext_len(),
        ciphertexts.len(),
    )?;
    exactly(
        set,
        Item::SharedSecretBatch,
        count * set.shared_secret_len(),
        shared.len(),
    )?;
    let len = set.batch_workspace_len(operation, count);
    at_least(set, Item::Workspace, len, workspace)
}

/// An eFrodoKEM key is for few ciphertexts, and a batch is the one place where they can be counted.
#[inline(always)]
pub(crate) fn salt(set: ParameterSet, count: usize) -> Result<(), Error> {
    if count > set.lengths().max_ciphertexts {
        let salted = set.salted();
        return Err(Error::SaltNeeded { set, salted });
    }
    Ok(())
}
