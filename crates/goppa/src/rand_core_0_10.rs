//! Generators from `rand_core` 0.10.
//!
//! ```
//! use goppa::{ParameterSet, rand_core_0_10::Generator};
//!
//! let mut rng = getrandom::SysRng;
//! let (public, _) = ParameterSet::McEliece348864f.generate_with(&mut Generator(&mut rng))?;
//! let (ciphertext, shared) = public.encapsulate_with(&mut Generator(&mut rng))?;
//! # Ok::<(), goppa::Error>(())
//! ```

use rand_core::TryCryptoRng;

use crate::{Failure, Random};

/// Makes a [`Random`] of a cryptographic generator, or of a mutable reference to one.
///
/// The generator's error becomes a [`Failure`] without a code. To keep the cause, use a closure.
pub struct Generator<R>(pub R);

impl<R: TryCryptoRng> Random for Generator<R> {
    #[inline]
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Failure> {
        self.0.try_fill_bytes(bytes).map_err(|_| Failure::new())
    }
}
