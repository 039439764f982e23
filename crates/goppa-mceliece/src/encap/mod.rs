//! Encapsulation: to a whole key, to a key in pieces, and in batches.

mod batch;
pub mod sample;
pub mod syndrome;

use crate::dispatch::Machine;
use crate::params::{Params, padding_mask};
use crate::{Error, Random, session_key};
use bytemuck::Pod;
use goppa_arch::Cpu;
use goppa_base::shake::Sponge;
use goppa_base::workspace::{Wiped, Workspace, largest, room, unaligned};
use sample::{error_len, sampling_room};

pub use batch::encapsulate_batch;
pub use sample::MAX_SAMPLING_ATTEMPTS;

impl Params {
    /// Bytes of workspace for [`encapsulate`] and [`Encapsulation`].
    #[inline]
    pub const fn encap_workspace_len(self) -> usize {
        unaligned(self.encap_room())
    }

    /// The error vector comes last. Before it lie, in turn, sampling's scratch, the syndrome so far
    /// and the sponge.
    const fn encap_room(self) -> usize {
        let absorbing = room(&[shifted_tail_len(self), self.syndrome_len()]);
        let front = largest(&[absorbing, room(&[size_of::<Sponge>()])]);
        largest(&[sampling_room(self), front + error_len(self)])
    }
}

/// A tail that begins inside a byte of the error vector needs a copy of its own.
const fn shifted_tail_len(params: Params) -> usize {
    if params.r().is_multiple_of(8) {
        0
    } else {
        params.row_len()
    }
}

/// Checks the padding bits of a public key.
pub fn check_public_key(params: Params, public: &[u8]) -> Result<(), Error> {
    let padding = padding_mask(params.n() - params.r());
    let mut rows = public.chunks_exact(params.row_len());
    if padding != 0 && rows.any(|row| row[row.len() - 1] & padding != 0) {
        return Err(Error::PublicKeyPadding);
    }
    Ok(())
}

