//! The commands, in one program, which compiles faster than many would.

mod age;
mod common;
mod files;
mod kem;
#[cfg(windows)]
mod windows;
