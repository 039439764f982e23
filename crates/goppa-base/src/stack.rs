//! How deep each kind of call may reach into the stack, and so how much of it is wiped afterwards.
//!
//! Where memory is plentiful one depth serves all. On a microcontroller every wiped byte is RAM that
//! the firmware must have, so each kind of call has its own. `cargo xtask check cortex-m4 --full`
//! checks, on each target and profile, that each depth is neither below what its calls use nor far
//! above it.
//!
//! They are constants because a call cannot safely find out how deep it went. Painting the stack
//! writes where statics may lie, a mark kept in dead stack is lost to an interrupt, and one kept in a
//! static would mix up the stacks of two tasks.

use goppa_arch::IS_MICROCONTROLLER;

/// Takes a microcontroller's depths, for an optimised build and for an unoptimised one.
const fn depth(optimized: usize, unoptimized: usize) -> usize {
    match (IS_MICROCONTROLLER, cfg!(unoptimized)) {
        (true, false) => optimized,
        (true, true) => unoptimized,
        (false, false) => 16 << 10,
        (false, true) => 96 << 10,
    }
}

/// What `depth` becomes with the 512-bit vectors of GFNI, whose frames are twice as large.
pub const fn with_gfni(depth: usize) -> usize {
    match cfg!(all(target_arch = "x86_64", not(unoptimized))) {
        true => depth + (8 << 10),
        false => depth,
    }
}

/// The Cortex-M4's assembly has smaller frames than the compiler's code.
const fn tuned_or(tuned: usize, otherwise: usize) -> usize {
    match cfg!(all(cortex_m4, fully_optimized, not(debug_assertions))) {
        true => tuned,
        false => otherwise,
    }
}

/// Classic McEliece's key generation, and whatever else works on a whole secret key.
pub const KEYGEN: usize = tuned_or(6 << 10, depth(7 << 10, 14 << 10));
/// Its encapsulation.
pub const ENCAP: usize = tuned_or(432, depth(1280, if cfg!(cortex_m4) { 4096 } else { 6656 }));
/// One piece of a streamed one.
pub const ABSORB: usize = tuned_or(192, ENCAP);
/// A batch of encapsulations.
pub const BATCH: usize = depth(2 << 10, 7 << 10);
/// Its decapsulation.
pub const DECAP: usize = tuned_or(3584, depth(4 << 10, 9 << 10));
/// FrodoKEM's operations.
pub const FRODO: usize = tuned_or(1248, depth(2 << 10, 7680));
/// Lizard's.
pub const LIZARD: usize = depth(5 << 10, 18 << 10);
/// A transposition, or a matrix product apart from its scratch. The two together must fit 128 KiB.
pub const MATRIX: usize = match !IS_MICROCONTROLLER && cfg!(unoptimized) {
    true => 80 << 10,
    false => depth(2 << 10, 6 << 10),
};
/// Reading a key file.
pub const DECODE: usize = depth(4 << 10, 18 << 10);
/// Writing one.
pub const ENCODE: usize = depth(2560, 10 << 10);
/// Copying or comparing secrets, which fills the registers with them but uses next to no stack.
pub const LEAF: usize = match (IS_MICROCONTROLLER, cfg!(unoptimized)) {
    (_, false) => 512,
    (true, true) => 1024,
    (false, true) => 8 << 10,
};
