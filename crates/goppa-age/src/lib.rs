//! File encryption in the [age](https://age-encryption.org) format, to a hybrid of X-Wing
//! (ML-KEM-768 with X25519) and one more [`Kem`]: FrodoKEM, or Classic McEliece. It is designed to
//! hold while any of its three parts does.
//!
//! **The stanzas are our own unaudited construction**, and age's built-in post-quantum keys are enough
//! for most people. Classic McEliece alone was weakened on paper in 2026. `docs/age.md` and
//! `docs/security.md` in the repository have the rest.
//!
//! ```
//! use goppa_age::{Format, Identity};
//!
//! let identity = Identity::generate()?;
//! let recipient = identity.recipient()?;
//!
//! let (mut encrypted, mut decrypted) = (Vec::new(), Vec::new());
//! goppa_age::encrypt([&recipient], Format::Binary, &b"hello"[..], &mut encrypted)?;
//! goppa_age::decrypt([&identity], &encrypted[..], &mut decrypted)?;
//! assert_eq!(decrypted, b"hello");
//! # Ok::<(), goppa_age::Error>(())
//! ```
//!
//! With the feature `age-0_13`, [`Recipient`] and [`Identity`] implement the `age` crate's traits of
//! those names, and so mix with its other post-quantum recipients.

#![forbid(unsafe_code)]

#[cfg(feature = "age-0_13")]
mod age_0_13;
mod age_recipient;
mod armor;
mod bech32;
mod decrypt;
mod encrypt;
mod error;
mod header;
mod identity;
mod kem;
#[doc(hidden)]
pub mod list;
mod passphrase;
mod payload;
#[doc(hidden)]
pub mod plugin;
mod random;
mod recipient;
mod scrypt;
mod stanza;
mod text;

pub use age_recipient::AgeRecipient;
pub use decrypt::{decrypt, par_decrypt};
pub use encrypt::{AnyRecipient, Format, MAX_RECIPIENTS, encrypt, par_encrypt};
pub use error::Error;
pub use identity::Identity;
pub use kem::Kem;
pub use recipient::Recipient;

/// Runs `work`, then wipes the stack that it used, where X-Wing and the ciphers leave copies of secrets.
fn guarded<R>(work: impl FnOnce() -> R) -> R {
    goppa_arch::guarded::<{ 96 << 10 }, R>(work)
}
