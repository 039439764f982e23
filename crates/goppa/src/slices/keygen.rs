//! Generating a key pair, and rebuilding a public key.

use goppa_base::text;

use super::{bridge::Bridge, check, check_secret_key};
use crate::{Error, Failure, Item, Kem, KeySink, Operation, Random, scheme::call};

/// Generates a key pair, with one request to `random` for the seed.
/// The workspace is [`Operation::Generate`]'s.
#[inline(always)]
pub fn generate(
    kem: impl Into<Kem>,
    random: &mut (impl Random + ?Sized),
    public: &mut [u8],
    secret: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let kem = kem.into();
    check::public_key(kem.set, public)?;
    generate_to_sink(kem, random, &mut memory_sink(public), secret, workspace)
}

/// Generates the key pair that follows from `seed`, which must be as secret and as random as a key.
/// Text and one byte repeated are refused. The workspace is [`Operation::Generate`]'s.
#[inline(always)]
pub fn generate_from_seed(
    kem: impl Into<Kem>,
    seed: &[u8],
    public: &mut [u8],
    secret: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let kem = kem.into();
    check::exactly(kem.set, Item::Seed, kem.set.seed_len(), seed.len())?;
    // The seed is judged inside the request, on stack that the call wipes.
    let mut give_seed = |request: &mut [u8]| {
        request.copy_from_slice(seed);
        match is_text(seed) {
            true => Err(Failure::STUCK),
            false => Ok(()),
        }
    };
    generate(kem, &mut give_seed, public, secret, workspace).map_err(|error| match error {
        Error::RandomStuck => Error::WeakSeed,
        other => other,
    })
}

/// Like [`generate`], but hands the public key to a sink and never holds it whole.
#[inline(always)]
pub fn generate_to_sink(
    kem: impl Into<Kem>,
    random: &mut (impl Random + ?Sized),
    public: &mut (impl KeySink + ?Sized),
    secret: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let Kem { set, cpu } = kem.into();
    check::secret_key(set, secret)?;
    let workspace = check::workspace(set, Operation::Generate, workspace)?;
    let bridge = Bridge::default();
    let (random, public) = (&mut bridge.random(random), &mut bridge.sink(public));
    bridge.explain(
        set,
        call!(set.generate(cpu, random, public, secret, workspace)),
    )
}

/// [Checks](check_secret_key) a secret key and gives its public key. Classic McEliece rebuilds it
/// from the Goppa polynomial and the control bits, not the seed. The workspace is [`Operation::Generate`]'s.
#[inline(always)]
pub fn public_key(
    kem: impl Into<Kem>,
    secret: &[u8],
    public: &mut [u8],
    workspace: &mut [u8],
) -> Result<(), Error> {
    let kem = kem.into();
    check::public_key(kem.set, public)?;
    public_key_to_sink(kem, secret, &mut memory_sink(public), workspace)
}

/// Like [`public_key`], but hands the public key to a sink and never holds it whole.
#[inline(always)]
pub fn public_key_to_sink(
    kem: impl Into<Kem>,
    secret: &[u8],
    public: &mut (impl KeySink + ?Sized),
    workspace: &mut [u8],
) -> Result<(), Error> {
    let kem = kem.into();
    let workspace = check::workspace(kem.set, Operation::Generate, workspace)?;
    check_secret_key(kem, secret, workspace)?;
    rebuild(kem, secret, public, workspace)
}

/// The public key of a key that has been checked. The caller has checked every length.
#[inline(always)]
pub(crate) fn rebuild(
    Kem { set, cpu }: Kem,
    secret: &[u8],
    public: &mut (impl KeySink + ?Sized),
    workspace: &mut [u8],
) -> Result<(), Error> {
    let bridge = Bridge::default();
    let public = &mut bridge.sink(public);
    bridge.explain(set, call!(set.public_key(cpu, secret, public, workspace)))
}

#[inline(always)]
pub(crate) fn memory_sink(key: &mut [u8]) -> impl KeySink {
    move |offset: usize, bytes: &[u8]| -> Result<(), Failure> {
        key[offset..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

/// Whether `seed` is ASCII text, perhaps padded with zeros. The shortest seed, if it is random, is
/// with probability under 2^-43, so the verdict tells nothing about one.
fn is_text(seed: &[u8]) -> bool {
    let is_character =
        |byte| text::is_within(byte, b' ', b'~') | text::is_one_of(byte, b"\t\r\n\0");
    text::all(seed, is_character).declassify()
}
