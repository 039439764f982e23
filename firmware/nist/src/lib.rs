//! The library for C firmware. `api.h.in` and `goppa_firmware.h.in` have its contract.
//!
//! C's pointers arrive as references to arrays, so C must keep to that contract. The library has no
//! static RAM, which makes its functions reentrant.

#![no_std]

mod flash;
mod nist;
mod sets;
mod system;
