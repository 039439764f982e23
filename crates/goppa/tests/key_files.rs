//! Key files: our encodings, text as people save it, and damage.

use std::sync::OnceLock;

use goppa::{
    Error, Item, ParameterSet, PublicKey, SecretKey,
    key_file::{Form, Format, KeyFile, Problem},
};
use goppa_kit::{common::*, pem::pem};

fn keys(set: ParameterSet) -> (PublicKey<'static>, SecretKey) {
    const SETS: usize = ParameterSet::ALL.len();
    static ALL: [OnceLock<(PublicKey, SecretKey)>; SETS] = [const { OnceLock::new() }; SETS];
    let generate = || set.generate_with(&mut seeded(0)).unwrap();
    ALL[set as usize].get_or_init(generate).clone()
}

fn secret_file(format: Format) -> Vec<u8> {
    keys(SMALL).1.encode(format).unwrap().as_bytes().to_vec()
}

fn secret_pem() -> String {
    String::from_utf8(secret_file(Format::Pem)).unwrap()
}

fn problem(file: impl AsRef<[u8]>, set: Option<ParameterSet>) -> Problem {
    match SecretKey::decode(file.as_ref(), set) {
        Err(Error::KeyFile(problem)) => problem,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_set_round_trips_in_every_format_that_it_has() {
    for &set in ParameterSet::ALL {
        let (public, secret) = keys(set);
        let default = public
            .encode(Format::Pem)
            .map_or(Format::Raw, |_| Format::Pem);
        assert_eq!(Format::default_for(set), default);
        for format in [Format::Raw, Format::Der, Format::Pem] {
            if format != Format::Raw && set.name().starts_with("mceliece348864pc") {
                assert!(matches!(
                    public.encode(format),
                    Err(Error::Unsupported { .. })
                ));
                assert!(matches!(
                    secret.encode(format),
                    Err(Error::Unsupported { .. })
                ));
                continue;
            }
            let hint = (format == Format::Raw).then_some(set);
            let file = KeyFile::decode(&public.encode(format).unwrap(), hint).unwrap();
            assert_eq!(
                (file.format, file.public.as_ref(), file.secret),
                (format, Some(&public), None)
            );
            let file = KeyFile::decode(secret.encode(format).unwrap().as_bytes(), hint).unwrap();
            assert_eq!(
                (file.format, file.public, file.secret.as_ref()),
                (format, None, Some(&secret))
            );
        }
    }
}

#[test]
fn iso_oids_count_through_sizes_and_variants() {
    let names = ["460896", "6688128", "6960119", "8192128"]
        .into_iter()
        .flat_map(|size| ["", "f", "pc", "pcf"].map(|variant| format!("mceliece{size}{variant}")));
    for (number, name) in (1..).zip(names) {
        let der = keys(name.parse().unwrap()).1.encode(Format::Der).unwrap();
        assert_eq!(
            hex::encode(&der.as_bytes()[7..19]),
            format!("300a060828818c71020206{number:02x}")
        );
    }
}

#[test]
fn the_smallest_size_is_written_as_botan_does() {
    let (public, secret) = keys(SMALL);
    let algorithm = "300d060b2b0601040181b01a050102";
    let header = hex::decode(format!("308303fc15{algorithm}038303fc0100")).unwrap();
    assert!(public.encode(Format::Der).unwrap() == [&header, public.as_bytes()].concat());
    let header = hex::decode(format!("30821972020100{algorithm}0482195c")).unwrap();
    assert!(secret_file(Format::Der) == [&header, secret.as_bytes()].concat());
}

#[test]
fn botan_oids_count_through_its_two_arcs() {
    let sizes = ["348864", "460896", "6688128", "6960119", "8192128"];
    let mut written = 0;
    for (sizes, variants, arc) in [
        (&sizes[..], ["", "f"], "2b0601040181b01a0501"),
        (&sizes[2..], ["pc", "pcf"], "2b0601040181c52a0112"),
    ] {
        let names = sizes
            .iter()
            .flat_map(|size| variants.map(|variant| format!("mceliece{size}{variant}")));
        for (number, name) in (1..).zip(names) {
            let (public, secret) = keys(name.parse().unwrap());
            let der = secret.encode(Format::Botan).unwrap();
            let der = der.as_bytes();
            assert_eq!(hex::encode(&der[11..22]), format!("{arc}{number:02x}"));
            assert!(der[26..] == *secret.as_bytes());
            let text = secret.encode(Format::BotanPem).unwrap();
            assert!(text.as_bytes() == pem("PRIVATE KEY", der));
            assert_eq!(SecretKey::decode(der, None), Ok(secret));
            let der = public.encode(Format::Botan).unwrap();
            assert_eq!(PublicKey::decode(&der, None), Ok(public));
            written += 1;
        }
    }
    let is_written = |&&set: &&ParameterSet| keys(set).1.encode(Format::Botan).is_ok();
    assert_eq!(
        ParameterSet::ALL.iter().filter(is_written).count(),
        written + 12
    );
}

#[test]
fn frodo_oids_are_iso_s_or_else_botan_s() {
    let holds = |name: &str, format, oid: String| {
        let der = keys(name.parse().unwrap()).0.encode(format).unwrap();
        assert!(hex::encode(&der[..24]).contains(&oid), "{name}");
    };
    for (generator, first_iso, botan) in [("SHAKE", 1, 14), ("AES", 5, 15)] {
        for (prefix, skip) in [("", 0), ("e", 2)] {
            for (index, size) in [640, 976, 1344].into_iter().enumerate() {
                let name = format!("{prefix}FrodoKEM-{size}-{generator}");
                let botan = format!(
                    "060b2b0601040181c52a01{:02x}{:02x}03",
                    botan + skip,
                    index + 1
                );
                let iso = format!("060828818c71020207{:02x}03", first_iso + skip + index - 1);
                holds(&name, Format::Botan, botan.clone());
                holds(&name, Format::Der, if size == 640 { botan } else { iso });
            }
        }
    }
}

#[test]
fn pem_is_read_as_people_save_it() {
    let pem = secret_pem();
    assert!(
        pem.starts_with("-----BEGIN PRIVATE KEY-----\n")
            && pem.ends_with("\n-----END PRIVATE KEY-----\n")
    );
    assert_eq!(pem.lines().map(str::len).max(), Some(64));

    let with_mark = format!("\u{feff}{pem}");
    let variants: [Vec<u8>; _] = [
        pem.replace('\n', "\r\n").into(),
        pem.replace('\n', "\r").into(),
        pem.replace('\n', " \n\t  ").into(),
        pem.replace('\n', "").into(),
        pem.trim_end().into(),
        pem.replace('\n', "\n> ").into(),
        pem.replace('\n', "\n\u{a0}\u{a0}").into(),
        format!(r#"{{"key": {:?}}}"#, pem.replace('\n', "\r\n"))
            .replace('/', "\\/")
            .into(),
        format!("Copy from the -----BEGIN line on.\n{pem}").into(),
        format!("Zo\u{eb}'s key -----\n\n{pem}\n-- \nsent from a phone").into(),
        format!("-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n{pem}").into(),
        // As long as another set's raw key.
        format!("{pem:13608}").into(),
        with_mark
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        with_mark
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
        with_mark.into(),
    ];
    for (index, file) in variants.iter().enumerate() {
        assert_eq!(
            SecretKey::decode(file, None),
            Ok(keys(SMALL).1),
            "variant {index}"
        );
    }
}

#[test]
fn one_pem_file_may_hold_both_keys() {
    let (public, secret) = keys(SMALL);
    let file = [
        secret_file(Format::Pem),
        public.encode(Format::Pem).unwrap(),
    ]
    .concat();
    assert_eq!(PublicKey::decode(&file, None), Ok(public));
    assert_eq!(SecretKey::decode(&file, None), Ok(secret));
}

#[test]
fn two_keys_in_a_file_must_be_a_pair() {
    let unrelated = SMALL.generate_with(&mut seeded(1)).unwrap().0;
    for public in [unrelated, keys(ParameterSet::Frodo640Aes).0] {
        let file = [
            secret_file(Format::Pem),
            public.encode(Format::Pem).unwrap(),
        ]
        .concat();
        assert_eq!(problem(&file, None), Problem::NotAPair);
        assert_eq!(
            PublicKey::decode(&file, None),
            Err(Problem::NotAPair.into())
        );
    }
}

#[test]
fn a_newline_after_a_raw_or_der_key_is_passed_over() {
    let (public, secret) = keys(SMALL);
    for format in [Format::Raw, Format::Der] {
        for end in [&b"\n"[..], b"\r\n"] {
            let file = [&public.encode(format).unwrap(), end].concat();
            assert_eq!(PublicKey::decode(&file, Some(SMALL)).as_ref(), Ok(&public));
            let file = [&secret_file(format), end].concat();
            assert_eq!(SecretKey::decode(&file, Some(SMALL)).as_ref(), Ok(&secret));
        }
        let file = [&secret_file(format)[..], b"x"].concat();
        assert!(SecretKey::decode(&file, Some(SMALL)).is_err());
    }
}

#[test]
fn the_wrong_kind_of_key_is_named() {
    let (public, secret) = (Item::PublicKey, Item::SecretKey);
    for format in [Format::Raw, Format::Der, Format::Pem] {
        let file = keys(SMALL).0.encode(format).unwrap();
        assert_eq!(
            problem(file, Some(SMALL)),
            Problem::WrongKind {
                expected: secret,
                found: public
            }
        );
        assert_eq!(
            PublicKey::decode(&secret_file(format), None),
            Err(Problem::WrongKind {
                expected: public,
                found: secret
            }
            .into())
        );
    }
}

#[test]
fn each_other_problem_is_named() {
    let (pem, raw) = (secret_pem(), secret_file(Format::Raw));
    assert_eq!(
        problem(&raw, None),
        Problem::SetNeeded {
            item: Item::SecretKey,
            len: 6492
        }
    );
    assert_eq!(
        problem(&pem, Some(PADDED)),
        Problem::WrongSet {
            expected: PADDED,
            found: SMALL
        }
    );
    assert_eq!(problem(&raw[1..], None), Problem::NotAKey { len: 6491 });
    assert_eq!(problem("", None), Problem::NotAKey { len: 0 });
    assert_eq!(problem("see the attachment\n", None), Problem::NotPem);
    assert_eq!(
        problem(pem.repeat(2), None),
        Problem::SeveralKeys(Item::SecretKey)
    );
    assert_eq!(
        problem(pem.replace("PRIVATE", "ENCRYPTED PRIVATE"), None),
        Problem::Encrypted
    );
    assert_eq!(
        problem(pem.replace("PRIVATE", "RSA PRIVATE"), None),
        Problem::UnknownLabel("RSA PRIVATE KEY".into())
    );
    for (file, set) in [(&raw[1..], SMALL), (&raw, PADDED)] {
        assert!(matches!(
            SecretKey::decode(file, Some(set)),
            Err(Error::Length {
                item: Item::SecretKey,
                ..
            })
        ));
    }
}

#[test]
fn text_as_long_as_a_key_is_a_key_only_in_a_frame() {
    let text = vec![b'?'; SMALL.public_key_len()];
    assert_eq!(problem(&text, Some(SMALL)), Problem::NotPem);
    let key = PublicKey::from_bytes(SMALL, &text).unwrap();
    let der = key.encode(Format::Der).unwrap();
    assert_eq!(PublicKey::decode(&der, None), Ok(key));
}

#[test]
fn hex_and_base64_are_named() {
    let mut raw = secret_file(Format::Raw);
    // As text, these bytes open like DER.
    raw[..2].fill(0);
    let hex = hex::encode(&raw);
    let in_utf16: Vec<u8> = hex.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let pem = secret_pem();
    let base64 = pem.split("-----").nth(2).unwrap();
    for set in [None, Some(SMALL)] {
        assert_eq!(problem(&hex, set), Problem::Hex);
        assert_eq!(problem(hex.to_uppercase() + "\r\n", set), Problem::Hex);
        assert_eq!(problem(&in_utf16, set), Problem::Hex);
        assert_eq!(problem(base64, set), Problem::Base64);
        // Even at a raw key's own length.
        assert_eq!(problem(&hex[..raw.len()], set), Problem::Hex);
        assert_eq!(problem(&base64[..raw.len()], set), Problem::Base64);
    }
}

#[test]
fn an_encrypted_key_is_named_beside_other_blocks() {
    let public = keys(SMALL).0;
    let encrypted = secret_pem().replace("PRIVATE", "ENCRYPTED PRIVATE");
    let certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    assert_eq!(
        problem(encrypted.clone() + certificate, None),
        Problem::Encrypted
    );
    let both = [encrypted.into(), public.encode(Format::Pem).unwrap()].concat();
    assert_eq!(problem(&both, None), Problem::Encrypted);
    assert_eq!(PublicKey::decode(&both, None), Ok(public));
}

#[test]
fn damage_is_described_without_quoting_the_key() {
    let (pem, der) = (secret_pem(), secret_file(Format::Der));
    let message = |file: &[u8]| problem(file, None).to_string();
    assert_eq!(
        message(&der[..100]),
        "damaged DER: it declares 6518 bytes but has 100, so the file is cut short"
    );
    assert!(message(&pem.as_bytes()[..1000]).ends_with("so the file is cut short"));
    assert!(
        message(
            pem.replacen('A', "!", 2)
                .replace("PRIV!TE", "PRIVATE")
                .as_bytes()
        )
        .ends_with("not valid Base64")
    );
    assert_eq!(
        message(pem.replacen("KEY-----", "KEY", 1).as_bytes()),
        "damaged PEM: the BEGIN line is damaged"
    );
}

#[test]
fn no_cut_or_changed_header_is_misread() {
    let secret = keys(SMALL).1;
    for format in [Format::Der, Format::Pem] {
        let file = secret_file(format);
        for len in (0..200).chain(file.len() - 20..file.len() - 1) {
            assert!(
                SecretKey::decode(&file[..len], Some(SMALL)).is_err(),
                "{format} cut to {len}"
            );
        }
        for bit in 0..26 * 8 {
            let mut file = file.clone();
            file[bit / 8] ^= 1 << (bit % 8);
            assert!(
                SecretKey::decode(&file, Some(SMALL))
                    .ok()
                    .is_none_or(|key| key == secret),
                "{format} bit {bit}"
            );
        }
    }
}

#[test]
fn katzenposts_labels_name_the_set() {
    for (name, set) in [("MCELIECE348864F", SMALL), ("MCELIECE6960119F", PADDED)] {
        let (public, secret) = keys(set);
        let labelled = |kind: &str, key: &[u8]| pem(&format!("{name} {kind} KEY"), key);
        let file = [
            labelled("PUBLIC", public.as_bytes()),
            labelled("PRIVATE", secret.as_bytes()),
        ];
        let read = KeyFile::decode(&file.concat(), None).unwrap();
        assert_eq!(
            [read.public_form, read.secret_form],
            [Some(Form::Katzenpost); 2]
        );
        assert_eq!(
            (read.public, read.secret.as_ref()),
            (Some(public), Some(&secret))
        );
        let mislabelled = PublicKey::decode(&labelled("PUBLIC", secret.as_bytes()), None);
        assert!(matches!(mislabelled, Err(Error::Length { .. })));
    }
    let label = "MCELIECE1 PRIVATE KEY";
    assert_eq!(
        problem(pem(label, b"key"), None),
        Problem::UnknownLabel(label.into())
    );
}

/// A value with a length of one byte or of two.
fn tagged(tag: u8, fields: &[&[u8]]) -> Vec<u8> {
    let value = fields.concat();
    match u16::try_from(value.len()).unwrap().to_be_bytes() {
        [0, len @ ..0x80] => [&[tag, len], &value[..]].concat(),
        [high, low] => [&[tag, 0x82, high, low], &value[..]].concat(),
    }
}

#[test]
fn pkcs8_may_end_with_the_public_key() {
    let (public, secret) = keys(ParameterSet::Frodo976Shake);
    let der = secret.encode(Format::Der).unwrap();
    let attached = tagged(0x81, &[&[0], public.as_bytes()]);
    let file = tagged(0x30, &[&[2, 1, 1], &der.as_bytes()[7..], &attached]);
    assert_eq!(SecretKey::decode(&file, None), Ok(secret));
}

fn saved(name: &str) -> Vec<u8> {
    vector_file(&format!("bouncycastle-1.86-FrodoKEM-976-AES/{name}"))
}

/// Bouncy Castle's certificate with another key, or a signature of another length.
fn certificate(key: &[u8], signature_len: usize) -> Vec<u8> {
    let saved = saved("cert.der");
    let signed = tagged(0x30, &[&saved[8..103], key, &[0xa3, 0x82, 1, 0], &[0; 256]]);
    let signature = tagged(3, &[&vec![0; signature_len]]);
    tagged(0x30, &[&signed, &saved[15776..15788], &signature])
}

#[test]
fn a_certificate_gives_its_key_alone_or_in_a_chain() {
    let secret = SecretKey::decode(&saved("secret.der"), None).unwrap();
    let public = secret.public_key().unwrap();
    let leaf = pem("CERTIFICATE", &saved("cert.der"));
    let ed25519 = hex::decode(format!("302a300506032b6570032100{:064}", 0)).unwrap();
    let issuer = pem("CERTIFICATE", &certificate(&ed25519, 65));
    let with_signature = |len| certificate(&public.encode(Format::Der).unwrap(), len);
    let raw_len = ParameterSet::Frodo1344Aes.public_key_len();
    let as_long_as_a_raw_key = with_signature(1000 + raw_len - with_signature(1000).len());
    assert_eq!(as_long_as_a_raw_key.len(), raw_len);
    for file in [
        saved("cert.der"),
        as_long_as_a_raw_key,
        leaf.clone(),
        [&leaf[..], &issuer].concat(),
        [
            &issuer,
            &leaf,
            secret.encode(Format::Pem).unwrap().as_bytes(),
        ]
        .concat(),
    ] {
        assert_eq!(PublicKey::decode(&file, None).as_ref(), Ok(&public));
        let keys = KeyFile::decode(&file, None).unwrap();
        assert!(keys.is_from_certificate && keys.public.as_ref() == Some(&public));
    }

    // A request has no issuer or dates.
    let request = tagged(0x30, &[&[2, 1, 0, 0x30, 0], &ed25519]);
    let beside_another_key = [secret_file(Format::Pem), leaf.clone()].concat();
    for (file, phrase) in [
        (issuer, "another algorithm (Ed25519"),
        (leaf.repeat(2), "more than one public key"),
        (leaf[..5000].to_vec(), "cut short"),
        (saved("cert.der")[..5000].to_vec(), "cut short"),
        (tagged(0x30, &[&request, &[0x30, 0, 3, 1, 0]]), "request"),
        (beside_another_key.clone(), "not a pair"),
    ] {
        let message = PublicKey::decode(&file, None).unwrap_err().to_string();
        assert!(message.contains(phrase), "no {phrase:?} in: {message}");
    }
    let keys = KeyFile::decode(&beside_another_key, None).unwrap();
    assert!(keys.secret.is_some() && keys.public.is_none() && !keys.is_from_certificate);
}
