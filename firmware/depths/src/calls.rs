//! Every call that wipes the stack.

use alloc::{vec, vec::Vec};

use goppa::matrix::{Kernels, Matrix};
use goppa::slices::{self, Encapsulation, PreparedKey, PreparedPublicKey};
use goppa::{Failure, Operation, ParameterSet, PublicKey, Random, SecretKey};
use goppa::{key_file::Format, lizard};

use crate::Probe;

const BATCH: usize = 2;

/// A linear congruential generator, whose frame is as small as a driver's.
struct Noise(u32);

impl Random for Noise {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Failure> {
        for byte in bytes {
            self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *byte = (self.0 >> 24) as u8;
        }
        Ok(())
    }
}

/// Bytes without padding bits.
fn noise(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    Noise(1).fill(&mut bytes).unwrap();
    bytes.iter_mut().for_each(|byte| *byte &= 0x1f);
    bytes
}

fn workspace(set: ParameterSet) -> Vec<u8> {
    use Operation::*;
    let lens = [Generate, EncapsulateBatch, DecapsulateBatch].map(|each| set.workspace_len(each));
    vec![0; lens.into_iter().max().unwrap()]
}

/// The calls that take any bytes for a key, which spares them a key generation.
pub fn without_a_key(probe: &mut Probe, set: ParameterSet) {
    let (public, secret) = (noise(set.public_key_len()), noise(set.secret_key_len()));
    let (random, room) = (&mut Noise(2), &mut workspace(set));
    let (sent, shared) = (&mut noise(set.ciphertext_len()), &mut [0; 32]);
    probe.measure(set.name(), "encapsulate", &mut || {
        slices::encapsulate(set, &public, random, sent, shared, room).unwrap();
    });
    probe.measure(set.name(), "stream", &mut || {
        let mut stream = Encapsulation::start(set, random, room).unwrap();
        for piece in public.chunks(4099) {
            stream.absorb(piece).unwrap();
        }
        stream.finish(sent, shared).unwrap();
    });
    probe.measure(set.name(), "decapsulate", &mut || {
        slices::decapsulate(set, &secret, sent, shared, room).unwrap();
    });
    let (sent, shared) = (&mut sent.repeat(BATCH), &mut shared.repeat(BATCH));
    probe.measure(set.name(), "batch", &mut || {
        slices::encapsulate_batch(set, &public, random, sent, shared, room).unwrap();
    });
}

pub fn with_a_key(probe: &mut Probe, set: ParameterSet) {
    let (name, random, room) = (set.name(), &mut Noise(3), &mut workspace(set));
    let public = &mut vec![0; set.public_key_len()];
    let secret = &mut vec![0; set.secret_key_len()];
    probe.measure(name, "generate", &mut || {
        slices::generate(set, random, public, secret, room).unwrap();
    });
    probe.measure(name, "check_secret_key", &mut || {
        slices::check_secret_key(set, secret, room).unwrap();
    });
    probe.measure(name, "public_key", &mut || {
        slices::public_key(set, secret, public, room).unwrap();
    });

    let sent = &mut vec![0; set.ciphertext_len()];
    let [shared, received] = &mut [0, 1].map(|byte| vec![byte; set.shared_secret_len()]);
    probe.measure(name, "encapsulate", &mut || {
        slices::encapsulate(set, public, random, sent, shared, room).unwrap();
    });
    let storage = &mut vec![0; set.prepared_key_len()];
    probe.measure(name, "encapsulate_prepared", &mut || {
        let to = PreparedPublicKey::new(set, public, storage, room).unwrap();
        to.encapsulate(random, sent, shared, room).unwrap();
    });
    let (mut storage, mut prepared) = (Some(storage), None);
    probe.measure(name, "prepare", &mut || {
        prepared = PreparedKey::new(set, secret, storage.take().unwrap(), room).ok();
    });
    let prepared = prepared.unwrap();
    probe.measure(name, "decapsulate_prepared", &mut || {
        prepared.decapsulate(sent, received, room).unwrap();
    });
    assert!(shared == received);

    let key = SecretKey::from_bytes(set, secret).unwrap();
    probe.measure(name, "copy_and_compare", &mut || {
        assert!(key.clone() == key)
    });
    // PEM takes the most stack, and a set without an OID has none.
    let format = Format::Pem;
    if key.encode(format).is_err() {
        return;
    }
    let mut file = None;
    probe.measure(name, "encode", &mut || file = key.encode(format).ok());
    let file = file.unwrap();
    probe.measure(name, "decode", &mut || {
        SecretKey::decode(file.as_bytes(), Some(set)).unwrap();
    });
    // The check of a secret key has a wipe of its own, which could hide a short one in the reader.
    let key = PublicKey::from_bytes(set, public).unwrap();
    let file = key.encode(format).unwrap();
    probe.measure(name, "decode_public", &mut || {
        PublicKey::decode(&file, Some(set)).unwrap();
    });
}

pub fn kernels(probe: &mut Probe) {
    // Not a whole number of tiles.
    const SIDE: usize = 83;
    let (entries, out) = (vec![3; SIDE * SIDE], &mut vec![0; SIDE * SIDE]);
    let a = Matrix::new(&entries, SIDE, SIDE).unwrap();
    probe.measure("matrix", "transpose", &mut || {
        let to = Matrix::new_mut(out, SIDE, SIDE).unwrap();
        Kernels::default().transpose(a, to).unwrap();
    });
    probe.measure("matrix", "multiply_add", &mut || {
        let e = Matrix::new_mut(out, SIDE, SIDE).unwrap();
        Kernels::default().multiply_add(e, a, a).unwrap();
    });
}

pub fn lizard(probe: &mut Probe) {
    let (set, random) = (lizard::Set::N536, &mut Noise(4));
    let (message, mut keys, mut sent) = (noise(set.message_len()), None, Vec::new());
    probe.measure("lizard", "generate", &mut || {
        keys = set.generate_with(random).ok();
    });
    let (public, secret) = keys.unwrap();
    probe.measure("lizard", "load", &mut || {
        lizard::SecretKey::from_bytes(set, secret.as_bytes()).unwrap();
    });
    probe.measure("lizard", "encrypt", &mut || {
        sent = public.encrypt_with(&message, random).unwrap();
    });
    probe.measure("lizard", "decrypt", &mut || {
        secret.decrypt(&public, &sent).unwrap();
    });
}
