//! Secret keys under a passphrase: other writers' files, our own, and what is refused.

use goppa::{
    Error, PublicKey, SecretKey,
    key_file::{Form, Format, KeyFile, Problem},
};
use goppa_kit::{
    common::*,
    pem::{contents, pem},
};

const PASSPHRASE: &[u8] = b"example";
const LABEL: &str = "ENCRYPTED PRIVATE KEY";

fn by_openssl(name: &str) -> Vec<u8> {
    vector_file(&format!("openssl-3.0-mceliece348864f/{name}.der"))
}

fn by_bouncy_castle(name: &str) -> Vec<u8> {
    vector_file(&format!("bouncycastle-1.86-FrodoKEM-976-AES/{name}"))
}

/// The key in OpenSSL's files.
fn secret() -> SecretKey {
    let file = vector_file("bouncycastle-1.84-mceliece348864f/secret.der");
    SecretKey::decode(&file, None).unwrap()
}

fn open(file: &[u8]) -> Result<SecretKey, Error> {
    SecretKey::decode_with_passphrase(file, None, PASSPHRASE)
}

/// `file` with one run of bytes in its header replaced, and the lengths at `enclosing` mended.
fn changed(file: &[u8], old: &str, new: &str, enclosing: &[usize]) -> Vec<u8> {
    let (head, rest) = file.split_at(100);
    let text = hex::encode(head);
    assert_eq!(text.matches(old).count(), 1);
    let mut head = hex::decode(text.replace(old, new)).unwrap();
    for &at in enclosing {
        head[at] += (new.len() - old.len()) as u8 / 2;
    }
    [&head, rest].concat()
}

#[test]
fn files_of_openssl_and_bouncy_castle_open() {
    for name in ["pbkdf2-sha256", "pbkdf2-sha1", "scrypt"] {
        let der = by_openssl(name);
        for file in [pem(LABEL, &der), [&der[..], b"\n"].concat(), der] {
            assert_eq!(open(&file), Ok(secret()), "{name}");
            let unaided = SecretKey::decode(&file, None);
            assert_eq!(unaided, Err(Problem::Encrypted.into()));
        }
    }
    let plain = by_bouncy_castle("secret.der");
    assert!(open(&plain).is_ok());
    assert_eq!(
        open(&by_bouncy_castle("secret-encrypted.pem")),
        open(&plain)
    );
}

#[test]
fn our_files_open_and_have_a_fresh_salt_and_a_high_cost() {
    let key = open(&by_bouncy_castle("secret.der")).unwrap();
    let cases = [(Format::Der, Form::Iso), (Format::BotanPem, Form::Botan)];
    let [der, text] = cases.map(|(format, form)| {
        let file = key.encode_encrypted(format, PASSPHRASE).unwrap();
        let keys = KeyFile::decode_with_passphrase(file.as_bytes(), None, PASSPHRASE).unwrap();
        assert_eq!(keys.secret.as_ref(), Some(&key));
        assert!(keys.is_encrypted && keys.secret_form == Some(form));
        file.as_bytes().to_vec()
    });
    assert!(text.starts_with(format!("-----BEGIN {LABEL}-----\n").as_bytes()));
    let (salt, iterations, iv) = (36..52, 52..57, 86..102);
    assert_eq!(hex::encode(&der[iterations]), "02030927c0", "600,000");
    for part in [salt, iv] {
        assert_ne!(der[part.clone()], contents(&text)[part]);
    }
}

#[test]
fn what_cannot_be_written_is_named() {
    let raw = secret().encode_encrypted(Format::Raw, PASSPHRASE);
    assert!(matches!(raw, Err(Error::Unsupported { .. })));
    let empty = secret().encode_encrypted(Format::Pem, b"");
    assert_eq!(empty, Err(Problem::EmptyPassphrase.into()));
    let seedless = open(&vector_file("round2-mceliece460896pc/secret.bin")).unwrap();
    let file = seedless.encode_encrypted(Format::Pem, PASSPHRASE);
    assert_eq!(file, Err(Error::Seedless));
}

/// About one wrong passphrase in 256 gives sound padding, so the cost is lowered to try many.
#[test]
fn every_wrong_passphrase_is_called_wrong() {
    let file = changed(&by_openssl("pbkdf2-sha256"), "02020800", "02020080", &[]);
    for number in 0..2000 {
        let result = SecretKey::decode_with_passphrase(&file, None, format!("{number}").as_bytes());
        assert_eq!(result, Err(Problem::WrongPassphrase.into()), "{number}");
    }
}

