//! Goppa as a WebAssembly module with no bindings generator. `run.mjs` is its host.

use goppa::{Backend, ParameterSet, kat};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Fills `len` bytes from the host's cryptographic generator.
    fn fill_random(bytes: *mut u8, len: usize);
    /// Reads a set's name and its record 0, as text.
    fn take_record(name: *const u8, name_len: usize, record: *const u8, record_len: usize);
}

/// Hands the host record 0 of every set.
// SAFETY: nothing else has this name.
#[unsafe(no_mangle)]
pub extern "C" fn give_records() {
    assert_eq!(Backend::best(), Backend::Portable);
    for &set in ParameterSet::ALL {
        let (name, record) = (set.name(), kat::records(set).next().unwrap().unwrap());
        // SAFETY: the host only reads these two strings, during the call.
        unsafe { take_record(name.as_ptr(), name.len(), record.as_ptr(), record.len()) };
    }
}

/// Whether a key exchange on the host's randomness gives both sides the same secret.
// SAFETY: nothing else has this name.
#[unsafe(no_mangle)]
pub extern "C" fn exchange_agrees() -> bool {
    let mut random = |bytes: &mut [u8]| {
        // SAFETY: the host writes only this slice, during the call.
        unsafe { fill_random(bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    };
    let set = ParameterSet::McEliece348864f;
    let (public, secret) = set.generate_with(&mut random).unwrap();
    let (ciphertext, shared) = public.encapsulate_with(&mut random).unwrap();
    secret.decapsulate(&ciphertext).unwrap() == shared
}
