//! Searching memory for any eight bytes in a row of some secrets.

use std::collections::HashSet;

use goppa::{Kem, ParameterSet, slices::PreparedKey};

use crate::scene::{Scene, is_frodo, secret_parts};

const FILTER_BITS: u32 = 24;

pub struct Needles {
    words: HashSet<u64>,
    /// One flag for each value of a cheap hash, which rules out nearly every window.
    filter: Vec<bool>,
}

fn windows(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.array_windows().copied().map(u64::from_le_bytes)
}

fn slot(word: u64) -> usize {
    (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS)) as usize
}

impl Needles {
    /// The secret key, what a prepared key makes of its support and polynomial, the randomness that
    /// gives the seed and the errors, and the shared secrets.
    pub fn of(kem: Kem, scene: &Scene) -> Self {
        let mut needles = Self {
            words: HashSet::new(),
            filter: vec![false; 1 << FILTER_BITS],
        };
        needles.add_key(kem.set(), &scene.secret);
        if !is_frodo(kem.set()) {
            let (mut storage, mut workspace) = (scene.prepared.clone(), scene.workspace());
            let prepared = PreparedKey::new(kem, &scene.secret, &mut storage, &mut workspace);
            // Dropping it would wipe the storage.
            std::mem::forget(prepared.unwrap());
            needles.add(&storage);
        }
        for secret in [&scene.randomness[..8192], &scene.sent, &scene.received] {
            needles.add(secret);
        }
        // FrodoKEM publishes some of its randomness, as the salt.
        needles.allow(&scene.ciphertexts);
        needles
    }

    /// Adds the parts of a raw secret key that are secret.
    pub fn add_key(&mut self, set: ParameterSet, key: &[u8]) {
        let [head, body] = secret_parts(set).map(|part| &key[part]);
        self.add(head);
        // In FrodoKEM's S, every other byte is only a sign.
        self.add_telling(body, if is_frodo(set) { 4 } else { 7 });
    }

    /// Stops looking for what `public` shows anyway.
    pub fn allow(&mut self, public: &[u8]) {
        for word in windows(public) {
            self.words.remove(&word);
        }
    }

    pub fn add(&mut self, secret: &[u8]) {
        self.add_telling(secret, 7);
    }

    /// Control bits have runs of zeros, which are no secret, and a run of one or two small values
    /// is found in any stack. So a needle has `least` other bytes, of three values or more.
    fn add_telling(&mut self, secret: &[u8], least: usize) {
        for word in windows(secret) {
            let mut plain = word.to_le_bytes().to_vec();
            plain.retain(|&byte| byte != 0 && byte != 0xff);
            let count = plain.len();
            plain.sort_unstable();
            plain.dedup();
            if count >= least && plain.len() > 2 {
                self.words.insert(word);
                self.filter[slot(word)] = true;
            }
        }
    }

    /// Where in `memory` the first needle is.
    pub fn find(&self, memory: &[u8]) -> Option<usize> {
        const BLOCK: usize = 256;
        let is_needle = |word| self.filter[slot(word)] && self.words.contains(&word);
        (0..memory.len()).step_by(BLOCK).find_map(|start| {
            let block = &memory[start..memory.len().min(start + BLOCK + 7)];
            // Nearly all is paint or zeros, which a whole block at a time rules out much faster.
            let is_blank = block[1..] == block[..block.len() - 1];
            let found = (!is_blank).then(|| windows(block).position(is_needle));
            Some(start + found??)
        })
    }
}
