//! The KEM on the caller's memory: no allocator and no `std`.
//!
//! Every buffer has exactly the length that the [`ParameterSet`](crate::ParameterSet) gives for it,
//! except that a workspace may be longer. Any alignment works, and a workspace may hold anything
//! beforehand. Lengths are checked first, and a wrong one leaves every buffer untouched. After
//! that, a call wipes the workspace that it used, and on failure zeroes its secret outputs.
//!
//! [`decapsulate`] takes any bytes for a key, as the specification does. Give a key that comes from
//! storage to [`check_secret_key`] first.
//!
//! The functions inline, so that with a constant set their checks fold away.
//!
//! ```
//! use goppa::{Operation, ParameterSet, SystemRandom, slices};
//!
//! const SET: ParameterSet = ParameterSet::McEliece348864f;
//! // Firmware would make these two static.
//! let mut public = vec![0; SET.public_key_len()];
//! let mut workspace = vec![0; SET.workspace_len(Operation::Generate)];
//! let mut secret = [0; SET.secret_key_len()];
//! slices::generate(SET, &mut SystemRandom, &mut public, &mut secret, &mut workspace)?;
//!
//! let mut ciphertext = [0; SET.ciphertext_len()];
//! let mut sent = [0; SET.shared_secret_len()];
//! let mut workspace = [0; SET.workspace_len(Operation::Encapsulate)];
//! slices::encapsulate(SET, &public, &mut SystemRandom, &mut ciphertext, &mut sent, &mut workspace)?;
//!
//! let mut received = [0; SET.shared_secret_len()];
//! let mut workspace = [0; SET.workspace_len(Operation::Decapsulate)];
//! slices::decapsulate(SET, &secret, &ciphertext, &mut received, &mut workspace)?;
//! assert_eq!(sent, received);
//! # Ok::<(), goppa::Error>(())
//! ```

// Every function here is inlined, so that firmware with constant sets links only what it calls.

pub(crate) mod blank;
pub(crate) mod bridge;
pub(crate) mod check;
pub(crate) mod decap;
pub(crate) mod encap;
mod key_check;
pub(crate) mod keygen;
mod prepared_public;

pub use decap::{PreparedKey, decapsulate};
pub use encap::{Encapsulation, encapsulate, encapsulate_batch};
pub use key_check::check_secret_key;
pub use keygen::{generate, generate_from_seed, generate_to_sink, public_key, public_key_to_sink};
pub use prepared_public::PreparedPublicKey;
