//! Inputs with a chosen number of failed attempts, and the library's answers to them.

use goppa::{Failure, PublicKey, Random, SecretKey, kat::Generator};

use crate::{code::Size, vectors::shake256};

/// An encapsulation by the library.
pub struct Exchange {
    /// All that it asked of its generator.
    pub entropy: Vec<u16>,
    /// Its failed attempts.
    pub retries: usize,
    /// The ciphertext.
    pub ciphertext: Vec<u8>,
    /// The shared secret.
    pub shared: Vec<u8>,
}

impl Exchange {
    /// Encapsulates to `public`, which may belong to any of the size's sets.
    pub fn new(size: Size, public: &[u8], confirm: bool, random: &mut impl Random) -> Self {
        let set = size.set(if confirm { "pc" } else { "" });
        let (mut entropy, mut requests) = (Vec::new(), 0);
        let mut recorded = |bytes: &mut [u8]| -> Result<(), Failure> {
            random.fill(bytes)?;
            entropy.extend(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes));
            requests += 1;
            Ok(())
        };
        let public = PublicKey::borrowed(set, public).unwrap();
        let (ciphertext, shared) = public.encapsulate_with(&mut recorded).unwrap();
        Self {
            entropy,
            retries: requests - 1,
            ciphertext,
            shared: shared.as_bytes().to_vec(),
        }
    }

    /// The first encapsulation from generator number `number` that fails `retries` times.
    pub fn retrying(size: Size, public: &[u8], confirm: bool, retries: usize, number: u8) -> Self {
        let mut random = Generator::new(&[number; 48]);
        let mut all = std::iter::repeat_with(|| Self::new(size, public, confirm, &mut random));
        all.find(|exchange| exchange.retries == retries).unwrap()
    }
}

/// A key pair of the library, of the set without a suffix.
pub struct KeyPair {
    /// The seed that it was asked for.
    pub seed: Vec<u8>,
    /// The failed attempts from there.
    pub retries: usize,
    /// The raw public key.
    pub public: Vec<u8>,
    /// The secret key.
    pub secret: SecretKey,
}

impl KeyPair {
    /// The key pair of `seed`.
    pub fn new(size: Size, seed: &[u8]) -> Self {
        let (public, secret) = size.set("").generate_from_seed(seed).unwrap();
        let skipped = size.n / 8 + (4 << size.m) + 2 * size.t;
        let next =
            |seed: &Vec<u8>| Some(shake256(&[&[0x40], seed], skipped + 32).split_off(skipped));
        let mut seeds = std::iter::successors(Some(seed.to_vec()), next);
        Self {
            seed: seed.to_vec(),
            retries: (seeds.position(|seed| secret.as_bytes().starts_with(&seed))).unwrap(),
            public: public.as_bytes().to_vec(),
            secret,
        }
    }

    /// The first key pair of series `number` that fails `retries` times.
    pub fn retrying(size: Size, retries: usize, number: u8) -> Self {
        let mut all =
            (0..=u8::MAX).map(|index| Self::new(size, &shake256(&[&[number, index]], 32)));
        all.find(|pair| pair.retries == retries).unwrap()
    }

    /// The seed of the attempt that succeeded.
    pub fn last_seed(&self) -> &[u8] {
        &self.secret.as_bytes()[..32]
    }
}
