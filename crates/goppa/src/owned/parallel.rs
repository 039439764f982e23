//! Batches across threads: as many ordinary batches as the current rayon pool has threads.
//!
//! Nothing else in the crate starts a thread. A caller that must not leave rayon's global pool
//! behind, because it may fork, makes these calls inside a pool of its own.

use alloc::vec::Vec;
use core::ops::Range;

use super::{PreparedKey, PublicKey, SharedSecret, batch::check_count};
use crate::Error;

impl PublicKey<'_> {
    /// [`encapsulate_batch`](Self::encapsulate_batch) across the current rayon pool. Each thread
    /// draws its own randomness.
    #[cfg(feature = "getrandom")]
    pub fn par_encapsulate_batch(
        &self,
        count: usize,
    ) -> Result<Vec<(Vec<u8>, SharedSecret)>, Error> {
        check_count(count)?;
        in_shares(count, |share| self.encapsulate_batch(share.len()))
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
        in_shares(ciphertexts.len(), |share| {
            self.decapsulate_batch(&ciphertexts[share])
        })
    }
}

/// Runs `batch` on each share of `0..count` and joins the results in order.
///
/// There is one share a thread: smaller ones would balance better, but each costs a pass over the
/// key. The caller takes the first, since waking a thread takes as long as several items do.
fn in_shares<T: Send>(
    count: usize,
    batch: impl Fn(Range<usize>) -> Result<Vec<T>, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let shares = rayon::current_num_threads().min(count).max(1);
    let share_len = count.div_ceil(shares);
    let run =
        &|share: usize| batch(count.min(share * share_len)..count.min((share + 1) * share_len));
    let mut others: Vec<_> = (1..shares).map(|_| Ok(Vec::new())).collect();
    let mut items = rayon::in_place_scope(|scope| {
        for (share, result) in (1..).zip(&mut others) {
            scope.spawn(move |_| *result = run(share));
        }
        run(0)
    })?;
    for result in others {
        items.extend(result?);
    }
    Ok(items)
}
