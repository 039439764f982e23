//! What x86-64 with GFNI and 512-bit vectors offers beyond byte shuffles.

use super::Shuffle;

/// A vector of 64 bytes that multiplies them by bit matrices, and moves them across its parts.
pub trait Gfni: Shuffle {
    /// The CPU's vector of half the width, which is faster for work that does not fill this one.
    type Half: Shuffle;

    /// Multiplies each byte by the matrix in the same eight bytes of `matrices`. Bit i of a product
    /// is the dot product of the byte and byte 7 - i of its matrix, over GF(2).
    fn transform(self, matrices: Self) -> Self;
    /// Byte `i` of the result is byte `index[i]` of the whole vector. Indices must be below 64.
    fn permute_bytes(self, index: Self) -> Self;
    /// Shifts each lane up by the same lane of `counts`, which is below 32.
    fn shift_each_up(self, counts: Self) -> Self;
}
