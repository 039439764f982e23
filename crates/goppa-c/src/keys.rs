//! Generating and checking keys, rebuilding a public key, and wiping.

use std::ffi::{c_int, c_void};

use goppa::{Operation, SystemRandom, slices};
use zeroize::Zeroize;

use crate::{
    buffers::{self, Output},
    memory::Memory,
    random::{Callback, Generator},
    set::{self, Set},
    status::guard,
};

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_generate(
    set: Option<&Set>,
    public: *mut u8,
    public_len: usize,
    secret: *mut u8,
    secret_len: usize,
) -> c_int {
    guard(|| {
        let kem = set::kem(set)?;
        let outputs = [
            Output::public_key(kem.set(), public, public_len),
            Output::secret_key(kem.set(), secret, secret_len),
        ];
        // SAFETY: the crate's contract.
        let ([public, secret], []) = unsafe { buffers::borrow(outputs, []) }?;
        let mut workspace = Memory::workspace(kem, Operation::Generate)?;
        slices::generate(kem, &mut SystemRandom, public, secret, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_generate_with(
    set: Option<&Set>,
    public: *mut u8,
    public_len: usize,
    secret: *mut u8,
    secret_len: usize,
    random: Callback,
    context: *mut c_void,
) -> c_int {
    guard(|| {
        let (kem, mut random) = (set::kem(set)?, Generator::Callers(random, context));
        let outputs = [
            Output::public_key(kem.set(), public, public_len),
            Output::secret_key(kem.set(), secret, secret_len),
        ];
        // SAFETY: the crate's contract.
        let ([public, secret], []) = unsafe { buffers::borrow(outputs, []) }?;
        let mut workspace = Memory::workspace(kem, Operation::Generate)?;
        slices::generate(kem, random.checked()?, public, secret, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_generate_from_seed(
    set: Option<&Set>,
    public: *mut u8,
    public_len: usize,
    secret: *mut u8,
    secret_len: usize,
    seed: *const u8,
    seed_len: usize,
) -> c_int {
    guard(|| {
        let kem = set::kem(set)?;
        let outputs = [
            Output::public_key(kem.set(), public, public_len),
            Output::secret_key(kem.set(), secret, secret_len),
        ];
        // SAFETY: the crate's contract.
        let ([public, secret], [seed]) = unsafe { buffers::borrow(outputs, [(seed, seed_len)]) }?;
        let mut workspace = Memory::workspace(kem, Operation::Generate)?;
        slices::generate_from_seed(kem, seed, public, secret, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_check_secret_key(
    set: Option<&Set>,
    secret: *const u8,
    secret_len: usize,
) -> c_int {
    guard(|| {
        let kem = set::kem(set)?;
        // SAFETY: the crate's contract.
        let ([], [secret]) = unsafe { buffers::borrow([], [(secret, secret_len)]) }?;
        let mut workspace = Memory::workspace(kem, Operation::Decapsulate)?;
        slices::check_secret_key(kem, secret, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_public_key(
    set: Option<&Set>,
    public: *mut u8,
    public_len: usize,
    secret: *const u8,
    secret_len: usize,
) -> c_int {
    guard(|| {
        let kem = set::kem(set)?;
        let public = Output::public_key(kem.set(), public, public_len);
        // SAFETY: the crate's contract.
        let ([public], [secret]) = unsafe { buffers::borrow([public], [(secret, secret_len)]) }?;
        let mut workspace = Memory::workspace(kem, Operation::Generate)?;
        slices::public_key(kem, secret, public, workspace.bytes())?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn goppa_wipe(bytes: *mut c_void, len: usize) {
    // SAFETY: the crate's contract.
    if let Some(bytes) = unsafe { buffers::uninitialised(bytes.cast(), len) } {
        bytes.zeroize();
    }
}
