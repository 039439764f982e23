//! Erasing secrets.

/// Zeroes `bytes` at `memset` speed. The barrier keeps the compiler from dropping the stores as
/// dead, which volatile stores would do too, but a byte at a time.
#[inline]
pub(crate) fn wipe(bytes: &mut [u8]) {
    bytes.fill(0);
    zeroize::optimization_barrier(bytes);
}
