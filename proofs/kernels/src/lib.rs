//! The product's own source files, compiled once more so that their private kernels can be called.

#![no_std]
// Their tests belong to their own crates.
#![cfg(not(test))]
#![allow(clippy::needless_range_loop)]

#[macro_use]
extern crate goppa_base;

#[allow(dead_code, unused_imports)]
#[path = "../../../crates/goppa-mceliece/src"]
mod mceliece {
    pub mod decap;
    pub mod encap;
    pub mod fft;
    pub mod field;
    pub mod kem;
    pub mod keygen;
    pub mod lanes;
    pub mod machine;
    pub mod matrix;
    pub mod params;
    pub mod permutation;
    pub mod secret_key;
}

#[allow(dead_code)]
#[path = "../../../crates/goppa-lwe/src/noise.rs"]
mod noise;

#[allow(dead_code)]
#[path = "../../../crates/goppa-lwe/src/frodo"]
mod frodo {
    #[path = "../../../../proofs/kernels/src/frodo.rs"]
    pub mod calls;
    mod encoding;
    mod params;
}

/// An enum with a list of its values.
macro_rules! numbered {
    ($(#[$doc:meta])* $type:ident: $($name:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(u32)]
        pub enum $type { $($name),* }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

mod calls;
pub mod primitives;

pub use calls::{Call, Kernel, Sizes};
pub use machine::{InShuffles, InWords, Machine, OnCortexM4, WithGfni};
use mceliece::*;
