//! Identity and recipient files.

use super::*;

const OTHER_KIND: &str = "AGE-SECRET-KEY-1QQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ";

fn line(identity: &Identity) -> String {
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
}

#[test]
fn identities_are_read_as_people_save_them() {
    let (bob, carol) = (line(&BOB.identity), line(&CAROL.identity));
    let text = format!("# old: {carol}{OTHER_KIND}\n{bob}");
    let others = [bob.to_lowercase(), format!("KEY=\"{}\" # Bob", bob.trim())];
    let forms = saved_forms(text.as_bytes()).into_iter();
    for file in forms.chain(others.map(String::into_bytes)) {
        assert_eq!(line(&Identity::decode(&file).unwrap()), bob);
    }
}

#[test]
fn a_file_may_hold_several_identities() {
    let lines = [line(&BOB.identity), line(&CAROL.identity)];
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
    for (file, phrase) in [
        (String::new(), "empty"),
        (bob.replace("QQQ", "QPQ"), "checksum"),
        (
            format!("{}\n{}", &bob[..60], &bob[60..]),
            "split over lines",
        ),
        (pem(&BOB.recipient), "such as a recipient"),
        (BOB.recipient.to_string(), "a recipient string"),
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
    let pem = pem(&BOB.recipient);
    let mail = format!("Bob wrote:\n> {}\nThanks", pem.replace('\n', "\n> "));
    let others = [mail, pem.replace('\n', " ")].map(String::into_bytes);
    for file in saved_forms(pem.as_bytes()).into_iter().chain(others) {
        assert_eq!(Recipient::decode(&file).unwrap(), BOB.recipient);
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
        (with_line(100, ""), "1046160 bytes, not 1046208"),
        (with_line(100, &"*".repeat(64)), "not valid Base64"),
        (with_line(10, &"/".repeat(64)), "ML-KEM key is not valid"),
        (line(&BOB.identity), "an identity, which is secret"),
        (BOB.recipient.to_string(), "only the hash"),
        ("age1qqqqqqqq".into(), "not post-quantum"),
        ("ssh-ed25519 AAAA bob".into(), "not post-quantum"),
        ("age1pq1qqqqqqqq".into(), "age itself can mix"),
    ] {
        assert_says(Recipient::decode(file.as_bytes()), phrase);
    }
}
