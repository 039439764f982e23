//! The secrets behind an age identity, as `docs/age.md` derives them.

use base64ct::{Base64Unpadded, Encoding};
use goppa::{Kem, SecretKey};
use goppa_base::shake::{RATE_256, hash};
use goppa_kit::{needles::Needles, scene::is_frodo};
use hkdf::{
    Hkdf,
    hmac::{Hmac, KeyInit, Mac},
};
use sha2::Sha256;

/// Adds both seeds of the identity with this `seed`, and its key of `kem`, which is returned.
pub fn add_keys(needles: &mut Needles, kem: Kem, seed: &[u8]) -> SecretKey {
    let (kind, domain, name): (&[u8], _, _) = match is_frodo(kem.set()) {
        true => (&[2], "goppa/frodo-v1/", "frodokem"),
        false => (&[], "goppa/v1/", "mceliece"),
    };
    let [own, x_wing] = [(name, kem.set().seed_len()), ("x-wing", 32)].map(|(label, len)| {
        let input = [domain.as_bytes(), label.as_bytes(), kind, seed].concat();
        let mut derived = vec![0; len];
        hash::<RATE_256>(goppa_checks::cpu(kem.backend()), &[&input], &mut derived);
        derived
    });
    let (_, secret) = kem.generate_from_seed(&own).unwrap();
    needles.add(&own);
    needles.add(&x_wing);
    needles.add_key(kem.set(), secret.as_bytes());
    secret
}

/// Otherwise the search would be for some other identity's secrets.
pub fn assert_owns(secret: &SecretKey, recipient_file: &[u8]) {
    let (public, mut line) = (secret.public_key().unwrap(), [0; 64]);
    // This is the second line, since one byte comes before the key.
    let line = Base64Unpadded::encode(&public.as_bytes()[47..][..48], &mut line).unwrap();
    assert!(String::from_utf8_lossy(recipient_file).contains(line));
}

/// Adds the shared secret of the first stanza in `file`, and the file's keys, if there is a file.
pub fn add_secrets_of(needles: &mut Needles, secret: &SecretKey, file: &[u8], randomness: &[u8]) {
    let Some(last_line) = file.windows(5).position(|bytes| bytes == b"\n--- ") else {
        return assert!(file.is_empty());
    };
    let (header, rest) = file.split_at(last_line + 4);
    let argument = header.split(|&byte| byte == b' ').nth(2).unwrap();
    let mut ciphertext = vec![0; secret.set().ciphertext_len()];
    Base64Unpadded::decode(argument, &mut ciphertext).unwrap();
    needles.add(secret.decapsulate(&ciphertext).unwrap().as_bytes());

    let (mut mac, nonce) = ([0; 32], &rest[45..61]);
    Base64Unpadded::decode(&rest[1..44], &mut mac).unwrap();
    let derive = |file_key: &[u8], salt: &[u8], label: &[u8]| {
        let mut key = [0; 32];
        let hkdf = Hkdf::<Sha256>::new(Some(salt), file_key);
        hkdf.expand(label, &mut key).unwrap();
        key
    };
    let is_file_key = |key: &&[u8]| {
        let hmac = Hmac::<Sha256>::new_from_slice(&derive(key, b"", b"header")).unwrap();
        hmac.chain_update(header).verify_slice(&mac).is_ok()
    };
    let file_key = randomness.chunks(16).find(is_file_key).unwrap();
    needles.add(&derive(file_key, b"", b"header"));
    needles.add(&derive(file_key, nonce, b"payload"));
}

/// Adds the file key that passed between age and the plugin in `conversation`, as text and as bytes.
pub fn add_file_key(needles: &mut Needles, conversation: &[u8]) {
    let text = String::from_utf8_lossy(conversation);
    let is_head = |line: &&str| ["-> wrap-file-key", "-> file-key 0"].contains(line);
    let line = text
        .lines()
        .skip_while(|line| !is_head(line))
        .nth(1)
        .unwrap();
    needles.add(line.as_bytes());
    needles.add(Base64Unpadded::decode(line, &mut [0; 16]).unwrap());
}
