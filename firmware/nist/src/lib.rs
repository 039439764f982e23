//! NIST's three KEM functions for the set in `GOPPA_SET`. `api.h.in` has their contract.
//!
//! C's pointers arrive as references to arrays, so C must keep to that contract. Workspaces are on
//! the stack, which makes the functions reentrant and leaves the library without static RAM.

#![no_std]

mod system;

use core::ffi::c_int;

use goppa::{Operation, slices};
use system::{random, status, with_workspace};

include!(concat!(env!("OUT_DIR"), "/set.rs"));

type PublicKey = [u8; SET.public_key_len()];
type SecretKey = [u8; SET.secret_key_len()];
type Ciphertext = [u8; SET.ciphertext_len()];
type SharedSecret = [u8; SET.shared_secret_len()];

// SAFETY: a program links one library with NIST's names.
#[unsafe(no_mangle)]
pub extern "C" fn crypto_kem_keypair(public: &mut PublicKey, secret: &mut SecretKey) -> c_int {
    with_workspace::<{ SET.workspace_len(Operation::Generate) }>(|workspace| {
        status(slices::generate(
            SET,
            &mut random,
            public,
            secret,
            workspace,
        ))
    })
}

// SAFETY: as above.
#[unsafe(no_mangle)]
pub extern "C" fn crypto_kem_enc(
    ciphertext: &mut Ciphertext,
    shared: &mut SharedSecret,
    public: &PublicKey,
) -> c_int {
    with_workspace::<{ SET.workspace_len(Operation::Encapsulate) }>(|workspace| {
        let result = slices::encapsulate(SET, public, &mut random, ciphertext, shared, workspace);
        status(result)
    })
}

// SAFETY: as above.
#[unsafe(no_mangle)]
pub extern "C" fn crypto_kem_dec(
    shared: &mut SharedSecret,
    ciphertext: &Ciphertext,
    secret: &SecretKey,
) -> c_int {
    with_workspace::<{ SET.workspace_len(Operation::Decapsulate) }>(|workspace| {
        let result = slices::decapsulate(SET, secret, ciphertext, shared, workspace);
        // Padding is public, and this is how other C libraries report it.
        status(result.inspect_err(|_| shared.fill(0xff)))
    })
}
