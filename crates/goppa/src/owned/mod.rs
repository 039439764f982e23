//! Keys and secrets that own their memory: each call allocates its buffers and goes to `slices`.
//!
//! Secrets are written in place on the heap, so moving one leaves no copy behind.

mod batch;
mod bytes;
mod keygen;
#[cfg(feature = "rayon")]
mod parallel;
mod public_key;
mod secret_key;

use alloc::{vec, vec::Vec};

pub use bytes::{SecretBytes, SharedSecret};
pub use public_key::PublicKey;
pub use secret_key::{PreparedKey, SecretKey};

use crate::{Kem, Operation};

/// A plain vector will do, since the call that uses a workspace wipes it.
fn workspace(kem: Kem, operation: Operation) -> Vec<u8> {
    vec![0; kem.set.workspace_len(operation)]
}
