//! Identities under a passphrase. The age crate locks them, at the least cost.

use goppa_kit::pem::pem;

use super::{key_files::line, *};

fn locked(person: &Person, passphrase: &str) -> Vec<u8> {
    let mut recipient = age::scrypt::Recipient::new(passphrase.into());
    recipient.set_work_factor(1);
    age::encrypt(&recipient, person.identity.encode().as_ref()).unwrap()
}

fn armored(person: &Person, passphrase: &str) -> Vec<u8> {
    pem("AGE ENCRYPTED FILE", &locked(person, passphrase))
}

fn unlock(file: &[u8]) -> Result<Vec<String>, Error> {
    let all = Identity::decode_all_with_passphrase(file, b"right")?;
    Ok(all.iter().map(line).collect())
}

#[test]
fn locked_and_plain_parts_open_in_order_and_ask_for_a_passphrase() {
    let [bob, carol] = [&BOB, &CAROL].map(|person| line(&person.identity));
    let mixed = [carol.as_bytes(), &armored(&BOB, "right"), carol.as_bytes()].concat();
    assert_eq!(unlock(&mixed).unwrap(), [&carol[..], &bob, &carol]);
    let binary = locked(&BOB, "right");
    assert_eq!(unlock(&binary).unwrap(), [bob]);
    for file in [mixed, binary] {
        let unaided = Identity::decode_all(&file);
        assert!(matches!(unaided, Err(Error::PassphraseNeeded)));
    }
}

#[test]
fn a_wrong_passphrase_names_its_part_if_there_are_several() {
    let [right, other] = ["right", "other"].map(|passphrase| armored(&BOB, passphrase));
    assert!(matches!(unlock(&other), Err(Error::WrongPassphrase)));
    assert_says(unlock(&[&other[..], &right].concat()), "encrypted part 1;");
    assert_says(unlock(&[right, other].concat()), "encrypted part 2;");
}

#[test]
fn a_file_holds_sixteen_locked_parts() {
    let part = armored(&BOB, "right");
    assert_eq!(unlock(&part.repeat(16)).unwrap().len(), 16);
    assert_says(unlock(&part.repeat(17)), "over 16 encrypted parts");
}

#[test]
fn a_stanza_that_is_malformed_or_too_costly_is_named() {
    let with = |tag: &str, salt_len: usize, work: &str, body_len: usize| {
        let [salt, body, mac, nonce] = [salt_len, body_len, 43, 32].map(|len| "A".repeat(len));
        let file = format!("age-encryption.org/v1\n-> {tag} {salt} {work}\n{body}\n--- {mac}\n");
        unlock((file + &nonce).as_bytes())
    };
    assert_says(with("scrypt", 22, "1", 43), "wrong passphrase");
    assert_says(with("scrypt", 22, "21", 43), "2^21, and the limit is 2^20");
    assert_says(with("other", 22, "1", 43), "this is an encrypted file");
    for (salt_len, work, body_len) in [(23, "1", 43), (22, "0", 43), (22, "01", 43), (22, "1", 42)]
    {
        assert_says(with("scrypt", salt_len, work, body_len), "is malformed");
    }
}
