//! The commands for keys and key exchanges.

mod commands;
mod failures;
mod frodo;
mod passphrase;
