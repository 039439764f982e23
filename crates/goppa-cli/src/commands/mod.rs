//! The subcommands. Those that write files check their outputs before they do any work.

pub mod convert;
pub mod encryption;
pub mod exchange;
pub mod help;
pub mod identities;
pub mod inspect;
pub mod kat;
pub mod keys;
pub mod sets;
pub mod timing;
