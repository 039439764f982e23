//! Cutting the caller's workspace into typed buffers.

use bytemuck::Pod;
use core::mem;

/// The most bytes in a vector or a word on this target. Every buffer starts at a multiple of this.
pub const WIDEST: usize = if cfg!(target_arch = "x86_64") {
    32
} else if cfg!(target_arch = "aarch64") {
    16
} else {
    8
};

/// The unused part of a workspace. New buffers hold whatever was there before.
pub struct Workspace<'a>(&'a mut [u8]);

impl<'a> Workspace<'a> {
    /// All of `bytes` from the first aligned one on.
    #[inline]
    pub fn new(bytes: &'a mut [u8]) -> Self {
        let skip = bytes.as_ptr().addr().wrapping_neg() % WIDEST;
        Self(&mut bytes[skip..])
    }

    /// Takes a buffer of `count` items.
    #[inline]
    pub fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        let len = count * size_of::<T>();
        let (taken, rest) = mem::take(&mut self.0).split_at_mut(len.next_multiple_of(WIDEST));
        self.0 = rest;
        bytemuck::cast_slice_mut(&mut taken[..len])
    }

    /// Takes as many items as hold `len` bytes.
    #[inline]
    pub fn take_bytes<T: Pod>(&mut self, len: usize) -> &'a mut [T] {
        self.take(len.div_ceil(size_of::<T>()))
    }

    /// Lends the unused part: what the borrower takes is free again afterwards.
    #[inline]
    pub fn lend(&mut self) -> Workspace<'_> {
        Workspace(self.0)
    }
}

/// The room that buffers of these lengths in bytes take together.
#[inline]
pub const fn room(mut lens: &[usize]) -> usize {
    let mut sum = 0;
    while let [len, rest @ ..] = lens {
        sum += len.next_multiple_of(WIDEST);
        lens = rest;
    }
    sum
}

/// The room for steps that run one after another.
#[inline]
pub const fn largest(mut rooms: &[usize]) -> usize {
    let mut largest = 0;
    while let [room, rest @ ..] = rooms {
        largest = if *room > largest { *room } else { largest };
        rooms = rest;
    }
    largest
}

/// The length of a workspace that has this much room at any alignment.
#[inline]
pub const fn unaligned(room: usize) -> usize {
    room + WIDEST - 1
}

/// Bytes that are wiped when this is dropped, on every path out of a call.
pub struct Wiped<'a>(pub &'a mut [u8]);

impl Wiped<'_> {
    /// Keeps the bytes after all.
    #[inline]
    pub fn keep(self) {
        mem::forget(self);
    }

    /// The bytes as a workspace.
    #[inline]
    pub fn workspace(&mut self) -> Workspace<'_> {
        Workspace::new(self.0)
    }
}

impl Drop for Wiped<'_> {
    #[inline]
    fn drop(&mut self) {
        goppa_arch::wipe(self.0);
    }
}
