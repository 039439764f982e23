//! Writing a file whole or not at all, for the command and the Python package.
//!
//! [`Target`] says what a name stands for, and a regular file is then written as a [`Draft`].
//! Nothing here starts a thread or handles a signal, since a library must not.
//!
//! **Internal.** This interface changes without notice.

#![deny(unsafe_code)]

mod draft;
mod place;
mod secret_name;
mod target;
#[cfg(windows)]
#[allow(unsafe_code)]
pub mod windows;

pub use draft::{Access, Draft, beside};
pub use place::{Place, folder_of};
pub use secret_name::is_hidden;
pub use target::{Target, make_private, regular_len};
