//! The machine under Goppa: vector types, CPU dispatch, barriers and wiping.
//!
//! **Internal.** Depend on `goppa`; this interface changes without notice.
//!
//! All `unsafe` outside the bindings is here. An algorithm is written once, over [`Vector`], and
//! [`Cpu::run`] instantiates it for a back end. The vector types of optional instruction sets are
//! private, so generic code can only be handed one after detection has found its instructions:
//! that is what makes their safe methods sound.

#![no_std]

pub mod aes;
mod backend;
mod cpu;
pub mod ct;
pub mod keccak;
mod kernel;
pub mod lean;
pub mod sponge;
pub mod tile;
#[cfg(feature = "valgrind")]
pub mod valgrind;
mod vector;
mod wipe;

pub use backend::word::Word;
pub use cpu::{Backend, Cpu, Job, WIDEST};
pub use kernel::Site;
pub use vector::{CortexM4, Gfni, Neon, Register, Shuffle, Vector, reread};
pub use wipe::{IS_MICROCONTROLLER, guarded, guarded_deeper, wipe};
