//! Where each side's random bytes come from. The C peers take no generator, so their requests are
//! routed through here (see `build.rs`).

use std::{cell::Cell, convert::Infallible};

use rand::rand_core::{TryCryptoRng, TryRng};

use crate::contender::Seed;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// What each library gives its users.
    System,
    /// [`Cheap`], so that a race is between the KEMs alone.
    Cheap,
}

thread_local! {
    static SOURCE: Cell<Source> = const { Cell::new(Source::System) };
    static NEXT_SEED: Cell<Option<Seed>> = const { Cell::new(None) };
    static COUNTER: Cell<u64> = const { Cell::new(0) };
}

/// Makes a C peer's `call` with its requests answered by `source`.
pub fn drawing_from<R>(source: Source, call: impl FnOnce() -> R) -> R {
    SOURCE.set(source);
    let result = call();
    SOURCE.set(Source::System);
    result
}

/// Answers a C peer's next request, which must be for a seed.
pub fn offer(seed: &Seed) {
    NEXT_SEED.set(Some(*seed));
}

/// Fills a C peer's `request`, unless that is left to the system. Tells whether it did.
pub fn answer(request: &mut [u8]) -> bool {
    match (NEXT_SEED.take(), SOURCE.get()) {
        (Some(seed), _) => request.copy_from_slice(&seed),
        (None, Source::Cheap) => Cheap::fill(request),
        (None, Source::System) => return false,
    }
    true
}

/// SplitMix64 (Steele, Lea and Flood). It is no cryptographic generator, whatever trait it claims.
pub struct Cheap;

impl Cheap {
    #[inline(never)]
    pub fn fill(request: &mut [u8]) {
        let mut counter = COUNTER.get();
        let mut next = || {
            counter = counter.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let x = (counter ^ counter >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            (x ^ x >> 31).to_le_bytes()
        };
        let (words, rest) = request.as_chunks_mut();
        words.fill_with(&mut next);
        rest.copy_from_slice(&next()[..rest.len()]);
        COUNTER.set(counter);
    }
}

impl TryRng for Cheap {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|word| word as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        let mut bytes = [0; 8];
        Self::fill(&mut bytes);
        Ok(u64::from_le_bytes(bytes))
    }

    fn try_fill_bytes(&mut self, request: &mut [u8]) -> Result<(), Infallible> {
        Self::fill(request);
        Ok(())
    }
}

impl TryCryptoRng for Cheap {}
