//! Between our traits and errors, and the scheme crates'.
//!
//! A scheme crate knows only that a callback aborted. The cause waits here until the call returns.

use core::cell::Cell;

use goppa_base::{Aborted, Error as SchemeError, Outcome};

use crate::{Error, Failure, Item, KeySink, ParameterSet, Random};

#[derive(Default)]
pub(crate) struct Bridge {
    failure: Cell<Failure>,
    is_the_sinks: Cell<bool>,
}

impl Bridge {
    #[inline(always)]
    pub(crate) fn random(
        &self,
        random: &mut (impl Random + ?Sized),
    ) -> impl FnMut(&mut [u8]) -> Result<(), Aborted> {
        move |bytes| {
            random.fill(bytes).map_err(|failure| {
                self.failure.set(failure);
                Aborted
            })
        }
    }

    #[inline(always)]
    pub(crate) fn sink(
        &self,
        sink: &mut (impl KeySink + ?Sized),
    ) -> impl FnMut(usize, &[u8]) -> Result<(), Aborted> {
        move |offset, bytes| {
            sink.write_at(offset, bytes).map_err(|failure| {
                self.failure.set(failure);
                self.is_the_sinks.set(true);
                Aborted
            })
        }
    }

    /// Why a callback failed, if one has.
    #[inline(always)]
    pub(crate) fn failure(&self) -> Failure {
        self.failure.get()
    }

    /// Tells why a call for `set` failed.
    #[inline(always)]
    pub(crate) fn explain(&self, set: ParameterSet, outcome: Outcome) -> Result<(), Error> {
        outcome.map_err(|error| match error {
            SchemeError::Aborted => match self.failure() {
                failure if self.is_the_sinks.get() => Error::Sink(failure),
                Failure::STUCK => Error::RandomStuck,
                failure => Error::Random(failure),
            },
            SchemeError::RandomStuck => Error::RandomStuck,
            SchemeError::PublicKeyPadding => Error::Padding(Item::PublicKey),
            SchemeError::CiphertextPadding => Error::Padding(Item::Ciphertext),
            SchemeError::DamagedKey => Error::InvalidSecretKey,
            SchemeError::KeyOfTwinSet => Error::WrongSet {
                given: set,
                fits: set.twin(),
            },
        })
    }
}

/// The same for a call that has no callbacks.
#[inline(always)]
pub(crate) fn explain(set: ParameterSet, outcome: Outcome) -> Result<(), Error> {
    Bridge::default().explain(set, outcome)
}
