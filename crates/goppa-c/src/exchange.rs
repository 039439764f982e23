//! Encapsulating and decapsulating with raw keys.

use std::ffi::{c_int, c_void};

use goppa::{OneCallRandom, Operation, slices};

use crate::{
    buffers::{self, Output},
    memory::Memory,
    random::{Callback, Generator},
    set::{self, Set},
    status::{Fault, guard},
};

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_encapsulate(
    set: Option<&Set>,
    ciphertext: *mut u8,
    ciphertext_len: usize,
    shared: *mut u8,
    shared_len: usize,
    public: *const u8,
    public_len: usize,
) -> c_int {
    guard(|| {
        let kem = set::kem(set)?;
        let outputs = [
            Output::ciphertexts(kem.set(), 1, ciphertext, ciphertext_len),
            Output::shared_secrets(kem.set(), 1, shared, shared_len),
        ];
        // SAFETY: the crate's contract.
        let ([ciphertext, shared], [public]) =
            unsafe { buffers::borrow(outputs, [(public, public_len)]) }?;
        let mut workspace = Memory::workspace(kem, Operation::Encapsulate)?;
        let random = &mut OneCallRandom::default();
        slices::encapsulate(kem, public, random, ciphertext, shared, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_encapsulate_batch(
    set: Option<&Set>,
    ciphertexts: *mut u8,
    ciphertexts_len: usize,
    shared: *mut u8,
    shared_len: usize,
    public: *const u8,
    public_len: usize,
) -> c_int {
    let outputs = [(ciphertexts, ciphertexts_len), (shared, shared_len)];
    // SAFETY: the crate's contract.
    guard(|| unsafe { batch(set, outputs, (public, public_len), &mut Generator::system()) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_encapsulate_with(
    set: Option<&Set>,
    ciphertexts: *mut u8,
    ciphertexts_len: usize,
    shared: *mut u8,
    shared_len: usize,
    public: *const u8,
    public_len: usize,
    random: Callback,
    context: *mut c_void,
) -> c_int {
    let outputs = [(ciphertexts, ciphertexts_len), (shared, shared_len)];
    let random = &mut Generator::Callers(random, context);
    // SAFETY: the crate's contract.
    guard(|| unsafe { batch(set, outputs, (public, public_len), random.checked()?) })
}

/// # Safety
/// The crate's contract.
unsafe fn batch(
    set: Option<&Set>,
    [ciphertexts, shared]: [(*mut u8, usize); 2],
    public: (*const u8, usize),
    random: &mut Generator,
) -> Result<(), Fault> {
    let kem = set::kem(set)?;
    let count = buffers::batch_count(kem.set(), ciphertexts.1)?;
    let outputs = [
        Output::ciphertexts(kem.set(), count, ciphertexts.0, ciphertexts.1),
        Output::shared_secrets(kem.set(), count, shared.0, shared.1),
    ];
    // SAFETY: the caller's word.
    let ([ciphertexts, shared], [public]) = unsafe { buffers::borrow(outputs, [public]) }?;
    let mut workspace = Memory::for_batch(kem, Operation::EncapsulateBatch, count)?;
    Ok(slices::encapsulate_batch(
        kem,
        public,
        random,
        ciphertexts,
        shared,
        workspace.bytes(),
    )?)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_decapsulate(
    set: Option<&Set>,
    shared: *mut u8,
    shared_len: usize,
    ciphertext: *const u8,
    ciphertext_len: usize,
    secret: *const u8,
    secret_len: usize,
) -> c_int {
    guard(|| {
        let kem = set::kem(set)?;
        // SAFETY: the crate's contract.
        let ([shared], [ciphertext, secret]) = unsafe {
            buffers::borrow(
                [Output::shared_secrets(kem.set(), 1, shared, shared_len)],
                [(ciphertext, ciphertext_len), (secret, secret_len)],
            )
        }?;
        let mut workspace = Memory::workspace(kem, Operation::Decapsulate)?;
        slices::decapsulate(kem, secret, ciphertext, shared, workspace.bytes())?;
        Ok(())
    })
}
