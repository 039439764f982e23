//! `goppa_prepared_public`: a public key readied for repeated use.

use std::{ffi::c_int, mem::MaybeUninit};

use goppa::{Kem, OneCallRandom, Operation, slices::PreparedPublicKey};

use crate::{
    buffers::{self, Output},
    memory::{self, Memory},
    set::{self, Set},
    status::{Fault, guard},
};

struct Prepared {
    key: PreparedPublicKey<'static>,
    kem: Kem,
    /// The raw key, and what was made of it.
    _storage: Memory,
}

/// The header lets threads share a key, and no call from C would show that they cannot.
const _: fn(PreparedPublicKey<'static>) -> Box<dyn Send + Sync> = |key| Box::new(key);

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_prepared_public_new(
    set: Option<&Set>,
    prepared: Option<&mut MaybeUninit<*mut Prepared>>,
    public: *const u8,
    public_len: usize,
) -> c_int {
    guard(|| {
        memory::new_handle(prepared, || {
            let kem = set::kem(set)?;
            // SAFETY: the crate's contract.
            let ([], [public]) = unsafe { buffers::borrow([], [(public, public_len)]) }?;
            if public.len() != kem.set().public_key_len() {
                return Err(Fault::PublicKeyLength);
            }
            let mut workspace = Memory::workspace(kem, Operation::Encapsulate)?;
            let mut storage = Memory::new(public.len() + kem.set().prepared_public_key_len())?;
            // SAFETY: only `key` uses the bytes, and it lives no longer than `Prepared`.
            let (copy, rest) = unsafe { storage.lend() }.split_at_mut(public.len());
            copy.copy_from_slice(public);
            Ok(Prepared {
                key: PreparedPublicKey::new(kem, copy, rest, workspace.bytes())?,
                kem,
                _storage: storage,
            })
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_prepared_public_encapsulate_batch(
    prepared: Option<&Prepared>,
    ciphertexts: *mut u8,
    ciphertexts_len: usize,
    shared: *mut u8,
    shared_len: usize,
) -> c_int {
    guard(|| {
        let Prepared { key, kem, .. } = prepared.ok_or(Fault::Null)?;
        let count = buffers::batch_count(kem.set(), ciphertexts_len)?;
        let outputs = [
            Output::ciphertexts(kem.set(), count, ciphertexts, ciphertexts_len),
            Output::shared_secrets(kem.set(), count, shared, shared_len),
        ];
        // SAFETY: the crate's contract.
        let ([ciphertexts, shared], []) = unsafe { buffers::borrow(outputs, []) }?;
        let mut workspace = Memory::for_batch(*kem, Operation::EncapsulateBatch, count)?;
        let random = &mut OneCallRandom::default();
        key.encapsulate_batch(random, ciphertexts, shared, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_prepared_public_free(prepared: *mut Prepared) {
    // SAFETY: the crate's contract.
    unsafe { memory::free_handle(prepared) };
}
