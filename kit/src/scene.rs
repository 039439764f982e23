//! Every call of `goppa::slices`, ready to be watched.

use std::ops::Range;

use goppa::{
    Backend, Error, Kem, Operation, ParameterSet, Random,
    slices::{self, Encapsulation, PreparedKey, PreparedPublicKey},
};

pub fn is_frodo(set: ParameterSet) -> bool {
    set.name().contains("FrodoKEM")
}

/// A batch that is long enough to be done as a group, and does not fill one.
pub fn batch_len(set: ParameterSet) -> usize {
    if is_frodo(set) { 2 } else { 43 }
}

/// The secret bytes of a secret key, in two parts. The second starts with g, or with FrodoKEM's S,
/// which lies between the public key and its hash.
pub fn secret_parts(set: ParameterSet) -> [Range<usize>; 2] {
    let (end, hash_len) = (set.secret_key_len(), set.shared_secret_len());
    if is_frodo(set) {
        [0..hash_len, hash_len + set.public_key_len()..end - hash_len]
    } else {
        [0..40, 40..end]
    }
}

/// What an unwritten workspace holds.
const UNUSED: u8 = 0xa5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Generate,
    CheckSecretKey,
    RebuildPublicKey,
    Encapsulate,
    EncapsulateStreamed,
    EncapsulateBatch,
    EncapsulatePrepared,
    Decapsulate,
    Prepare,
    DecapsulatePrepared,
    DecapsulateBatch,
}

impl Call {
    pub const ALL: [Self; 11] = [
        Self::Generate,
        Self::CheckSecretKey,
        Self::RebuildPublicKey,
        Self::Encapsulate,
        Self::EncapsulateStreamed,
        Self::EncapsulateBatch,
        Self::EncapsulatePrepared,
        Self::Decapsulate,
        Self::Prepare,
        Self::DecapsulatePrepared,
        Self::DecapsulateBatch,
    ];
}

/// Makes the library call that it is handed, once, and observes it.
pub type Watcher<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

/// The inputs and outputs of all the calls. A call erases its outputs and computes them again, so
/// afterwards the scene must equal what it was.
#[derive(Clone, PartialEq)]
pub struct Scene {
    set: ParameterSet,
    /// What the generator gives. Every call reads it from the start.
    pub randomness: Vec<u8>,
    pub public: Vec<u8>,
    pub secret: Vec<u8>,
    /// A batch of encapsulations. A single call makes the first.
    pub ciphertexts: Vec<u8>,
    pub sent: Vec<u8>,
    /// The same ciphertexts, every other one damaged, and what they decapsulate to.
    pub delivered: Vec<u8>,
    pub received: Vec<u8>,
    pub prepared: Vec<u8>,
}

impl Scene {
    /// Scene number `number`, with batches of `batch` items. In an odd one the first ciphertext is rejected.
    pub fn new(kem: Kem, number: u64, batch: usize) -> Self {
        let set = kem.set();
        let mut scene = Self {
            set,
            // Room for thirty sampling attempts an item, where under four are expected.
            randomness: noise(number, (batch + 1) * 30 * 512),
            public: vec![0; set.public_key_len()],
            secret: vec![0; set.secret_key_len()],
            ciphertexts: vec![0; batch * set.ciphertext_len()],
            sent: vec![0; batch * set.shared_secret_len()],
            delivered: Vec::new(),
            received: vec![0; batch * set.shared_secret_len()],
            prepared: vec![0; set.prepared_key_len()],
        };
        let mut workspace = scene.workspace();
        let mut play = |scene: &mut Self, call| {
            scene.play(call, kem.backend(), &mut workspace, &mut |call| call())
        };
        play(&mut scene, Call::Generate);
        play(&mut scene, Call::EncapsulateBatch);
        let is_damaged = |item: usize| (item + number as usize) % 2 == 1;
        scene.delivered = scene.ciphertexts.clone();
        for item in (0..batch).filter(|&item| is_damaged(item)) {
            scene.delivered[item * set.ciphertext_len()] ^= 1;
        }
        play(&mut scene, Call::DecapsulateBatch);
        let [sent, received] =
            [&scene.sent, &scene.received].map(|all| all.chunks(set.shared_secret_len()));
        for (item, (sent, received)) in sent.zip(received).enumerate() {
            assert_eq!(
                sent != received,
                is_damaged(item),
                "{set}: item {item} of a batch"
            );
        }
        scene
    }

    /// A workspace that serves every call.
    pub fn workspace(&self) -> Vec<u8> {
        use Operation::*;
        let operations = [
            Generate,
            Encapsulate,
            EncapsulateBatch,
            Decapsulate,
            DecapsulateBatch,
        ];
        let lengths = operations.map(|operation| self.set.workspace_len(operation));
        vec![UNUSED; lengths.into_iter().fold(0, usize::max)]
    }

