//! Checking a raw secret key.

use super::{bridge::explain, check};
use crate::{Error, Kem, Operation, scheme::call};

/// Fails unless `secret` is a whole key of this set. Call it once, where the key is loaded:
/// [`decapsulate`](super::decapsulate) takes any bytes for a key, as the specification does.
///
/// It runs in constant time but for its verdict. The workspace is [`Operation::Decapsulate`]'s.
#[inline(always)]
pub fn check_secret_key(
    kem: impl Into<Kem>,
    secret: &[u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let Kem { set, cpu } = kem.into();
    check::secret_key(set, secret)?;
    let workspace = check::workspace(set, Operation::Decapsulate, workspace)?;
    explain(set, call!(set.check_secret_key(cpu, secret, workspace)))
}
