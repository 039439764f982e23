//! `goppa_prepared`: a secret key readied for repeated use.

use std::{ffi::c_int, mem::MaybeUninit};

use goppa::{Kem, Operation, slices::PreparedKey};

use crate::{
    buffers::{self, Output},
    memory::{self, Memory},
    set::{self, Set},
    status::{Fault, guard},
};

/// Fields drop in order, so the key wipes its storage before that is freed.
struct Prepared {
    key: PreparedKey<'static>,
    kem: Kem,
    _storage: Memory,
}

/// The header lets threads share a key, and no call from C would show that they cannot.
const _: fn(PreparedKey<'static>) -> Box<dyn Send + Sync> = |key| Box::new(key);

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_prepared_new(
    set: Option<&Set>,
    prepared: Option<&mut MaybeUninit<*mut Prepared>>,
    secret: *const u8,
    secret_len: usize,
) -> c_int {
    guard(|| {
        memory::new_handle(prepared, || {
            let kem = set::kem(set)?;
            // SAFETY: the crate's contract.
            let ([], [secret]) = unsafe { buffers::borrow([], [(secret, secret_len)]) }?;
            let mut workspace = Memory::workspace(kem, Operation::Decapsulate)?;
            let mut storage = Memory::new(kem.set().prepared_key_len())?;
            // SAFETY: only `key` uses the bytes, and `Prepared` drops it first.
            let key = PreparedKey::new(kem, secret, unsafe { storage.lend() }, workspace.bytes())?;
            Ok(Prepared {
                key,
                kem,
                _storage: storage,
            })
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_prepared_decapsulate(
    prepared: Option<&Prepared>,
    shared: *mut u8,
    shared_len: usize,
    ciphertext: *const u8,
    ciphertext_len: usize,
) -> c_int {
    guard(|| {
        let Prepared { key, kem, .. } = prepared.ok_or(Fault::Null)?;
        let shared = Output::shared_secrets(kem.set(), 1, shared, shared_len);
        // SAFETY: the crate's contract.
        let ([shared], [ciphertext]) =
            unsafe { buffers::borrow([shared], [(ciphertext, ciphertext_len)]) }?;
        let mut workspace = Memory::workspace(*kem, Operation::Decapsulate)?;
        key.decapsulate(ciphertext, shared, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_prepared_decapsulate_batch(
    prepared: Option<&Prepared>,
    shared: *mut u8,
    shared_len: usize,
    ciphertexts: *const u8,
    ciphertexts_len: usize,
) -> c_int {
    guard(|| {
        let Prepared { key, kem, .. } = prepared.ok_or(Fault::Null)?;
        let count = buffers::batch_count(kem.set(), ciphertexts_len)?;
        let shared = Output::shared_secrets(kem.set(), count, shared, shared_len);
        // SAFETY: the crate's contract.
        let ([shared], [ciphertexts]) =
            unsafe { buffers::borrow([shared], [(ciphertexts, ciphertexts_len)]) }?;
        let mut workspace = Memory::for_batch(*kem, Operation::DecapsulateBatch, count)?;
        key.decapsulate_batch(ciphertexts, shared, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_prepared_free(prepared: *mut Prepared) {
    // SAFETY: the crate's contract.
    unsafe { memory::free_handle(prepared) };
}
