//! Identity and recipient files.

use super::*;

const OTHER_KIND: &str = "AGE-SECRET-KEY-1QQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ";

pub fn line(identity: &Identity) -> String {
    String::from_utf8(identity.encode().as_ref().to_vec()).unwrap()
}

fn pem(recipient: &Recipient) -> String {
    String::from_utf8(recipient.encode()).unwrap()
}

#[test]
fn new_identities_differ_and_print_no_secret() {
    let [one, other] = [(); 2].map(|()| Identity::generate().unwrap());
    assert_ne!(line(&one), line(&other));
    assert_eq!(format!("{one:?}"), "Identity(<redacted>)");
    assert_eq!(one.kem(), Kem::FrodoKem);
}

#[test]
fn identities_are_read_as_people_save_them() {
    for bob in [&BOB, &FRED].map(|person| line(&person.identity)) {
        let carol = line(&CAROL.identity);
        let text = format!("# old: {carol}{OTHER_KIND}\n{bob}");
        let others = [bob.to_lowercase(), format!("KEY=\"{}\" # Bob", bob.trim())];
        let forms = saved_forms(text.as_bytes()).into_iter();
        for file in forms.chain(others.map(String::into_bytes)) {
            assert_eq!(line(&Identity::decode(&file).unwrap()), bob);
        }
    }
}

#[test]
fn a_file_may_hold_several_identities() {
    let lines = [line(&BOB.identity), line(&FRED.identity)];
    let file = lines.concat();
    let all = Identity::decode_all(file.as_bytes()).unwrap();
    assert_eq!(all.iter().map(line).collect::<Vec<_>>(), lines);
    assert_says(Identity::decode(file.as_bytes()), "holds 2 identities");

    let most = file.repeat(128);
    assert_eq!(Identity::decode_all(most.as_bytes()).unwrap().len(), 256);
    let more = most + &lines[0];
    assert_says(Identity::decode_all(more.as_bytes()), "over 256");
}

#[test]
fn a_bad_identity_file_is_explained_and_never_quoted() {
    let bob = line(&BOB.identity);
    let prefix = bech32::Hrp::parse("age-plugin-goppa-").unwrap();
    let later_kind = bech32::encode_upper::<bech32::Bech32>(prefix, &[3; 33]);
    for (file, phrase) in [
        (String::new(), "empty"),
        (line(&FRED.identity).replace("QQ", "QP"), "checksum"),
        (bob.replace("QQQ", "QPQ"), "checksum"),
        (
            format!("{}\n{}", &bob[..60], &bob[60..]),
            "split over lines",
        ),
        (pem(&BOB.recipient), "such as a recipient"),
        (BOB.recipient.to_string(), "a recipient string"),
        (later_kind.unwrap(), "a newer Goppa"),
        (OTHER_KIND.into(), "identity of another kind"),
        (" ".repeat((16 << 20) + 1), "16 MiB"),
    ] {
        let error = Identity::decode(file.as_bytes()).unwrap_err();
        assert!(!format!("{error} {error:?}").contains(&bob[30..40]));
        assert_says(Err::<(), _>(error), phrase);
    }
}

#[test]
fn recipients_are_read_as_people_save_them() {
    for recipient in [&BOB.recipient, &FRED.recipient] {
        let pem = pem(recipient);
        let mail = format!("Bob wrote:\n> {}\nThanks", pem.replace('\n', "\n> "));
        let others = [mail, pem.replace('\n', " ")].map(String::into_bytes);
        for file in saved_forms(pem.as_bytes()).into_iter().chain(others) {
            assert_eq!(Recipient::decode(&file).unwrap(), *recipient);
        }
    }
    assert_ne!(CAROL.recipient, BOB.recipient);
}

#[test]
fn a_bad_recipient_file_is_explained() {
    let pem = pem(&BOB.recipient);
    let with_line = |from_end: usize, text: &str| {
        let mut lines: Vec<&str> = pem.lines().collect();
        let index = lines.len() - from_end;
        lines[index] = text;
        lines.join("\n")
    };
    for (file, phrase) in [
        (pem[..pem.len() / 2].to_owned(), "cut short"),
        (pem.repeat(2), "more than one"),
        (with_line(100, ""), "1046193 bytes, not 1046241"),
        (with_line(100, &"*".repeat(64)), "not valid Base64"),
        (with_line(10, &"///9".repeat(16)), "ML-KEM key is not valid"),
        (pem.replacen("V2", "V1", 1), "lines do not match"),
        (pem.replace("RECIPIENT V2", "RECIPIENT V3"), "a newer Goppa"),
        (line(&BOB.identity), "an identity, which is secret"),
        (BOB.recipient.to_string(), "only the hash"),
        ("age1qqqqqqqq".into(), "not post-quantum"),
        ("ssh-ed25519 AAAA bob".into(), "not post-quantum"),
        ("age1pq1qqqqqqqq".into(), "a string and no file"),
    ] {
        assert_says(Recipient::decode(file.as_bytes()), phrase);
    }
}

