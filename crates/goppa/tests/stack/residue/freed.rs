//! An allocator that shows what a thread's memory held when it was freed.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    mem::ManuallyDrop,
    slice,
};

thread_local! {
    // Without a destructor, it can be used at any time in a thread's life.
    static RECORD: Cell<Option<ManuallyDrop<Vec<u8>>>> = const { Cell::new(None) };
}

struct Recording;

#[global_allocator]
static ALLOCATOR: Recording = Recording;

// SAFETY: the system's allocator does the work. Growing a block allocates, copies and frees.
unsafe impl GlobalAlloc for Recording {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise. Zeros keep an earlier owner's bytes out of the record.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // While the record is out of its cell, its own growth is not recorded.
        if let Some(mut record) = RECORD.take() {
            // SAFETY: the block is still allocated, and began as zeros.
            record.extend_from_slice(unsafe { slice::from_raw_parts(block, layout.size()) });
            RECORD.set(Some(record));
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// All the memory that this thread freed during `work`.
pub fn during(work: impl FnOnce()) -> Vec<u8> {
    RECORD.set(Some(ManuallyDrop::default()));
    work();
    ManuallyDrop::into_inner(RECORD.take().unwrap())
}
