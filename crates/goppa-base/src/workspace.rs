//! Cutting the caller's workspace into typed buffers.

use bytemuck::Pod;
use core::mem;

pub use goppa_arch::WIDEST;

/// The unused part of a workspace. New buffers hold whatever was there before.
pub struct Workspace<'a>(&'a mut [u8]);

impl<'a> Workspace<'a> {
    /// All of `bytes` from the first aligned one on.
    #[inline]
    pub fn new(bytes: &'a mut [u8]) -> Self {
        let skip = bytes.len() - aligned_part(bytes).len();
        Self(&mut bytes[skip..])
    }

    /// The bytes that are left.
    #[inline]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Takes a buffer of `count` items.
    #[inline]
    pub fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        let len = count * size_of::<T>();
        let (taken, rest) = mem::take(&mut self.0).split_at_mut(len.next_multiple_of(WIDEST));
        self.0 = rest;
        bytemuck::cast_slice_mut(&mut taken[..len])
    }

    /// Takes one item.
    #[inline]
    pub fn take_one<T: Pod>(&mut self) -> &'a mut T {
        &mut self.take(1)[0]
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

/// All of `bytes` from the first aligned one on, which is where a [`Workspace`] on them begins.
#[inline]
pub fn aligned_part(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.as_ptr().addr().wrapping_neg() % WIDEST..]
}

/// What a field of a [`layout!`](crate::layout) can be.
pub trait Buffer<'a> {
    /// Takes `len` bytes of `workspace`.
    fn take(workspace: &mut Workspace<'a>, len: usize) -> Self;
}

impl<'a, T: Pod> Buffer<'a> for &'a mut [T] {
    #[inline(always)]
    fn take(workspace: &mut Workspace<'a>, len: usize) -> Self {
        workspace.take_bytes(len)
    }
}

impl<'a> Buffer<'a> for Workspace<'a> {
    #[inline(always)]
    fn take(workspace: &mut Workspace<'a>, len: usize) -> Self {
        Self(workspace.take(len))
    }
}

/// Declares a struct of buffers, each with its length in bytes. Its `len` is the room that they take
/// together, and its `cut` takes them from a workspace, so the two cannot disagree.
#[macro_export]
macro_rules! layout {
    (
        $(#[$doc:meta])*
        $visibility:vis struct $name:ident<$life:lifetime $(, $item:ident)?> for $params:ident: $type:ty {
            $($(#[$field_doc:meta])* $field:ident: $buffer:ty = $len:expr,)*
        }
    ) => {
        $(#[$doc])*
        $visibility struct $name<$life $(, $item)?> {
            $($(#[$field_doc])* pub $field: $buffer,)*
        }

        impl<$life $(, $item: bytemuck::Pod)?> $name<$life $(, $item)?> {
            #[inline]
            pub const fn len($params: $type) -> usize {
                $crate::workspace::room(&[$($len),*])
            }

            #[inline(always)]
            pub fn cut($params: $type, mut workspace: $crate::workspace::Workspace<$life>) -> Self {
                Self { $($field: $crate::workspace::Buffer::take(&mut workspace, $len),)* }
            }
        }
    };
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
