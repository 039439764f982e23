//! The C library. `include/goppa.h` is its contract, and documents each function.
//!
//! Each call checks its pointers, allocates a workspace and goes to `goppa::slices`, which works in
//! the caller's buffers. Nothing outlives a call but its handles: there is no lock, thread or random
//! state for a `fork` to copy.
//!
//! # Safety
//!
//! Every `unsafe` function here has the header's one contract. A pointer is null, or else it points
//! to as many bytes as its length says, to a string with a terminator, to room for a handle, or to a
//! live handle from this library. Nothing else writes to those during the call, or reads an output.

mod buffers;
mod exchange;
mod key_file;
mod keys;
mod memory;
mod prepared;
mod prepared_public;
mod random;
mod set;
mod status;
mod stream;
