//! An input read as a list of choices. Past its end every choice is the first.

use std::sync::OnceLock;

use goppa::{Backend, Failure, ParameterSet, Random};

pub struct Choices<'a>(pub &'a [u8]);

/// For targets that any input suits: nearly all zeros, which is a call with nothing wrong.
pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |number: u8| {
        let mut rng = fastrand::Rng::with_seed(number.into());
        let sparse = (0..60).map(|_| rng.u8(..) * u8::from(rng.u8(..4) == 0));
        // The small sets are enough to start from.
        [number % 8, [1, 3, 15, 20, 27][usize::from(number) % 5]]
            .into_iter()
            .chain(sparse)
            .collect()
    };
    (0..40).map(seed).collect()
}

fn noise(seed: u8, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed.into()).fill(&mut bytes);
    bytes
}

impl Choices<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        let bytes = (usize::BITS - (limit - 1).leading_zeros()).div_ceil(8);
        (0..bytes).fold(0, |number, _| number << 8 | usize::from(self.byte())) % limit
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn backend(&mut self) -> Backend {
        let all = Backend::ALL.iter().copied();
        self.pick(&Vec::from_iter(all.filter(|each| each.is_available())))
    }

    /// Mostly `right`.
    pub fn len(&mut self, right: usize) -> usize {
        match self.byte() {
            ..240 => right,
            240..248 => (right + self.below(5)).saturating_sub(2),
            _ => self.below(2 * right + 2),
        }
    }

    /// `genuine`, noise or a pattern, with some bytes changed, and mostly of that length.
    pub fn like(&mut self, genuine: &[u8]) -> Vec<u8> {
        let len = self.len(genuine.len());
        let mut bytes = match self.below(4) {
            0 | 1 => genuine.to_vec(),
            2 => noise(self.byte(), len),
            _ => Vec::from_iter((0..=self.below(8)).map(|_| self.byte())).repeat(len),
        };
        bytes.resize(len, 0);
        for _ in 0..self.below(8).min(len) {
            // From the end, since padding lies there.
            let place = len - 1 - self.below(len);
            bytes[place] ^= self.byte();
        }
        bytes
    }

    /// Gives the same generator each time: one that works, one that is stuck, or one that fails.
    pub fn generator(&mut self) -> impl Fn() -> Box<dyn Random> + use<> {
        let (first, seed, good) = (self.like(&[0; 64]), self.byte(), 255 - self.byte());
        let is_stuck = self.byte() > 250;
        move || {
            let (mut first, mut good) = (first.clone(), good);
            let mut rng = fastrand::Rng::with_seed(seed.into());
            Box::new(move |request: &mut [u8]| {
                if is_stuck {
                    request.fill(seed);
                    return Ok(());
                }
                good = good.checked_sub(1).ok_or(Failure::new())?;
                rng.fill(request);
                for (byte, change) in request.iter_mut().zip(first.drain(..)) {
                    *byte ^= change;
                }
                Ok(())
            })
        }
    }
}

/// One honest exchange, for inputs to stray from.
pub struct Genuine {
    pub set: ParameterSet,
    pub seed: Vec<u8>,
    pub public: Vec<u8>,
    pub secret: Vec<u8>,
    pub ciphertext: Vec<u8>,
    pub shared: Vec<u8>,
}

impl Genuine {
    pub fn choose(choices: &mut Choices) -> &'static Self {
        const SETS: usize = ParameterSet::ALL.len();
        static ALL: [OnceLock<Genuine>; SETS] = [const { OnceLock::new() }; SETS];
        let index = choices.below(SETS);
        ALL[index].get_or_init(|| {
            let set = ParameterSet::ALL[index];
            let seed = noise(0, set.seed_len());
            let (public, secret) = set.generate_from_seed(&seed).unwrap();
            let mut random = Choices(&[]).generator()();
            let (ciphertext, shared) = public.encapsulate_with(&mut *random).unwrap();
            Self {
                set,
                seed,
                public: public.as_bytes().to_vec(),
                secret: secret.as_bytes().to_vec(),
                ciphertext,
                shared: shared.as_bytes().to_vec(),
            }
        })
    }
}