/// Writes a ciphertext and its shared secret, or on an error zeros.
#[inline]
pub fn encapsulate(
    cpu: Cpu,
    params: Params,
    public: &[u8],
    random: &mut Random,
    ciphertext: &mut [u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    dispatch!(
        cpu,
        ENCAP,
        encapsulate_with(
            params,
            public: &'a [u8],
            random: &'a mut Random<'a>,
            ciphertext: &'a mut [u8],
            shared: &'a mut [u8],
            workspace: &'a mut [u8]
        ) -> Result<(), Error>
    )
}

fn encapsulate_with<K: Machine, const M: usize>(
    params: Params,
    public: &[u8],
    random: &mut Random,
    ciphertext: &mut [u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let workspace = Wiped(&mut workspace[..params.encap_workspace_len()]);
    ciphertext.fill(0);
    shared.fill(0);
    start::<K, M>(params, random, workspace.0)?;
    absorb::<K, M>(params, 0, public, workspace.0)?;
    finish::<K, M>(params, ciphertext, shared, workspace.0);
    Ok(())
}

/// An encapsulation that takes the public key in order, in pieces of any size.
///
/// The workspace holds the error vector until this is finished or dropped.
pub struct Encapsulation<'w> {
    cpu: Cpu,
    params: Params,
    workspace: Wiped<'w>,
    offset: usize,
    padding: Result<(), Error>,
}

impl<'w> Encapsulation<'w> {
    /// Samples the error vector.
    #[inline]
    pub fn start(
        cpu: Cpu,
        params: Params,
        random: &mut Random,
        workspace: &'w mut [u8],
    ) -> Result<Self, Error> {
        let wiped = Wiped(&mut workspace[..params.encap_workspace_len()]);
        let workspace = &mut *wiped.0;
        dispatch!(
            cpu,
            ENCAP,
            start(params, random: &'a mut Random<'a>, workspace: &'a mut [u8]) -> Result<(), Error>
        )?;
        Ok(Self {
            cpu,
            params,
            workspace: wiped,
            offset: 0,
            padding: Ok(()),
        })
    }

    /// Bytes of the key that are still to come.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.params.public_key_len() - self.offset
    }

    /// Takes the next bytes of the key, at most [`Self::remaining`].
    #[inline]
    pub fn absorb(&mut self, piece: &[u8]) {
        assert!(piece.len() <= self.remaining());
        let (params, offset, workspace) = (self.params, self.offset, &mut *self.workspace.0);
        let padding = dispatch!(
            self.cpu,
            ENCAP,
            absorb(params, offset: usize, piece: &'a [u8], workspace: &'a mut [u8])
                -> Result<(), Error>
        );
        self.padding = self.padding.and(padding);
        self.offset += piece.len();
    }

    /// Writes the ciphertext and its shared secret, or on an error zeros. Nothing may remain.
    #[inline]
    pub fn finish(self, ciphertext: &mut [u8], shared: &mut [u8]) -> Result<(), Error> {
        assert!(self.remaining() == 0);
        ciphertext.fill(0);
        shared.fill(0);
        self.padding?;
        let (params, workspace) = (self.params, &mut *self.workspace.0);
        dispatch!(
            self.cpu,
            ENCAP,
            finish(
                params,
                ciphertext: &'a mut [u8],
                shared: &'a mut [u8],
                workspace: &'a mut [u8]
            ) -> ()
        );
        Ok(())
    }
}

/// The part of the workspace that is used, from its first aligned byte.
#[inline(always)]
fn memory<T: Pod>(params: Params, workspace: &mut [u8]) -> &mut [T] {
    Workspace::new(workspace).take_bytes(params.encap_room())
}

/// The error vector, and the room before it.
#[inline(always)]
fn error_and_front(params: Params, workspace: &mut [u8]) -> (&[u8], &mut [u8]) {
    let (front, error) =
        memory(params, workspace).split_at_mut(params.encap_room() - error_len(params));
    (&error[..params.n() / 8], front)
}

/// The syndrome so far, and the shifted tail if there is one.
#[inline(always)]
fn syndrome_and_tail(params: Params, front: &mut [u8]) -> (&mut [u8], &mut [u8]) {
    let mut front = Workspace::new(front);
    (
        front.take(params.syndrome_len()),
        front.take(shifted_tail_len(params)),
    )
}

#[inline(always)]
fn start<K: Machine, const M: usize>(
    params: Params,
    random: &mut Random,
    workspace: &mut [u8],
) -> Result<(), Error> {
    sample::sample::<K::V>(params, random, memory(params, workspace))?;
    let (error, front) = error_and_front(params, workspace);
    let (syndrome, shifted_tail) = syndrome_and_tail(params, front);
    syndrome::copy_head(params, error, syndrome);
    if !shifted_tail.is_empty() {
        syndrome::copy_tail(params, error, shifted_tail);
    }
    Ok(())
}

#[inline(always)]
fn absorb<K: Machine, const M: usize>(
    params: Params,
    offset: usize,
    piece: &[u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let (error, front) = error_and_front(params, workspace);
    let (syndrome, tail) = match syndrome_and_tail(params, front) {
        (syndrome, []) => (syndrome, &error[params.r() / 8..]),
        (syndrome, shifted) => (syndrome, &*shifted),
    };
    match syndrome::add_piece::<K::V>(params, tail, offset, piece, syndrome) {
        true => Ok(()),
        false => Err(Error::PublicKeyPadding),
    }
}

#[inline(always)]
fn finish<K: Machine, const M: usize>(
    params: Params,
    ciphertext: &mut [u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) {
    let (error, front) = error_and_front(params, workspace);
    let (syndrome, confirmation) = ciphertext.split_at_mut(params.syndrome_len());
    syndrome.copy_from_slice(syndrome_and_tail(params, front).0);
    let sponge = &mut Workspace::new(front).take(1)[0];
    if params.confirmation {
        session_key::confirmation::<K::V>(sponge, error, confirmation);
    }
    session_key::shared_secret::<K::V>(sponge, session_key::ACCEPTED, error, ciphertext, shared);
}
