//! Calls that fail, or are given up, after they have begun to work on secrets.

use goppa::{
    Error, Failure, Kem, Random,
    slices::{self, Encapsulation, PreparedKey},
};
use goppa_kit::scene::{Scene, Watcher, replay};

fn fails(watch: Watcher, call: impl FnOnce() -> Result<(), Error>) {
    let (mut call, mut has_failed) = (Some(call), false);
    watch(&mut || has_failed = call.take().is_some_and(|call| call().is_err()));
    assert!(has_failed);
}

/// Gives its bytes, and reports a failure from request number `good` on.
fn failing(bytes: &[u8], mut good: usize) -> impl Random {
    let mut random = replay(bytes);
    move |request: &mut [u8]| {
        random.fill(request)?;
        good = good.checked_sub(1).ok_or(Failure::new())?;
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    GeneratorInKeyGeneration,
    GeneratorInEncapsulation,
    GeneratorInABatch,
    SinkInKeyGeneration,
    SinkInRebuilding,
    DamagedSecretKey,
    ShortStream,
    PublicKeyPadding,
    CiphertextPadding,
}

impl Fault {
    /// Those that can befall `kem`.
    pub fn all(kem: Kem) -> Vec<Self> {
        use Fault::*;
        let mut all = vec![
            GeneratorInKeyGeneration,
            GeneratorInEncapsulation,
            GeneratorInABatch,
            SinkInKeyGeneration,
            SinkInRebuilding,
            DamagedSecretKey,
            ShortStream,
        ];
        if kem.set().name().contains("6960119") {
            all.extend([PublicKeyPadding, CiphertextPadding]);
        }
        all
    }

    /// Spoils `scene`, and makes the call that fails inside `watch`.
    pub fn play(self, kem: Kem, scene: &mut Scene, workspace: &mut [u8], watch: Watcher) {
        let Scene {
            randomness,
            public,
            secret,
            ciphertexts,
            sent,
            delivered,
            received,
            prepared,
            ..
        } = scene;
        let set = kem.set();
        let (one, key) = (..set.ciphertext_len(), ..set.shared_secret_len());
        let last = set.public_key_len() - 1;
        // Its position shows the retries, which are public, so it stays off the watched stack.
        let random = &mut replay(randomness);
        let mut sink = |offset: usize, bytes: &[u8]| match offset + bytes.len() {
            end if end > last / 2 => Err(Failure::new()),
            _ => Ok(()),
        };
        match self {
            Self::GeneratorInKeyGeneration => fails(watch, || {
                slices::generate(kem, &mut failing(randomness, 0), public, secret, workspace)
            }),
            Self::GeneratorInEncapsulation => fails(watch, || {
                let (random, ciphertext) = (&mut failing(randomness, 0), &mut ciphertexts[one]);
                slices::encapsulate(kem, public, random, ciphertext, &mut sent[key], workspace)
            }),
            Self::GeneratorInABatch => {
                let random = &mut failing(randomness, sent.len() / key.end - 1);
                fails(watch, || {
                    slices::encapsulate_batch(kem, public, random, ciphertexts, sent, workspace)
                });
            }
            Self::SinkInKeyGeneration => fails(watch, || {
                slices::generate_to_sink(kem, random, &mut sink, secret, workspace)
            }),
            Self::SinkInRebuilding => fails(watch, || {
                slices::public_key_to_sink(kem, secret, &mut sink, workspace)
            }),
            Self::DamagedSecretKey => {
                // FrodoKEM's public key no longer has its hash, and g becomes a power of x.
                secret[40..][..256].fill(0);
                fails(watch, || slices::public_key(kem, secret, public, workspace));
            }
            Self::ShortStream => fails(watch, || {
                let mut stream = Encapsulation::start(kem, random, workspace)?;
                stream.absorb(&public[..last])?;
                stream.finish(&mut ciphertexts[one], &mut sent[key])
            }),
            Self::PublicKeyPadding => {
                public[last] |= 0x80;
                let ciphertext = &mut ciphertexts[one];
                fails(watch, || {
                    slices::encapsulate(kem, public, random, ciphertext, &mut sent[key], workspace)
                });
            }
            Self::CiphertextPadding => {
                let last_item = delivered.len() - set.ciphertext_len();
                delivered[last_item + 193] |= 0x80;
                let prepared = PreparedKey::new(kem, secret, prepared, workspace).unwrap();
                fails(watch, || {
                    prepared.decapsulate_batch(delivered, received, workspace)
                });
            }
        }
    }
}
