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

/// A key pair of the library, of a set without `pc`.
pub struct KeyPair {
    /// Whether that is the `f` set.
    pub is_f: bool,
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
    /// The key pair of `seed`, for the set with `suffix`.
    pub fn new(size: Size, suffix: &str, seed: &[u8]) -> Self {
        let (public, secret) = size.set(suffix).generate_from_seed(seed).unwrap();
        let skipped = size.n / 8 + (4 << size.m) + 2 * size.t;
        let next =
            |seed: &Vec<u8>| Some(shake256(&[&[0x40], seed], skipped + 32).split_off(skipped));
        let mut seeds = std::iter::successors(Some(seed.to_vec()), next);
        Self {
            is_f: suffix == "f",
            seed: seed.to_vec(),
            retries: (seeds.position(|seed| secret.as_bytes().starts_with(&seed))).unwrap(),
            public: public.as_bytes().to_vec(),
            secret,
        }
    }

    fn series(size: Size, suffix: &str, number: u8) -> impl Iterator<Item = Self> {
        let seeds = (0..=u8::MAX).map(move |index| shake256(&[&[number, index]], 32));
        seeds.map(move |seed| Self::new(size, suffix, &seed))
    }

    /// The first key pair of series `number`, without `f`, that fails `retries` times.
    pub fn retrying(size: Size, retries: usize, number: u8) -> Self {
        let mut all = Self::series(size, "", number);
        all.find(|pair| pair.retries == retries).unwrap()
    }

    /// Two `f` keys that need no retry. The first has no pivot to move, and the second several.
    pub fn unmoved_and_moved(size: Size) -> [Self; 2] {
        [0..1, 2..33].map(|moved| {
            let fits = |pair: &Self| moved.contains(&(pair.pivots() >> 32).count_ones());
            let mut all = Self::series(size, "f", 0).filter(fits);
            all.find(|pair| pair.retries == 0).unwrap()
        })
    }

    /// The secret key's mask of pivots.
    pub fn pivots(&self) -> u64 {
        u64::from_le_bytes(self.secret.as_bytes()[32..40].try_into().unwrap())
    }

    /// The seed of the attempt that succeeded.
    pub fn last_seed(&self) -> &[u8] {
        &self.secret.as_bytes()[..32]
    }
}
