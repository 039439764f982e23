//! The inputs that every library is counted on.

pub const SEED: [u8; 32] = *b"\x01The key that is counted on ARM\x02";

/// Sampling retries a random number of times, so the count is a mean.
pub const ENCAPSULATIONS: usize = 20;

pub const BATCH: usize = 64;

/// Random bytes for all the encapsulations, from Marsaglia's xorshift.
pub fn randomness() -> Vec<u8> {
    let mut state: u64 = 88_172_645_463_325_252;
    let next = |_| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state.to_le_bytes()
    };
    (0..(ENCAPSULATIONS + BATCH) * 1024)
        .flat_map(next)
        .collect()
}
