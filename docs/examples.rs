//! The pages that have examples in Rust. A published crate could not include them.
#![cfg(doctest)]

#[doc = include_str!("age.md")]
struct Age;

#[doc = include_str!("lwe.md")]
struct Lwe;

#[doc = include_str!("migration.md")]
struct Migration;

#[doc = include_str!("usage.md")]
struct Usage;
