//! Many encapsulations to one key.

use crate::params::{Params, SHARED_SECRET_LEN};
use crate::workspace::Wiped;
use crate::{Error, Random};
use goppa_arch::Cpu;

impl Params {
    /// Bytes of workspace for [`encapsulate_batch`], whatever the batch's length.
    #[inline]
    pub const fn encap_batch_workspace_len(self) -> usize {
        self.encap_workspace_len()
    }
}

/// Encapsulates once for each ciphertext that `ciphertexts` has room for, with the same bytes as
/// that many single calls. On an error all the outputs are zeros.
#[inline]
pub fn encapsulate_batch(
    cpu: Cpu,
    params: Params,
    public: &[u8],
    random: &mut Random,
    ciphertexts: &mut [u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let (ciphertexts, shared) = (Wiped(ciphertexts), Wiped(shared));
    let each = ciphertexts.0.chunks_mut(params.ciphertext_len());
    for (ciphertext, shared) in each.zip(shared.0.chunks_mut(SHARED_SECRET_LEN)) {
        super::encapsulate(cpu, params, public, random, ciphertext, shared, workspace)?;
    }
    ciphertexts.keep();
    shared.keep();
    Ok(())
}