#[test]
fn a_changed_character_in_a_recipient_file_is_damage() {
    for file in [BOB.recipient.encode(), FRED.recipient.encode()] {
        let first = file.iter().position(|&byte| byte == b'\n').unwrap() + 1;
        let last = file.len() - "\n-----END GOPPA RECIPIENT V2-----\n".len() - 1;
        // The kind, the first key, ML-KEM's, X25519's and the fingerprint.
        let places = [
            first,
            first + 1,
            first + 2,
            last / 2,
            last - 500,
            last - 60,
            last - 5,
            last,
        ];
        for at in places {
            for character in [b'g', b'Q'].into_iter().filter(|&one| one != file[at]) {
                let mut changed = file.clone();
                changed[at] = character;
                assert_says(Recipient::decode(&changed), "damaged recipient file");
            }
        }
    }
}

#[test]
fn a_recipient_of_the_next_kind_needs_a_newer_goppa() {
    let file = recipient_file(2, &[3; 5000]);
    assert_says(Recipient::decode(&file), "needs a newer Goppa");
}

#[test]
fn a_frodo_recipient_has_no_version_1_and_no_other_length() {
    let sound = FRED.recipient.encode();
    assert_says(Recipient::decode(&version_1(&sound, |_| ())), "damaged");
    let bytes = contents(&sound);
    for (part, phrase) in [
        (&bytes[..bytes.len() - 48], "16833 bytes, not 16881"),
        (&bytes[48..], "start is missing"),
        (&[], "no keys"),
    ] {
        assert_says(Recipient::decode(&recipient_file(2, part)), phrase);
    }
}

#[test]
fn a_blank_key_is_refused() {
    let sound = BOB.recipient.encode();
    let (x25519, x_wing) = (32, 1216);
    assert_says(Recipient::decode(&version_1(&sound, zero_x25519)), "blank");
    for byte in [0x00, 0xff] {
        // Counted from the end: X25519's key, its last half, all of X-Wing's, ML-KEM's alone, and
        // the end of Classic McEliece's.
        for (start, end) in [
            (x25519, 0),
            (16, 0),
            (x_wing, 0),
            (x_wing, x25519 + 32),
            (2 * x_wing, x_wing),
        ] {
            let file = version_1(&sound, |keys| {
                let len = keys.len();
                keys[len - start..len - end].fill(byte);
            });
            assert_says(Recipient::decode(&file), "blank");
        }
    }
}

/// The fingerprint is right, so only the key itself can be the reason.
#[test]
fn an_x25519_key_of_low_order_is_refused() {
    use sha3::{Digest, Sha3_256};

    let padded =
        |start: &str, filler: &str, end: &str| format!("{start}{}{end}", filler.repeat(30));
    let sound = contents(&BOB.recipient.encode());
    for point in [
        // 0, 1, p - 1, p and p + 1, and then both points of order 8.
        padded("00", "00", "00"),
        padded("01", "00", "00"),
        padded("ec", "ff", "7f"),
        padded("ed", "ff", "7f"),
        padded("ee", "ff", "7f"),
        "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800".into(),
        "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157".into(),
    ] {
        for top_bit in [0, 0x80] {
            let mut keys = [&sound[1..sound.len() - 64], &hex::decode(&point).unwrap()].concat();
            *keys.last_mut().unwrap() |= top_bit;
            let fingerprint = Sha3_256::digest([b"goppa/v1/recipient", &keys[..]].concat());
            let file = recipient_file(2, &[&[1], &keys[..], &fingerprint].concat());
            assert_says(Recipient::decode(&file), "X25519 key is");
        }
    }
}

#[test]
fn a_damaged_identity_is_named_by_its_number() {
    let sound = line(&BOB.identity);
    let file = format!("{sound}{}", &sound[..sound.len() - 5]);
    assert_says(Identity::decode_all(file.as_bytes()), "identity 2 fails");
}

/// A list that was cut at the limit would leave someone out without a word.
#[test]
fn a_list_is_never_empty_and_shows_that_it_is_over_the_limit() {
    let entries = |count| {
        let file = format!("# team\n{}", format!("{}\n", BOB.recipient).repeat(count));
        goppa_age::list::decode(file.as_bytes()).map(|entries| entries.len())
    };
    assert!(entries(0).is_err());
    assert_eq!(entries(2000).unwrap(), goppa_age::MAX_RECIPIENTS + 1);
}
