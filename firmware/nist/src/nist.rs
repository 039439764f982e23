//! NIST's three KEM functions, and a key check, for the first set. Their workspaces are on the stack.

use core::ffi::c_int;

use goppa::{Operation, slices};

use crate::sets::FIRST as SET;
use crate::system::{Output, as_found, random};

const PUBLIC_LEN: usize = SET.public_key_len();
const SECRET_LEN: usize = SET.secret_key_len();
const CIPHERTEXT_LEN: usize = SET.ciphertext_len();
const SHARED_LEN: usize = SET.shared_secret_len();

// SAFETY: a program links one library with NIST's names.
#[unsafe(no_mangle)]
pub extern "C" fn crypto_kem_keypair(
    public: &mut Output<PUBLIC_LEN>,
    secret: &mut Output<SECRET_LEN>,
) -> c_int {
    let (public, secret) = (as_found(public), as_found(secret));
    with_workspace::<{ SET.workspace_len(Operation::Generate) }>(|workspace| {
        let result = slices::generate(SET, &mut random, public, secret, workspace);
        status(result)
    })
}

// SAFETY: as above.
#[unsafe(no_mangle)]
pub extern "C" fn crypto_kem_enc(
    ciphertext: &mut Output<CIPHERTEXT_LEN>,
    shared: &mut Output<SHARED_LEN>,
    public: &[u8; PUBLIC_LEN],
) -> c_int {
    let (ciphertext, shared) = (as_found(ciphertext), as_found(shared));
    with_workspace::<{ SET.workspace_len(Operation::Encapsulate) }>(|workspace| {
        let result = slices::encapsulate(SET, public, &mut random, ciphertext, shared, workspace);
        status(result)
    })
}

// SAFETY: as above.
#[unsafe(no_mangle)]
pub extern "C" fn crypto_kem_dec(
    shared: &mut Output<SHARED_LEN>,
    ciphertext: &[u8; CIPHERTEXT_LEN],
    secret: &[u8; SECRET_LEN],
) -> c_int {
    let shared = as_found(shared);
    with_workspace::<{ SET.workspace_len(Operation::Decapsulate) }>(|workspace| {
        let result = slices::decapsulate(SET, secret, ciphertext, shared, workspace);
        // Padding is public, and this is how other C libraries report it.
        status(result.inspect_err(|_| shared.fill(0xff)))
    })
}

// SAFETY: as above.
#[unsafe(no_mangle)]
pub extern "C" fn crypto_kem_check_secret_key(secret: &[u8; SECRET_LEN]) -> c_int {
    with_workspace::<{ SET.workspace_len(Operation::Decapsulate) }>(|workspace| {
        status(slices::check_secret_key(SET, secret, workspace))
    })
}

#[inline(always)]
fn with_workspace<const LEN: usize>(work: impl FnOnce(&mut [u8]) -> c_int) -> c_int {
    work(as_found(&mut Output::<LEN>::uninit()))
}

fn status<E>(result: Result<(), E>) -> c_int {
    if result.is_ok() { 0 } else { -1 }
}
