//! Marking regions for the QEMU plugin in `xtask/src/qemu`. On x86-64 a region is timed instead, by
//! a clock that under Bochs ticks once for each instruction.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    hint::black_box,
};

#[cfg(target_arch = "x86_64")]
static TICKS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);

/// Starts a region, or ends it.
#[inline(never)]
// SAFETY: nothing else has this name.
#[unsafe(no_mangle)]
pub extern "C" fn goppa_marker() {
    // A body of its own, which the compiler neither drops nor shares with another function.
    black_box(0x6d61_726b_u32);
}

/// Does `work` as one region. The caller then names it.
pub fn marked<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    let work = || {
        // SAFETY: every x86-64 CPU has the instruction.
        let now = || unsafe { std::arch::x86_64::_rdtsc() };
        let (start, output) = (now(), black_box(work()));
        TICKS.store(now() - start, std::sync::atomic::Ordering::Relaxed);
        output
    };
    goppa_marker();
    let output = black_box(work());
    goppa_marker();
    output
}

/// Names a region that did `operation` `items` times. Every library must give the same `output`.
pub fn name_counted(operation: &str, items: usize, output: &[&[u8]]) {
    let mut hasher = DefaultHasher::new();
    output.hash(&mut hasher);
    println!("region {operation} {items} {:x}", hasher.finish());
    #[cfg(target_arch = "x86_64")]
    println!("ticks {operation} {items} {TICKS:?}");
}
