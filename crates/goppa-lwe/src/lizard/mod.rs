//! Lizard.CCA (Cheon, Kim, Lee and Song), with the parameters of NIST's first round.
//!
//! A residue modulo q lies in the top bits of a word, so nothing needs reducing. Key generation is
//! constant time. Encryption is not, and so neither is decryption, which encrypts again.

mod cipher;
mod hash;
mod keygen;
mod params;

pub use cipher::{Rejected, decrypt, encrypt};
pub use keygen::{generate, generate_with_product};
pub use params::{Params, SETS};
