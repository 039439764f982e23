//! A secret key with its support spelt out, as the hardware core holds it.

use crate::dispatch::Machine;
use crate::params::Params;
use crate::permutation::ordering::{self, ordering_room};
use crate::secret_key::SecretKey;
use goppa_arch::Cpu;
use goppa_base::workspace::{Wiped, room, unaligned};

impl Params {
    /// Bytes that [`expand`] writes.
    #[inline]
    pub const fn expanded_key_len(self) -> usize {
        2 * (self.n() + self.t()) + self.n() / 8
    }

    /// Bytes of workspace for [`expand`].
    #[inline]
    pub const fn expand_workspace_len(self) -> usize {
        unaligned(room(&[2 * self.q()]) + ordering_room(self.m()))
    }
}

/// Writes the support and g without its leading 1, as 16-bit integers, and then s.
#[inline]
pub fn expand(cpu: Cpu, params: Params, secret: &[u8], expanded: &mut [u8], workspace: &mut [u8]) {
    dispatch!(
        cpu,
        OTHER,
        expand_with(params, secret: &'a [u8], expanded: &'a mut [u8], workspace: &'a mut [u8]) -> ()
    )
}

fn expand_with<K: Machine, const M: usize>(
    params: Params,
    secret: &[u8],
    expanded: &mut [u8],
    workspace: &mut [u8],
) {
    let mut wiped = Wiped(&mut workspace[..params.expand_workspace_len()]);
    let mut workspace = wiped.workspace();
    let key = SecretKey::split(params, secret);
    let ordering = workspace.take(params.q());
    ordering::from_control_bits::<K::V, M>(key.control, ordering, workspace);

    let (support, rest) = expanded.split_at_mut(2 * params.n());
    for (bytes, index) in support.as_chunks_mut().0.iter_mut().zip(&*ordering) {
        *bytes = (index.reverse_bits() >> (16 - M)).to_le_bytes();
    }
    let (goppa, rejection) = rest.split_at_mut(key.goppa.len());
    goppa.copy_from_slice(key.goppa);
    rejection.copy_from_slice(key.rejection);
}
