//! Public keys in NOR flash, through the traits of `embedded-storage` 0.3.
//!
//! The key lies there raw, so flash that is mapped into memory can also be handed to
//! [`slices::encapsulate`] as a slice, which is faster. Buffers follow the rules of [`slices`].

mod words;

use core::fmt;

use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};
use goppa_arch::wipe;

use crate::slices::{self, Encapsulation, check};
use crate::{Error, Failure, Item, Kem, Operation, ParameterSet, Random};
use words::Words;

/// Bytes of the key that are read at a time. Classic McEliece is fastest on whole triples of rows, and
/// each read has a fixed cost.
const fn piece_len(set: ParameterSet) -> usize {
    match set.lengths().key_row {
        row if row < set.public_key_len() => 1500_usize.next_multiple_of(3 * row),
        _ => 512,
    }
}

/// Why a call on flash failed. `E` is the driver's error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlashError<E> {
    /// A cause that has nothing to do with the flash.
    Kem(Error),
    /// The driver failed to erase, write or read.
    Driver(E),
    /// The key's offset is not a multiple of the flash's erase size, or for reading its read size.
    Misaligned,
    /// The key would end past the flash's capacity.
    OutOfBounds,
}

/// The least workspace for [`generate`] on flash of type `F`. It may change between versions.
#[inline(always)]
pub const fn generate_workspace_len<F: NorFlash>(set: ParameterSet) -> usize {
    set.workspace_len(Operation::Generate) + Words::<F>::buffer_len(set)
}

/// The least workspace for [`encapsulate`] on flash of type `F`. It may change between versions.
#[inline(always)]
pub const fn encapsulate_workspace_len<F: ReadNorFlash>(set: ParameterSet) -> usize {
    set.workspace_len(Operation::EncapsulateInPieces)
        + piece_len(set).next_multiple_of(F::READ_SIZE)
        + 3
}

/// Like [`slices::generate`], but writes the public key to `flash` at `offset`, the start of a page.
///
/// The pages that the key touches are erased whole, though not before there is a key to write. Each
/// word is then programmed once. If the driver fails, `secret` is zeroed. What a failure or a power cut
/// leaves in those pages is refused as [blank](Error::BlankPublicKey). A write size over 256 bytes does not compile.
#[inline(always)]
pub fn generate<F: NorFlash>(
    kem: impl Into<Kem>,
    random: &mut (impl Random + ?Sized),
    flash: &mut F,
    offset: u32,
    secret: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), FlashError<F::Error>> {
    let kem @ Kem { set, .. } = kem.into();
    check::secret_key(set, secret)?;
    let end = end_of_key(set, flash, offset, F::ERASE_SIZE)?;
    let (workspace, buffer) = check::at_least(
        set,
        Item::Workspace,
        generate_workspace_len::<F>(set),
        workspace,
    )?
    .split_at_mut(set.workspace_len(Operation::Generate));

    let mut words = Words::new(set, flash, offset..end, buffer);
    let mut cause = None;
    let mut sink = |position: usize, bytes: &[u8]| {
        words.write_at(position, bytes).map_err(|error| {
            cause = Some(error);
            Failure::new()
        })
    };
    let result = slices::generate_to_sink(kem, random, &mut sink, secret, workspace);
    wipe(buffer);
    result.map_err(|error| cause.map_or(FlashError::Kem(error), FlashError::Driver))
}

/// Like [`slices::encapsulate`], but reads the public key from `flash` at `offset`, piece by piece.
#[inline(always)]
pub fn encapsulate<F: ReadNorFlash>(
    kem: impl Into<Kem>,
    flash: &mut F,
    offset: u32,
    random: &mut (impl Random + ?Sized),
    ciphertext: &mut [u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), FlashError<F::Error>> {
    let kem @ Kem { set, .. } = kem.into();
    check::single(set, ciphertext, shared)?;
    let end = end_of_key(set, flash, offset, F::READ_SIZE)?;
    let (workspace, buffer) = check::at_least(
        set,
        Item::Workspace,
        encapsulate_workspace_len::<F>(set),
        workspace,
    )?
    .split_at_mut(set.workspace_len(Operation::EncapsulateInPieces));
    // Rows are read fastest from an address that is a multiple of four.
    let skip = buffer.as_ptr().addr().wrapping_neg() % 4;
    let buffer = &mut buffer[skip..][..piece_len(set).next_multiple_of(F::READ_SIZE)];
    ciphertext.fill(0);
    shared.fill(0);

    let mut encapsulation = Encapsulation::start(kem, random, workspace)?;
    for address in (offset..end).step_by(buffer.len()) {
        let len = buffer.len().min(encapsulation.remaining());
        let whole_reads = &mut buffer[..len.next_multiple_of(F::READ_SIZE)];
        flash
            .read(address, whole_reads)
            .map_err(FlashError::Driver)?;
        encapsulation.absorb(&buffer[..len])?;
    }
    Ok(encapsulation.finish(ciphertext, shared)?)
}

/// Where a key at `offset` ends in whole units of `unit` bytes, if it starts on one and fits.
#[inline(always)]
fn end_of_key<F: ReadNorFlash>(
    set: ParameterSet,
    flash: &F,
    offset: u32,
    unit: usize,
) -> Result<u32, FlashError<F::Error>> {
    if !(offset as usize).is_multiple_of(unit) {
        return Err(FlashError::Misaligned);
    }
    offset
        .checked_add(set.public_key_len().next_multiple_of(unit) as u32)
        .filter(|&end| end as usize <= flash.capacity())
        .ok_or(FlashError::OutOfBounds)
}

impl<E> From<Error> for FlashError<E> {
    fn from(error: Error) -> Self {
        Self::Kem(error)
    }
}

impl<E: fmt::Debug> fmt::Display for FlashError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kem(error) => error.fmt(f),
            Self::Driver(error) => write!(f, "the flash driver failed: {error:?}"),
            Self::Misaligned => {
                f.write_str("the public key's offset is not aligned for this flash")
            }
            Self::OutOfBounds => f.write_str("the public key would end past the end of the flash"),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for FlashError<E> {}
