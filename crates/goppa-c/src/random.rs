//! The caller's own generator.

use std::ffi::{c_int, c_void};

use goppa::{Failure, OneCallRandom, Random};

use crate::status::Fault;

/// The header's `goppa_random`.
pub type Callback = Option<unsafe extern "C" fn(*mut c_void, *mut u8, usize) -> c_int>;

/// Where a call's randomness comes from.
#[allow(
    clippy::large_enum_variant,
    reason = "one lives on the stack for a call"
)]
pub enum Generator {
    System(OneCallRandom),
    Callers(Callback, *mut c_void),
}

impl Generator {
    pub fn system() -> Self {
        Self::System(OneCallRandom::default())
    }

    /// Fails without a callback, so that a NULL never passes for a wish for the system's generator.
    pub fn checked(&mut self) -> Result<&mut Self, Fault> {
        match self {
            Self::Callers(None, _) => Err(Fault::Null),
            _ => Ok(self),
        }
    }
}

impl Random for Generator {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Failure> {
        match self {
            Self::System(system) => system.fill(bytes),
            Self::Callers(callback, context) => {
                // A callback that writes nothing then leaves bytes that are refused as stuck.
                bytes.fill(0);
                // SAFETY: the crate's contract: the callback takes its context, and writes only these bytes.
                match unsafe {
                    callback.ok_or(Failure::new())?(*context, bytes.as_mut_ptr(), bytes.len())
                } {
                    0 => Ok(()),
                    code => Err(Failure::with_code(code)),
                }
            }
        }
    }
}
