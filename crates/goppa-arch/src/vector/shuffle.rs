//! What a CPU with byte shuffles offers.

use super::Vector;

/// A vector made of 16-byte *parts*, which looks bytes up inside each part in constant time.
pub trait Shuffle: Vector {
    /// Whether rotations and logic on 64-bit words take fewer instructions here than in general
    /// registers, so that the vector is worth using even for one word.
    const ROTATES: bool = false;
    /// Keccak-f\[1600\] on as many states as fill the vector, if assembly beats the compiler at it.
    const KECCAK: Option<fn(&mut [Self; 25])> = None;

    /// `bytes` in each part.
    fn repeat(bytes: &[u8; 16]) -> Self;
    /// `byte` in every byte.
    fn splat_byte(byte: u8) -> Self;
    /// `word` in every eight bytes.
    fn splat_u64(word: u64) -> Self;
    /// Rotates each eight bytes up by `count < 64` bits.
    fn rotate_u64(self, count: u32) -> Self;
    /// Byte `i` of the result is byte `index[i]` of the same part of `self`, or zero where
    /// `index[i]` is 128 or more. Indices from 16 to 127 are not allowed.
    fn look_up(self, index: Self) -> Self;
    /// [`Self::look_up`] of the low four bits of each index, plus the same byte of `fifth` where its
    /// fifth bit is set. Indices must be below 32, and the bytes of `fifth` all equal.
    fn look_up_five_bits(self, fifth: Self, index: Self) -> Self;
    /// The low and the high four bits of each byte.
    fn nibbles(self) -> [Self; 2];
    /// Ones in the bytes that are equal.
    fn equal_bytes(self, other: Self) -> Self;
    /// The XOR of all the parts, in each part.
    fn fold_parts(self) -> Self;
    /// Drops the first byte of the whole vector, moves the others down across the parts, and appends
    /// the first byte of `next`.
    fn slide(self, next: Self) -> Self;
    /// In each part, interleaves the first eight bytes of both vectors, and the last eight.
    fn zip_bytes(self, other: Self) -> (Self, Self);
    /// The first byte.
    fn first_byte(self) -> u8;
}
