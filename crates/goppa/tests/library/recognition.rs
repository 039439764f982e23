//! Telling what a key file is from its first bytes, and naming what is not ours.

use der::{Encode, asn1::ObjectIdentifier};
use goppa::{
    Error, ParameterSet, PublicKey, SecretKey,
    key_file::{self, Format, MAX_LEN, Problem},
};
use goppa_kit::{common::*, pem::pem};

/// A secret key whose seed, and so whose file, opens with the bytes in `hex`.
fn raw_key_opening(hex: &str) -> SecretKey {
    let (opening, mut start) = (hex::decode(hex).unwrap(), seed(1));
    start[..opening.len()].copy_from_slice(&opening);
    // A failed attempt moves on to another seed.
    let keys = (0..=255).map(|last| {
        start[31] = last;
        SMALL.generate_from_seed(&start).unwrap().1
    });
    let mut kept = keys.filter(|key| key.as_bytes().starts_with(&opening));
    kept.next().unwrap()
}

fn problem(file: &[u8]) -> Problem {
    match SecretKey::decode(file, None) {
        Err(Error::KeyFile(problem)) => problem,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_raw_key_with_only_part_of_a_der_opening_is_raw() {
    for opening in [
        "30821958020100",
        // An OID's header without our arc, and the reverse.
        "0608",
        "060928818c71020206",
        // Each two of a certificate's three marks.
        "308200003082",
        "3082000000000000a003020102",
        "0000000030820000a003020102",
    ] {
        let secret = raw_key_opening(opening);
        let read = SecretKey::decode(secret.as_bytes(), Some(SMALL));
        assert_eq!(read, Ok(secret), "{opening}");
    }
}

#[test]
fn a_file_of_no_keys_length_is_der_only_with_a_sequence_and_its_first_field() {
    for (opening, len, is_der) in [
        ("307f02", 129, true),
        ("307f02", 130, false),
        ("30810030", 300, true),
        ("3082000002", 300, true),
        ("308300000030", 300, true),
        ("3082000004", 300, false),
        ("3182000002", 300, false),
        ("3084000002", 300, false),
    ] {
        let mut file = hex::decode(opening).unwrap();
        file.resize(len, 0x99);
        let is_raw = problem(&file) == Problem::NotAKey { len };
        assert_eq!(is_raw, !is_der, "{opening} in {len} bytes");
    }
}

#[test]
fn der_of_the_wrong_length_is_called_short_or_long() {
    let plain = raw_key_opening("").encode(Format::Der).unwrap();
    let encrypted = vector_file("openssl-3.0-mceliece348864f/scrypt.der");
    for der in [plain.as_bytes(), &encrypted] {
        let cut = &der[..SMALL.secret_key_len()];
        assert_eq!(
            SecretKey::decode(cut, Some(SMALL)),
            Err(problem(cut).into())
        );
        let message = problem(cut).to_string();
        assert!(message.ends_with("so the file is cut short"), "{message}");
        let message = problem(&[der, b"x"].concat()).to_string();
        assert!(message.ends_with("goes on after the key"), "{message}");
    }
}

#[test]
fn a_certificate_cut_to_a_raw_keys_length_is_called_short() {
    for opening in [
        "3082ffff3082ff00a003020102",
        "308301ffff308301ff00a003020102",
    ] {
        let mut file = hex::decode(opening).unwrap();
        file.resize(SMALL.secret_key_len(), 0x99);
        let message = problem(&file).to_string();
        assert!(message.ends_with("the file is cut short"), "{message}");
    }
}

#[test]
fn a_raw_public_key_of_the_wrong_length_is_told_the_right_one() {
    let expected = SMALL.public_key_len();
    let read = PublicKey::decode(&vec![0x99; expected - 3], Some(SMALL));
    assert!(matches!(read, Err(Error::Length { expected: it, .. }) if it == expected));
}

#[test]
fn a_round_2_key_has_a_field_element_for_every_coefficient() {
    let key = vector_file("round2-mceliece460896pc/secret.bin");
    let high_byte = |coefficient: usize| 4608 / 8 + 2 * coefficient + 1;
    for coefficients in [&[0][..], &[95], &[3, 4]] {
        let mut file = key.clone();
        for &coefficient in coefficients {
            file[high_byte(coefficient)] |= 0x20;
        }
        assert_eq!(problem(&file), Problem::NotAKey { len: key.len() });
    }
}

#[test]
fn a_block_ends_only_at_its_own_end_line() {
    let file = pem(
        "PRIVATE KEY",
        raw_key_opening("").encode(Format::Der).unwrap().as_bytes(),
    );
    let file = String::from_utf8(file).unwrap();
    let message = problem(file.replace("END PRIVATE", "END SPECIAL").as_bytes()).to_string();
    assert!(
        message.contains("no -----END PRIVATE KEY----- line"),
        "{message}"
    );
}

#[test]
fn a_label_that_could_be_part_of_a_key_is_not_quoted() {
    for label in ["c2VjcmV0", &"A".repeat(41)] {
        let message = problem(&pem(label, b"key")).to_string();
        assert_eq!(message, "damaged PEM: the BEGIN line is damaged");
    }
}

#[test]
fn a_body_may_start_with_a_letter_of_an_escape() {
    let secret = raw_key_opening("9e");
    let file = String::from_utf8(pem("MCELIECE348864F PRIVATE KEY", secret.as_bytes())).unwrap();
    let file = file.replace('\n', "");
    assert!(file.contains("-----n"));
    assert_eq!(SecretKey::decode(file.as_bytes(), None), Ok(secret));
}

#[test]
fn a_file_may_be_as_long_as_the_limit() {
    let secret = raw_key_opening("");
    let mut file = secret.encode(Format::Pem).unwrap().as_bytes().to_vec();
    file.resize(16 << 20, b'\n');
    assert_eq!(file.len(), MAX_LEN);
    assert_eq!(SecretKey::decode(&file, None), Ok(secret));
    file.push(b'\n');
    assert_eq!(problem(&file), Problem::TooLarge);
    assert_eq!(
        problem(&file).to_string(),
        "over 16 MiB, which no key file is"
    );
}

#[test]
fn common_algorithms_of_others_are_named() {
    for (oid, name) in [
        ("1.2.840.113549.1.1.1", "RSA"),
        ("1.2.840.10045.2.1", "elliptic curve"),
        ("1.3.101.110", "X25519"),
        ("1.3.101.111", "X448"),
        ("1.3.101.112", "Ed25519"),
        ("1.3.101.113", "Ed448"),
        ("2.16.840.1.101.3.4.4.2", "ML-KEM"),
        ("2.16.840.1.101.3.4.3.18", "ML-DSA"),
        ("1.2.3.4", "unknown"),
    ] {
        let algorithm = spki::AlgorithmIdentifierRef {
            oid: ObjectIdentifier::new_unwrap(oid),
            parameters: None,
        };
        let key = der::asn1::OctetStringRef::new(&[0x99; 32]).unwrap();
        let file = pkcs8::PrivateKeyInfoRef::new(algorithm, key).to_der();
        let found = problem(&file.unwrap());
        assert_eq!(found, Problem::UnknownAlgorithm(oid.into()));
        let message = found.to_string();
        assert!(
            message.contains(&format!("({name}, OID {oid})")),
            "{message}"
        );
    }
}

#[test]
fn a_sets_oids_start_with_the_one_that_is_written() {
    let oids = |set| Vec::from_iter(key_file::oids(set));
    assert_eq!(
        oids(ParameterSet::McEliece460896f),
        ["1.0.18033.2.2.6.2", "1.3.6.1.4.1.22554.5.1.4"]
    );
    assert!(oids(ParameterSet::McEliece348864pc).is_empty());
}

#[test]
fn a_format_is_found_by_its_name_in_any_case() {
    assert_eq!(Format::named("Botan-PEM"), Some(Format::BotanPem));
    assert_eq!(Format::named("der"), Some(Format::Der));
    assert_eq!(Format::named(""), None);
}