    /// Takes another scene's bytes, at this one's addresses.
    pub fn load(&mut self, other: &Self) {
        self.randomness.copy_from_slice(&other.randomness);
        self.public.copy_from_slice(&other.public);
        self.secret.copy_from_slice(&other.secret);
        self.ciphertexts.copy_from_slice(&other.ciphertexts);
        self.sent.copy_from_slice(&other.sent);
        self.delivered.copy_from_slice(&other.delivered);
        self.received.copy_from_slice(&other.received);
    }

    /// Makes `call` on `backend`, each step of it inside `watch`.
    pub fn play(&mut self, call: Call, backend: Backend, workspace: &mut [u8], watch: Watcher) {
        let kem = self.set.with_backend(backend).unwrap();
        assert_eq!(kem.backend(), backend);
        workspace.fill(UNUSED);
        let Self {
            set,
            randomness,
            public,
            secret,
            ciphertexts,
            sent,
            delivered,
            received,
            prepared,
        } = self;
        let random = &mut replay(randomness);
        let (one, key) = (..set.ciphertext_len(), ..set.shared_secret_len());
        match call {
            Call::Generate => {
                let (public, secret) = (erased(public), erased(secret));
                step(watch, || {
                    slices::generate(kem, random, public, secret, workspace)
                });
            }
            Call::CheckSecretKey => {
                step(watch, || slices::check_secret_key(kem, secret, workspace));
            }
            Call::RebuildPublicKey => {
                let public = erased(public);
                step(watch, || slices::public_key(kem, secret, public, workspace));
            }
            Call::Encapsulate => {
                let (ciphertext, sent) = (erased(&mut ciphertexts[one]), erased(&mut sent[key]));
                step(watch, || {
                    slices::encapsulate(kem, public, random, ciphertext, sent, workspace)
                });
            }
            Call::EncapsulateStreamed => {
                let (ciphertext, sent) = (erased(&mut ciphertexts[one]), erased(&mut sent[key]));
                let mut stream = step(watch, move || Encapsulation::start(kem, random, workspace));
                // A length that cuts rows at every offset.
                step(watch, || {
                    public
                        .chunks(4099)
                        .try_for_each(|piece| stream.absorb(piece))
                });
                step(watch, || stream.finish(ciphertext, sent));
            }
            Call::EncapsulateBatch => {
                let (ciphertexts, sent) = (erased(ciphertexts), erased(sent));
                step(watch, || {
                    slices::encapsulate_batch(kem, public, random, ciphertexts, sent, workspace)
                });
            }
            Call::EncapsulatePrepared => {
                let (ciphertext, sent) = (erased(&mut ciphertexts[one]), erased(&mut sent[key]));
                let to = PreparedPublicKey::new(kem, public, prepared, workspace).unwrap();
                step(watch, || {
                    to.encapsulate(random, ciphertext, sent, workspace)
                });
                erased(prepared);
            }
            Call::Decapsulate => {
                let received = erased(&mut received[key]);
                step(watch, || {
                    slices::decapsulate(kem, secret, &delivered[one], received, workspace)
                });
            }
            Call::Prepare => {
                step(watch, move || {
                    PreparedKey::new(kem, secret, prepared, workspace)
                });
            }
            Call::DecapsulatePrepared => {
                let prepared = PreparedKey::new(kem, secret, prepared, workspace).unwrap();
                let received = erased(&mut received[key]);
                step(watch, || {
                    prepared.decapsulate(&delivered[one], received, workspace)
                });
            }
            Call::DecapsulateBatch => {
                let prepared = PreparedKey::new(kem, secret, prepared, workspace).unwrap();
                let received = erased(received);
                step(watch, || {
                    prepared.decapsulate_batch(delivered, received, workspace)
                });
            }
        }
    }
}

/// Makes one library call inside `watch`, and returns what it gave.
pub fn step<T>(watch: Watcher, call: impl FnOnce() -> Result<T, Error>) -> T {
    let (mut call, mut result) = (Some(call), None);
    watch(&mut || result = call.take().map(|call| call()));
    result.expect("the watcher makes the call once").unwrap()
}

/// A generator that gives `bytes`.
pub fn replay(mut bytes: &[u8]) -> impl Random {
    move |request: &mut [u8]| {
        request.copy_from_slice(bytes.split_off(..request.len()).expect("enough randomness"));
        Ok(())
    }
}

/// Bytes from SplitMix64 (Steele, Lea and Flood).
pub fn noise(seed: u64, len: usize) -> Vec<u8> {
    let word = |index: u64| {
        let mut x = (seed << 32 | index).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (x ^ x >> 31).to_le_bytes()
    };
    (1..).flat_map(word).take(len).collect()
}

fn erased(bytes: &mut [u8]) -> &mut [u8] {
    bytes.fill(0);
    bytes
}
