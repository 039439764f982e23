//! FrodoKEM and Classic McEliece key encapsulation: all their parameter sets through the same calls,
//! in constant time, from servers down to microcontrollers. For a new design choose
//! `FrodoKEM-976-AES`. [`matrix`] has the kernels under it.
//!
//! # Security status
//!
//! Papers of 2026 estimate heuristic key recovery at about 2^89 to 2^102 bit operations for every
//! size of Classic McEliece, and Germany's BSI [advises against][bsi] it in new developments. No
//! practical attack is reported. That scheme is here for those who already depend on it, for
//! hybrids and for research: do not protect data with it alone. **The code is unaudited.**
//! The crate `goppa-age` encrypts files with a hybrid. `docs/security.md` in the repository has the rest.
//!
//! [bsi]: https://www.bsi.bund.de/SharedDocs/Downloads/EN/BSI/Crypto/Notes_Classic_McEliece.pdf
//!
//! # A key exchange
//!
//! ```
//! use goppa::ParameterSet;
//!
//! let set: ParameterSet = "mceliece6688128f".parse()?;
//! let (public, secret) = set.generate()?;
//! let (ciphertext, shared) = public.encapsulate()?;
//! assert_eq!(secret.decapsulate(&ciphertext)?, shared);
//! # Ok::<(), goppa::Error>(())
//! ```
//!
//! # Layers
//!
//! [`slices`] is the whole KEM on the caller's memory, and needs neither `std` nor an allocator.
//! The owned types (`PublicKey`, `SecretKey`, `PreparedKey`, `SharedSecret`) are a thin layer on it.
//!
//! | feature | default | adds |
//! |---|---|---|
//! | `alloc` | yes | the owned types |
//! | `getrandom` | yes | `SystemRandom`, and the calls that take no generator |
//! | `key-files` | yes | `key_file`: keys as DER and PEM |
//! | `passphrase` | no | secret keys as encrypted PKCS#8 |
//! | `lizard` | no | `lizard`: a research reproduction of Lizard.CCA |
//! | `rayon` | no | the `par_` calls: batches across threads |
//! | `kat` | no | `kat`: NIST's known-answer generator and records |
//! | `embedded-storage-0_3` | no | `embedded_storage_0_3`: public keys in NOR flash |
//! | `rand-core-0_10` | no | `rand_core_0_10`: generators from `rand_core` |
//! | `kem-0_3` | no | `kem_0_3`: the `kem` crate's traits |

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod backend;
mod callback;
#[cfg(feature = "embedded-storage-0_3")]
pub mod embedded_storage_0_3;
mod error;
#[cfg(feature = "kat")]
pub mod kat;
#[cfg(feature = "kem-0_3")]
pub mod kem_0_3;
#[cfg(feature = "key-files")]
pub mod key_file;
#[cfg(feature = "lizard")]
pub mod lizard;
pub mod matrix;
#[cfg(feature = "alloc")]
mod owned;
#[cfg(feature = "rand-core-0_10")]
pub mod rand_core_0_10;
mod scheme;
mod set;
pub mod slices;
#[cfg(feature = "getrandom")]
mod system;

pub use backend::{Backend, Kem};
pub use callback::{Failure, KeySink, Random};
pub use error::{Error, Item};
#[cfg(feature = "alloc")]
pub use owned::{PreparedKey, PublicKey, SecretBytes, SecretKey, SharedSecret};
pub use set::{Operation, ParameterSet};
#[cfg(feature = "getrandom")]
#[doc(hidden)]
pub use system::OneCallRandom;
#[cfg(feature = "getrandom")]
pub use system::SystemRandom;
