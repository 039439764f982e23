//! Encapsulating: once, in a batch, or to a key that arrives in pieces.

use core::fmt;

use goppa_base::{Outcome, workspace::Wiped};

use super::{
    blank,
    bridge::{self, Bridge},
    check,
};
use crate::{Error, Item, Kem, Operation, ParameterSet, Random, scheme::call};

/// Makes a shared secret, and the ciphertext that carries it to the owner of `public`.
/// The workspace is [`Operation::Encapsulate`]'s.
#[inline(always)]
pub fn encapsulate(
    kem: impl Into<Kem>,
    public: &[u8],
    random: &mut (impl Random + ?Sized),
    ciphertext: &mut [u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let kem @ Kem { set, .. } = kem.into();
    check::public_key(set, public)?;
    check::single(set, ciphertext, shared)?;
    let workspace = check::workspace(set, Operation::Encapsulate, workspace)?;
    zero_unless(blank::check(public), ciphertext, shared)?;
    encapsulate_checked(kem, public, random, ciphertext, shared, workspace)
}

/// [`encapsulate`], once every length has been checked and the key is known not to be blank.
#[inline(always)]
pub(crate) fn encapsulate_checked(
    Kem { set, cpu }: Kem,
    public: &[u8],
    random: &mut (impl Random + ?Sized),
    ciphertext: &mut [u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let bridge = Bridge::default();
    let random = &mut bridge.random(random);
    bridge.explain(
        set,
        call!(set.encapsulate(cpu, public, random, ciphertext, shared, workspace)),
    )
}

/// Fills `ciphertexts` and `shared` with any number of encapsulations, back to back: the same bytes
/// as that many calls of [`encapsulate`], in fewer passes over the key.
/// The workspace is [`Operation::EncapsulateBatch`]'s.
#[inline(always)]
pub fn encapsulate_batch(
    kem: impl Into<Kem>,
    public: &[u8],
    random: &mut (impl Random + ?Sized),
    ciphertexts: &mut [u8],
    shared: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let Kem { set, cpu } = kem.into();
    check::public_key(set, public)?;
    let operation = Operation::EncapsulateBatch;
    let workspace = check::batch(set, operation, ciphertexts, shared, workspace)?;
    zero_unless(blank::check(public), ciphertexts, shared)?;
    let bridge = Bridge::default();
    let random = &mut bridge.random(random);
    bridge.explain(
        set,
        call!(set.encapsulate_batch(cpu, public, random, ciphertexts, shared, workspace)),
    )
}

/// The outputs of a call that fails are zeros.
#[inline(always)]
fn zero_unless(
    verdict: Result<(), Error>,
    ciphertexts: &mut [u8],
    shared: &mut [u8],
) -> Result<(), Error> {
    verdict.inspect_err(|_| {
        ciphertexts.fill(0);
        shared.fill(0);
    })
}

/// An encapsulation to a public key that arrives in pieces. It gives the same bytes as [`encapsulate`].
/// Classic McEliece never stores the key, and FrodoKEM collects it in the workspace. Dropping this wipes
/// the workspace.
///
/// ```
/// use goppa::{Operation, ParameterSet, SystemRandom, slices::Encapsulation};
///
/// const SET: ParameterSet = ParameterSet::McEliece348864f;
/// # let (public, secret) = SET.generate()?;
/// # let packets = public.as_bytes().chunks(1280);
/// let mut workspace = [0; SET.workspace_len(Operation::EncapsulateInPieces)];
/// let mut encapsulation = Encapsulation::start(SET, &mut SystemRandom, &mut workspace)?;
/// for packet in packets {
///     encapsulation.absorb(packet)?;
/// }
/// let (mut ciphertext, mut shared) = ([0; SET.ciphertext_len()], [0; SET.shared_secret_len()]);
/// encapsulation.finish(&mut ciphertext, &mut shared)?;
/// # assert_eq!(secret.decapsulate(&ciphertext)?.as_bytes(), shared);
/// # Ok::<(), goppa::Error>(())
/// ```
pub struct Encapsulation<'w> {
    kem: Kem,
    /// Counts refused pieces too, so that a key that was too long can never be finished.
    offered: usize,
    /// What is wrong with the key so far is told at the end.
    blanks: blank::Watch,
    form: Outcome,
    state: Wiped<'w>,
}

impl<'w> Encapsulation<'w> {
    /// Draws all the randomness. The workspace is [`Operation::EncapsulateInPieces`]'s.
    #[inline(always)]
    pub fn start(
        kem: impl Into<Kem>,
        random: &mut (impl Random + ?Sized),
        workspace: &'w mut [u8],
    ) -> Result<Self, Error> {
        let kem @ Kem { set, cpu } = kem.into();
        let state = Wiped(check::workspace(
            set,
            Operation::EncapsulateInPieces,
            workspace,
        )?);
        let bridge = Bridge::default();
        let random = &mut bridge.random(random);
        bridge.explain(set, call!(set.start(cpu, random, state.0)))?;
        Ok(Self {
            kem,
            offered: 0,
            blanks: blank::Watch::START,
            form: Ok(()),
            state,
        })
    }

    /// The key's parameter set.
    #[inline(always)]
    pub fn set(&self) -> ParameterSet {
        self.kem.set
    }

    /// How many bytes of the key are still to come.
    #[inline(always)]
    pub fn remaining(&self) -> usize {
        self.kem.set.public_key_len().saturating_sub(self.offered)
    }

    /// Takes the key's next piece, of any size. Going past the key's end fails for good.
    #[inline(always)]
    pub fn absorb(&mut self, piece: &[u8]) -> Result<(), Error> {
        let (Kem { set, cpu }, offset) = (self.kem, self.offered);
        self.offered = offset.saturating_add(piece.len());
        if self.offered > set.public_key_len() {
            return self.check_length();
        }
        self.blanks.see(set.public_key_len(), offset, piece);
        self.form = self
            .form
            .and(call!(set.absorb(cpu, offset, piece, self.state.0)));
        Ok(())
    }

    /// Writes the ciphertext and the shared secret, once the whole key has been absorbed.
    #[inline(always)]
    pub fn finish(self, ciphertext: &mut [u8], shared: &mut [u8]) -> Result<(), Error> {
        let Kem { set, cpu } = self.kem;
        self.check_length()?;
        check::single(set, ciphertext, shared)?;
        let verdict = self.blanks.verdict().and(bridge::explain(set, self.form));
        zero_unless(verdict, ciphertext, shared)?;
        call!(set.finish(cpu, ciphertext, shared, self.state.0));
        Ok(())
    }

    #[inline(always)]
    fn check_length(&self) -> Result<(), Error> {
        let set = self.kem.set;
        check::exactly(set, Item::PublicKey, set.public_key_len(), self.offered)
    }
}

impl fmt::Debug for Encapsulation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Encapsulation({}, <redacted>)", self.kem.set)
    }
}
