//! The native half of `goppa.age`.

mod keys;
mod streams;

pub use keys::{Identity, Recipient};
pub use streams::{decrypt_stream, encrypt_stream};