#[test]
fn absurd_costs_other_ciphers_and_damage_are_named() {
    let (pbkdf2, scrypt) = (by_openssl("pbkdf2-sha256"), by_openssl("scrypt"));
    let around_costs = &[3, 5, 18, 20, 33];
    let iterations = |count| changed(&pbkdf2, "02020800", count, around_costs);
    let costs = |costs| changed(&scrypt, "02024000020108020101", costs, around_costs);
    let mut flipped = pbkdf2.clone();
    flipped[3000] ^= 1;
    for (file, phrase) in [
        (iterations("020400989681"), "10000001 iterations"),
        (iterations("02047fffffff"), "too much work"),
        (costs("0203080000020108020101"), "scrypt over 512 MiB"),
        (costs("02084000000000000000020108020101"), "too much work"),
        (costs("0202400002010802027fff"), "too much work"),
        (costs("02010002020100020101"), "is zero"),
        (costs("02024001020108020101"), "does not read"),
        // AES in another mode, and a PBES1 scheme in place of PBES2.
        (changed(&pbkdf2, "04012a", "04012b", &[]), "does not read"),
        (
            changed(&pbkdf2, "0d01050d", "0d01050a", &[]),
            "OID 1.2.840.113549.1.5.10",
        ),
        (pbkdf2[..3000].to_vec(), "cut short"),
        (pem(LABEL, &pbkdf2)[..3000].to_vec(), "cut short"),
        (pem(LABEL, &pbkdf2).repeat(2), "more than one secret key"),
        // The second is refused before its cost is looked at.
        (
            [
                pem("PRIVATE KEY", &pbkdf2),
                pem("PRIVATE KEY", &iterations("02047fffffff")),
            ]
            .concat(),
            "more than one secret key",
        ),
        (flipped, "the secret key is damaged"),
    ] {
        let message = open(&file).unwrap_err().to_string();
        assert!(message.contains(phrase), "no {phrase:?} in: {message}");
    }
}

#[test]
fn a_public_key_beside_it_needs_no_passphrase_and_must_be_its_pair() {
    let certificate = pem("CERTIFICATE", &by_bouncy_castle("cert.der"));
    let both = [by_bouncy_castle("secret-encrypted.pem"), certificate].concat();
    let public = PublicKey::decode(&both, None).unwrap();
    assert_eq!(open(&both).unwrap().public_key().as_ref(), Ok(&public));

    let other = pem(LABEL, &by_openssl("pbkdf2-sha256"));
    for file in [&other, &contents(&other)] {
        let message = PublicKey::decode(file, None).unwrap_err().to_string();
        assert_eq!(message, "this is a secret key, but a public key is needed");
    }
    let unrelated = [other, public.encode(Format::Pem).unwrap()].concat();
    assert_eq!(open(&unrelated), Err(Problem::NotAPair.into()));
}

/// The derived key and the round keys are inside other crates, so this asks that nothing is left.
#[cfg(all(target_arch = "x86_64", unix))]
#[test]
fn the_stack_is_wiped() {
    use goppa_kit::snapshot::{self, PAINT, WINDOW};

    /// The frames above the guard, which hold no secret.
    const ABOVE: usize = 2 << 10;
    /// The wipes' own return addresses.
    const ALLOWED: usize = 64;
    let bytes_left = |call: &mut dyn FnMut()| {
        let stack = snapshot::after(call).stack.to_vec();
        let below = stack[..WINDOW - ABOVE].iter();
        below.filter(|&&byte| byte != 0 && byte != PAINT).count()
    };
    for file in ["pbkdf2-sha256", "pbkdf2-sha1", "scrypt"].map(by_openssl) {
        let left = bytes_left(&mut || assert!(open(&file).is_ok()));
        assert!(left <= ALLOWED, "{left} bytes");
    }
    let key = secret();
    let left = bytes_left(&mut || assert!(key.encode_encrypted(Format::Pem, PASSPHRASE).is_ok()));
    assert!(left <= ALLOWED, "{left} bytes");
    assert!(bytes_left(&mut || _ = std::hint::black_box([1u8; 2 * ABOVE])) > ALLOWED);
}
