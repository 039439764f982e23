//! One hash over many seeded keys and ciphertexts.

use goppa::{Backend, ParameterSet, Random, SecretKey, kat::Generator};
use serde_json::Value;
use sha2::{Digest, Sha256};

pub const SIZES: [&str; 5] = ["348864", "460896", "6688128", "6960119", "8192128"];

/// How much a transcript holds.
#[derive(Clone, Copy)]
pub struct Extent {
    name: &'static str,
    keys: u8,
    ciphertexts_per_key: usize,
}

pub const SHORT: Extent = Extent {
    name: "short",
    keys: 1,
    ciphertexts_per_key: 32,
};

pub const LONG: Extent = Extent {
    name: "long",
    keys: 20,
    ciphertexts_per_key: 500,
};

/// One step, with all that another implementation needs to repeat it.
pub struct Exchange<'a> {
    pub seed: &'a [u8],
    pub secret: &'a SecretKey,
    /// What encapsulation drew.
    pub randomness: &'a [u8],
    /// The ciphertext as it was decapsulated, and the result.
    pub delivered: &'a [u8],
    pub received: &'a [u8],
}

/// Every other one stays whole. The rest get one or two flipped bits, which leaves an error of about
/// weight t, or become noise. The last byte is spared, since it may hold padding.
fn damage(ciphertext: &mut [u8], number: usize, random: &mut Generator) {
    let (_, body) = ciphertext.split_last_mut().unwrap();
    let mut draws = [[0; 2]; 2];
    random.fill(draws.as_flattened_mut()).unwrap();
    let flips = match number % 8 {
        1 | 5 => 1,
        3 => 2,
        7 => return random.fill(body).unwrap(),
        _ => 0,
    };
    for &draw in &draws[..flips] {
        let bit = usize::from(u16::from_le_bytes(draw)) % (8 * body.len());
        body[bit / 8] ^= 1 << (bit % 8);
    }
}

/// Runs a transcript on `backend`, showing each step to `watch`, and holds its hash to the frozen one.
/// Keys of the `f` set and the plain one take turns: those are the sets that every peer has.
pub fn check(size: &str, backend: Backend, extent: Extent, watch: &mut dyn FnMut(Exchange)) {
    let mut hash = Sha256::new();
    for (key, suffix) in (0..extent.keys).zip(["f", ""].iter().cycle()) {
        let set: ParameterSet = format!("mceliece{size}{suffix}").parse().unwrap();
        let (mut random, mut seed) = (Generator::new(&[key; 48]), [0; 32]);
        random.fill(&mut seed).unwrap();
        let kem = set.with_backend(backend).unwrap();
        let (public, secret) = kem.generate_from_seed(&seed).unwrap();
        assert_eq!([public.backend(), secret.backend()], [backend; 2]);
        hash.update(public.as_bytes());
        hash.update(secret.as_bytes());

        let (mut batch, mut singles) = (Vec::new(), Vec::new());
        for number in 0..extent.ciphertexts_per_key {
            let mut randomness = Vec::new();
            let mut recorded =
                |bytes: &mut [u8]| random.fill(bytes).map(|()| randomness.extend(&*bytes));
            let (ciphertext, sent) = public.encapsulate_with(&mut recorded).unwrap();
            let mut delivered = ciphertext.clone();
            damage(&mut delivered, number, &mut random);
            let received = secret.decapsulate(&delivered).unwrap();
            assert_eq!(received == sent, delivered == ciphertext);
            for part in [&ciphertext, sent.as_bytes(), received.as_bytes()] {
                hash.update(part);
            }
            watch(Exchange {
                seed: &seed,
                secret: &secret,
                randomness: &randomness,
                delivered: &delivered,
                received: received.as_bytes(),
            });
            batch.push(delivered);
            singles.push(received);
        }
        // Twice over, so that even a short transcript fills the batch decoder's group.
        let batched = secret
            .prepare()
            .decapsulate_batch(&[&batch[..]; 2].concat());
        assert!(
            batched.unwrap() == [&singles[..]; 2].concat(),
            "a batch of {set}"
        );
    }
    let frozen: Value = serde_json::from_str(include_str!(
        "../../crates/goppa/tests/vectors/agreement.json"
    ))
    .unwrap();
    let found = hex::encode(hash.finalize());
    let subject = format!("the {} transcript of {size} on {backend}", extent.name);
    assert_eq!(found, frozen[size][extent.name], "{subject}");
}
