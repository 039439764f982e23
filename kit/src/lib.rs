//! What Goppa's tests, checks, benchmarks, fuzz targets and firmware harness share.

#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(feature = "vectors")]
pub mod answers;
#[cfg(feature = "vectors")]
pub mod common;
#[cfg(feature = "flash")]
pub mod flash;
#[cfg(feature = "age")]
pub mod generator;
#[cfg(feature = "scenes")]
pub mod lizard;
#[cfg(feature = "std")]
pub mod marker;
#[cfg(feature = "scenes")]
pub mod needles;
#[cfg(feature = "pem")]
pub mod pem;
#[cfg(feature = "race")]
pub mod race;
#[cfg(feature = "scenes")]
pub mod scene;
#[cfg(all(
    feature = "snapshot",
    any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        all(target_arch = "arm", target_abi = "eabihf")
    ),
    unix
))]
pub mod snapshot;
#[cfg(feature = "vectors")]
pub mod transcript;
#[cfg(feature = "age")]
pub mod version_1;
#[cfg(feature = "std")]
pub mod workload;
