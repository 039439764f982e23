//! All that `goppa` knows of a scheme.

use crate::{Aborted, Random, Sink};
use goppa_arch::Cpu;

/// Why a scheme's call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The generator or the sink failed.
    Aborted,
    /// The generator's bytes are not random.
    RandomStuck,
    /// The public key has a padding bit set.
    PublicKeyPadding,
    /// A ciphertext has a padding bit set.
    CiphertextPadding,
    /// The secret key is damaged.
    DamagedKey,
    /// The secret key is a whole one, of the other set that has the same lengths.
    KeyOfTwinSet,
}

impl From<Aborted> for Error {
    fn from(Aborted: Aborted) -> Self {
        Self::Aborted
    }
}

/// What a scheme's call gives.
pub type Outcome = Result<(), Error>;

/// The lengths of a parameter set, in bytes.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Lengths {
    pub public_key: usize,
    /// The length of a row of the public key. A [`Sink`] gets the bytes of one row from left to
    /// right, but pieces of different rows may come between them.
    pub key_row: usize,
    pub secret_key: usize,
    pub ciphertext: usize,
    pub shared_secret: usize,
    pub seed: usize,
    pub prepared_key: usize,
    /// What [`Scheme::prepare_public`] writes, which may be nothing.
    pub prepared_public_key: usize,
    pub generate_workspace: usize,
    pub encapsulate_workspace: usize,
    pub stream_workspace: usize,
    pub encapsulate_batch_workspace: usize,
    pub decapsulate_workspace: usize,
    pub decapsulate_batch_workspace: usize,
    /// A batch of fewer encapsulations needs only the workspace of a single one. This is a count.
    pub shortest_encapsulate_batch: usize,
    /// The same for decapsulations.
    pub shortest_decapsulate_batch: usize,
    /// If the scheme has [`Scheme::expand`]: its output, and its workspace.
    pub expansion: Option<[usize; 2]>,
    /// The most ciphertexts that may be made for one key. This is a count, not a length.
    pub max_ciphertexts: usize,
}

/// A parameter set of a KEM. Its type also has a `const fn lengths`.
///
/// Nothing here allocates. Each slice must have exactly its length in [`Lengths`], at any alignment.
/// `goppa` checks this, and a call may panic otherwise. Each call wipes its workspace, the stack that
/// it used and the registers, and on an error its secret outputs.
pub trait Scheme: Copy {
    /// Generates a key pair from the seed that one request to `random` gives.
    fn generate(
        self,
        cpu: Cpu,
        random: &mut Random,
        public: &mut Sink,
        secret: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome;

    /// Gives the public key of a key that has been checked, in key generation's workspace.
    fn public_key(
        self,
        cpu: Cpu,
        secret: &[u8],
        public: &mut Sink,
        workspace: &mut [u8],
    ) -> Outcome;

    /// Fails if the key is not well formed.
    #[inline]
    fn check_public_key(self, _public: &[u8]) -> Outcome {
        Ok(())
    }

    /// Fails if the key is damaged or of another set, as far as its bytes can show. Each scheme's
    /// `check.rs` says what it covers. It takes decapsulation's workspace.
    fn check_secret_key(self, cpu: Cpu, secret: &[u8], workspace: &mut [u8]) -> Outcome;

    /// Whether the key has a field for its seed, and nothing in it. This wipes nothing.
    #[inline]
    fn lacks_seed(self, _secret: &[u8]) -> bool {
        false
    }

    /// Makes one ciphertext and its shared secret.
    fn encapsulate(
        self,
        cpu: Cpu,
        public: &[u8],
        random: &mut Random,
        ciphertext: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome;

    /// Gives the same bytes as one call of [`Self::encapsulate`] for each ciphertext that
    /// `ciphertexts` has room for.
    fn encapsulate_batch(
        self,
        cpu: Cpu,
        public: &[u8],
        random: &mut Random,
        ciphertexts: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome;

    /// Does the work that depends on the public key alone, in encapsulation's workspace. The result
    /// serves this back end only, and at an address of the same alignment.
    #[inline]
    fn prepare_public(
        self,
        _cpu: Cpu,
        _public: &[u8],
        _prepared: &mut [u8],
        _workspace: &mut [u8],
    ) {
    }

    /// [`Self::encapsulate_batch`], given the key and what [`Self::prepare_public`] made of it. One
    /// ciphertext needs only the workspace of a single encapsulation.
    #[inline]
    fn encapsulate_prepared(
        self,
        cpu: Cpu,
        [public, _prepared]: [&[u8]; 2],
        random: &mut Random,
        ciphertexts: &mut [u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome {
        self.encapsulate_batch(cpu, public, random, ciphertexts, shared, workspace)
    }

    /// Begins an encapsulation to a key that comes in pieces. Its secrets stay in `state`, which is
    /// the stream's workspace, and which the caller must wipe in the end.
    fn start(self, cpu: Cpu, random: &mut Random, state: &mut [u8]) -> Outcome;

    /// Takes the next piece of the key, which begins at `offset`.
    fn absorb(self, cpu: Cpu, offset: usize, piece: &[u8], state: &mut [u8]) -> Outcome;

    /// Ends the encapsulation, once the whole key has been absorbed.
    fn finish(self, cpu: Cpu, ciphertext: &mut [u8], shared: &mut [u8], state: &mut [u8]);

    /// Writes the shared secret, which for a wrong ciphertext is the rejection secret. On a
    /// microcontroller the workspace may be as long as a batch's.
    fn decapsulate(
        self,
        cpu: Cpu,
        secret: &[u8],
        ciphertext: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome;

    /// Does the work that depends on the key alone. The result serves this back end only, and at
    /// an address of the same alignment.
    fn prepare(self, cpu: Cpu, secret: &[u8], prepared: &mut [u8], workspace: &mut [u8]);

    /// Decapsulates any number of ciphertexts, back to back, with a key from [`Self::prepare`].
    fn decapsulate_prepared(
        self,
        cpu: Cpu,
        prepared: &[u8],
        ciphertexts: &[u8],
        shared: &mut [u8],
        workspace: &mut [u8],
    ) -> Outcome;

    /// Writes the key as the hardware core loads it.
    fn expand(self, _cpu: Cpu, _secret: &[u8], _expanded: &mut [u8], _workspace: &mut [u8]) {
        unreachable!()
    }
}
