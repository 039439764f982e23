//! Heap memory whose lack is a status, where `Vec` and `Box` would abort the process.

use std::{
    alloc::{self, Layout},
    mem::MaybeUninit,
    ptr::{self, NonNull},
    slice,
};

use goppa::{Kem, Operation};

use crate::status::Fault;

const CACHE_LINE: usize = 64;

/// Zeroed bytes that never move. Whatever `goppa::slices` puts in them, it also wipes.
pub struct Memory {
    start: NonNull<u8>,
    layout: Layout,
}

impl Memory {
    pub fn new(len: usize) -> Result<Self, Fault> {
        let layout = Layout::from_size_align(len.max(1), CACHE_LINE).map_err(|_| Fault::Memory)?;
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or(Fault::Memory)?;
        Ok(Self { start, layout })
    }

    pub fn workspace(kem: Kem, operation: Operation) -> Result<Self, Fault> {
        Self::new(kem.set().workspace_len(operation))
    }

    pub fn for_batch(kem: Kem, operation: Operation, count: usize) -> Result<Self, Fault> {
        Self::new(kem.set().batch_workspace_len(operation, count))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the signature ties the borrow to `self`.
        unsafe { self.lend() }
    }

    /// The bytes, for a borrower that is stored beside their owner.
    ///
    /// # Safety
    ///
    /// The borrow must end before `self` is dropped or borrowed again.
    pub unsafe fn lend<'a>(&mut self) -> &'a mut [u8] {
        // SAFETY: the allocation is ours, has this size and is initialised.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.layout.size()) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) };
    }
}

/// Moves what `make` returns to the heap, and points `handle` at it. A failure leaves it null.
pub fn new_handle<T>(
    handle: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Result<T, Fault>,
) -> Result<(), Fault> {
    const { assert!(size_of::<T>() > 0) };
    let handle = handle.ok_or(Fault::Null)?.write(ptr::null_mut());
    let value = make()?;
    // SAFETY: the size is not zero.
    let place = unsafe { alloc::alloc(Layout::new::<T>()) };
    let place = NonNull::new(place.cast::<T>()).ok_or(Fault::Memory)?;
    // SAFETY: it was just allocated for a `T`.
    unsafe { place.write(value) };
    *handle = place.as_ptr();
    Ok(())
}

/// # Safety
///
/// `handle` is null or came from [`new_handle`], and is not used again.
pub unsafe fn free_handle<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: `new_handle` allocates as `Box` does: globally, with the layout of `T`.
        drop(unsafe { Box::from_raw(handle) });
    }
}
