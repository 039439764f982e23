//! Batches across threads: each thread of the current rayon pool runs one ordinary batch.
//!
//! Nothing else in the crate starts a thread. A caller that must not leave rayon's global pool
//! behind, because it may fork, makes these calls inside a pool of its own.

use alloc::vec::Vec;

use rayon::prelude::*;

use super::{PreparedKey, PublicKey, SecretBytes, SharedSecret, batch::check_count, workspace};
use crate::{Error, Failure, Kem, Operation, Random, slices::Encapsulation};

impl PublicKey<'_> {
    /// [`encapsulate_batch`](Self::encapsulate_batch) across the current rayon pool. Each thread
    /// draws its own randomness.
    #[cfg(feature = "getrandom")]
    pub fn par_encapsulate_batch(
        &self,
        count: usize,
    ) -> Result<Vec<(Vec<u8>, SharedSecret)>, Error> {
        check_count(count)?;
        let shares = (0..count).into_par_iter().step_by(share_len(count));
        gather(shares.map(|start| self.encapsulate_batch(share_len(count).min(count - start))))
    }

    /// [`encapsulate_batch_with`](Self::encapsulate_batch_with) across the current rayon pool, with
    /// the same results. To keep the generator's order the calling thread does all the sampling
    /// first, so this gains less from threads than `par_encapsulate_batch`.
    pub fn par_encapsulate_batch_with(
        &self,
        count: usize,
        random: &mut (impl Random + ?Sized),
    ) -> Result<Vec<(Vec<u8>, SharedSecret)>, Error> {
        check_count(count)?;
        let draws = accepted_draws(self.kem, count, random)?;
        gather(draws.par_chunks(share_len(count)).map(|share| {
            let mut draws = share.iter();
            self.encapsulate_batch_with(share.len(), &mut |request: &mut [u8]| {
                request.copy_from_slice(draws.next().ok_or(Failure::new())?.as_bytes());
                Ok(())
            })
        }))
    }
}

impl PreparedKey {
    /// [`decapsulate_batch`](Self::decapsulate_batch) across the current rayon pool, with the same
    /// results.
    pub fn par_decapsulate_batch(
        &self,
        ciphertexts: &[impl AsRef<[u8]> + Sync],
    ) -> Result<Vec<SharedSecret>, Error> {
        check_count(ciphertexts.len())?;
        let shares = ciphertexts.par_chunks(share_len(ciphertexts.len()));
        gather(shares.map(|share| self.decapsulate_batch(share)))
    }
}

/// One share a thread: smaller ones would balance better, but each costs a pass over the key.
fn share_len(count: usize) -> usize {
    count.div_ceil(rayon::current_num_threads()).max(1)
}

fn gather<T: Send>(
    shares: impl ParallelIterator<Item = Result<Vec<T>, Error>>,
) -> Result<Vec<T>, Error> {
    let shares: Vec<Vec<T>> = shares.collect::<Result<_, _>>()?;
    Ok(shares.into_iter().flatten().collect())
}

/// The random bytes that `count` encapsulations in a row would accept.
///
/// Each sampling attempt is one request, and the number of attempts varies, so only sampling tells
/// where one encapsulation's bytes end. Its last request is the one that it accepted.
fn accepted_draws(
    kem: Kem,
    count: usize,
    random: &mut (impl Random + ?Sized),
) -> Result<Vec<SecretBytes>, Error> {
    let mut workspace = workspace(kem, Operation::Encapsulate);
    let mut draws = Vec::with_capacity(count);
    for _ in 0..count {
        let mut last = None;
        let mut record = |request: &mut [u8]| {
            random.fill(request)?;
            last = Some(SecretBytes::copy_of(request));
            Ok(())
        };
        Encapsulation::start(kem, &mut record, &mut workspace)?;
        draws.extend(last);
    }
    Ok(draws)
}
