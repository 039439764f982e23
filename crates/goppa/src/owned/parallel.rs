//! Batches across threads: ordinary batches, which the threads of the current rayon pool
//! take one after another.
//!
//! Nothing else in the crate starts a thread. A caller that must not leave rayon's global pool
//! behind, because it may fork, makes these calls inside a pool of its own.

use alloc::vec::Vec;
use core::{
    iter,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
};

use super::{PreparedKey, PublicKey, SharedSecret, batch::check_count};
use crate::Error;

/// Each share of encapsulations costs a pass over the key, which serves this many.
#[cfg(feature = "getrandom")]
const ENCAPSULATION_SHARE: usize = 64;
/// Each share of decapsulations makes the batch decoder's matrix, which this many hardly notice.
const DECAPSULATION_SHARE: usize = 256;

impl PublicKey<'_> {
    /// [`encapsulate_batch`](Self::encapsulate_batch) across the current rayon pool. Each thread
    /// draws its own randomness.
    #[cfg(feature = "getrandom")]
    pub fn par_encapsulate_batch(
        &self,
        count: usize,
    ) -> Result<Vec<(Vec<u8>, SharedSecret)>, Error> {
        check_count(self.set(), count)?;
        in_shares(count, ENCAPSULATION_SHARE, |share| {
            self.encapsulate_batch(share.len())
        })
    }
}

impl PreparedKey {
    /// [`decapsulate_batch`](Self::decapsulate_batch) across the current rayon pool, with the same
    /// results.
    pub fn par_decapsulate_batch(
        &self,
        ciphertexts: &[impl AsRef<[u8]> + Sync],
    ) -> Result<Vec<SharedSecret>, Error> {
        check_count(self.set(), ciphertexts.len())?;
        in_shares(ciphertexts.len(), DECAPSULATION_SHARE, |share| {
            self.decapsulate_batch(&ciphertexts[share])
        })
    }
}

/// Runs `batch` on shares of `0..count`, none longer than `longest`, and joins the results in order.
///
/// A free thread takes the next share, so a slow core holds nobody up. The caller is one of the
/// threads, since waking another takes as long as several items do.
fn in_shares<T: Send>(
    count: usize,
    longest: usize,
    batch: impl Fn(Range<usize>) -> Result<Vec<T>, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let threads = rayon::current_num_threads().min(count).max(1);
    let share_len = count.div_ceil(threads).clamp(1, longest);
    let next = AtomicUsize::new(0);
    let work = &|| -> Vec<_> {
        iter::repeat_with(|| next.fetch_add(share_len, Ordering::Relaxed))
            .take_while(|&start| start < count)
            .map(|start| (start, batch(start..count.min(start + share_len))))
            .collect()
    };
    let mut others: Vec<_> = (1..threads).map(|_| Vec::new()).collect();
    let mut shares = rayon::in_place_scope(|scope| {
        for done in &mut others {
            scope.spawn(move |_| *done = work());
        }
        work()
    });
    shares.extend(others.into_iter().flatten());
    shares.sort_unstable_by_key(|&(start, _)| start);
    let mut items = Vec::with_capacity(count);
    for (_, share) in shares {
        items.extend(share?);
    }
    Ok(items)
}
