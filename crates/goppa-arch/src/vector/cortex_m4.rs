//! What the Cortex-M4's assembly offers.

use super::Register;
use crate::sponge::Sponge;

/// A 32-bit register with routines that are scheduled by hand. In `goppa-mceliece`,
/// `field/multiplier.rs` explains the Hankel form, and `matrix/mod.rs` explains strips and panels.
pub trait CortexM4: Register {
    /// `sum += a * multiplier`, bitsliced over GF(2^M), with the multiplier in Hankel form.
    fn add_scaled<const M: usize>(sum: &mut [Self; M], a: &[Self; M], multiplier: &[Self; 39]);

    /// [`Self::add_scaled`], with `a += sum` after it, or before it if `TRANSPOSED`.
    fn butterfly<const M: usize, const TRANSPOSED: bool>(
        sum: &mut [Self; M],
        a: &mut [Self; M],
        multiplier: &[Self; 39],
    );

    /// Keccak-f\[1600\] on the sponge's state, whose lanes come from [`Self::encode_lane`].
    fn keccak(sponge: &mut Sponge);
    /// Lane number `index` as [`Self::keccak`] keeps it. This is linear over GF(2).
    fn encode_lane(index: usize, lane: u64) -> u64;
    /// The inverse of [`Self::encode_lane`].
    fn decode_lane(index: usize, lane: u64) -> u64;

    /// Cuts `rows` into rows as long as `tail`. Bit i of the result is the dot product of row i and
    /// `tail`, for the first `3 * triples` rows. `triples` is from 1 to 10.
    fn parities(rows: &[u8], tail: &[u8], triples: usize) -> u32;

    /// The dot product of two strings of one length.
    fn parity(bytes: &[u8], tail: &[u8]) -> u32;

    /// Words `8 * tile` to `8 * tile + 7` of the bit string that has ones at `positions`. There is
    /// at least one position, and they are distinct and below 8192.
    fn set_bits(out: &mut [Self; 8], positions: &[Self], tile: usize);

    /// `strips += panel * factors`, for a panel of two strips and an even number of others.
    fn add_product(strips: &mut [Self], panel: &[Self], factors: &[[u8; 16]]);

    /// Fetches four words from each of two strips. Bit `8 i + j` of selector k says that word
    /// `8 k + j` is the i-th one wanted, and is set at most once for each i.
    fn fetch_words(left: &[Self], right: &[Self], selectors: &[u32]) -> [[u32; 4]; 2];
}
