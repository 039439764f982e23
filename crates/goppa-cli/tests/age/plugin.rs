//! The plugin, with this file as age. `cargo xtask check interop --part age` uses the real one.

use std::{
    io::{BufRead, BufReader, Write},
    process::Command,
};

use base64ct::{Base64Unpadded, Encoding};

use super::*;

/// Sixteen bytes in Base64.
pub const FILE_KEY: &str = "c2l4dGVlbiBieXRlIGtleQ";

pub fn plugin(folder: &Folder, machine: &str) -> Command {
    let mut plugin = Command::new(env!("CARGO_BIN_EXE_age-plugin-goppa"));
    plugin
        .arg(format!("--age-plugin={machine}"))
        .env("GOPPA_KEY_DIR", folder.path("keys"))
        .env_remove("GOPPA_BACKEND");
    plugin
}

/// Sends `commands`, accepts each reply, and returns the replies with their bodies. An error's body
/// is decoded.
pub fn converse(plugin: &mut Command, commands: &str) -> String {
    let plugin = plugin.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut plugin = plugin.spawn().unwrap();
    let mut to = plugin.stdin.take().unwrap();
    write!(to, "{commands}-> done\n\n").unwrap();
    let from = BufReader::new(plugin.stdout.take().unwrap());
    let mut lines = from.lines().map(Result::unwrap);
    let mut replies = String::new();
    while let Some(head) = lines.next().filter(|head| head != "-> done") {
        let mut body = String::new();
        for line in lines.by_ref() {
            body += &line;
            if line.len() < 64 {
                break;
            }
        }
        if head.starts_with("-> error") {
            body = String::from_utf8(Base64Unpadded::decode_vec(&body).unwrap()).unwrap();
        }
        replies += &format!("{head}\n{body}\n");
        to.write_all(b"-> ok\n\n").unwrap();
    }
    assert!(plugin.wait().unwrap().success());
    replies
}

pub fn wrapping(recipient: &str) -> String {
    format!(
        "-> add-recipient {recipient}\n-> unknown-grease 1\nAAAA\n\
         -> wrap-file-key\n{FILE_KEY}\n-> extension-labels\n\n"
    )
}

fn wrap(folder: &Folder, recipient: &str) -> String {
    converse(&mut plugin(folder, "recipient-v1"), &wrapping(recipient))
}

/// A stanza for Bob, as age passes it on.
pub fn stanza_for_bob(folder: &Folder) -> String {
    let replies = wrap(folder, &install(folder));
    let stanza = replies.strip_prefix("-> labels postquantum\n\n").unwrap();
    assert!(stanza.starts_with("-> recipient-stanza 0 goppa-"));
    stanza.to_owned()
}

/// The commands that add each identity in the file `name`.
pub fn adding(folder: &Folder, name: &str) -> String {
    let file = String::from_utf8(folder.read(name)).unwrap();
    file.lines()
        .map(|line| format!("-> add-identity {line}\n\n"))
        .collect()
}

fn unwrap(folder: &Folder, name: &str, stanzas: &str) -> String {
    converse(
        &mut plugin(folder, "identity-v1"),
        &(adding(folder, name) + stanzas),
    )
}

#[test]
fn a_file_key_is_wrapped_under_the_label_and_unwrapped_by_its_owner() {
    let folder = with_file();
    folder.ok("identity --output eve.id --recipient eve.pem");
    let stanza = stanza_for_bob(&folder);
    assert_eq!(
        unwrap(&folder, "bob.id", &stanza),
        format!("-> file-key 0\n{FILE_KEY}\n")
    );
    assert_eq!(unwrap(&folder, "eve.id", &stanza), "");
}

#[test]
fn a_recipient_that_is_not_installed_is_an_error() {
    let folder = with_file();
    let string = folder.ok("recipient --identity bob.id --output again.pem");
    let replies = wrap(&folder, &string);
    assert!(replies.starts_with("-> error recipient 0\n"), "{replies}");
    assert!(!replies.contains("recipient-stanza"));
}

#[test]
fn an_installed_file_of_version_1_works_and_a_bad_one_is_an_error() {
    let folder = with_mceliece_file();
    let (string, sound) = (install(&folder), folder.read("bob.pem"));
    let wrap_with = |file: Vec<u8>| {
        std::fs::write(installed(&folder), file).unwrap();
        wrap(&folder, &string)
    };
    let replies = wrap_with(version_1(&sound, |_| ()));
    let stanza = replies.strip_prefix("-> labels postquantum\n\n").unwrap();
    assert!(unwrap(&folder, "bob.id", stanza).contains(FILE_KEY));
    for (file, phrase) in bad_recipients(&sound) {
        let replies = wrap_with(file);
        assert!(replies.starts_with("-> error recipient 0\n") && replies.contains(phrase));
    }
}

#[test]
fn more_recipients_than_a_header_holds_are_an_error() {
    let folder = with_file();
    let string = install(&folder);
    let commands = format!("-> add-recipient {string}\n").repeat(92) + &wrapping(&string);
    let replies = converse(&mut plugin(&folder, "recipient-v1"), &commands);
    assert!(replies.starts_with("-> error internal\n") && replies.contains("92 FrodoKEM"));
}

#[test]
fn an_age_without_labels_cannot_encrypt() {
    let folder = with_file();
    let commands = wrapping(&install(&folder)).replace("extension-labels", "other");
    let replies = converse(&mut plugin(&folder, "recipient-v1"), &commands);
    assert!(replies.starts_with("-> error internal\nthis age has no labels"));
}

#[test]
fn a_malformed_stanza_is_named_and_spoils_only_its_own_file() {
    let folder = with_file();
    let sound = stanza_for_bob(&folder);
    let stanzas = [
        &*sound,
        "-> recipient-stanza 0 other a b c d\n\n",
        &sound.replace("-v1 ", "-v1 AA "),
        &sound.replace("stanza 0", "stanza 1"),
    ];
    assert_eq!(
        unwrap(&folder, "bob.id", &stanzas.concat()),
        format!(
            "-> error stanza 0 2\nthe file is damaged or cut short: \
             a goppa-frodo-v1 stanza does not have two arguments\n-> file-key 1\n{FILE_KEY}\n"
        )
    );
}

#[test]
fn many_identities_against_many_stanzas_are_an_error() {
    let folder = with_mceliece_file();
    strangers(&folder);
    let replies = unwrap(&folder, "strangers", &stanza_for_bob(&folder).repeat(1023));
    assert!(replies.starts_with("-> error internal\nnone of the first 8 identities"));
}

#[test]
fn a_broken_conversation_is_named_and_never_quoted() {
    let folder = with_file();
    let identity = adding(&folder, "bob.id");
    for (input, phrase) in [
        (identity.clone(), "stopped before it was done"),
        (identity[3..].to_owned(), "does not start with an arrow"),
        (
            identity.replace("\n\n", "\n").repeat(2),
            "body is malformed",
        ),
        (identity.repeat(5000), "over 4096 commands"),
        (format!("-> x{}", " a".repeat(3 << 20)), "over 4 MiB"),
        (
            format!(
                "{identity}{}-> done\n\n-> fail\n\n",
                stanza_for_bob(&folder)
            ),
            "did not accept",
        ),
    ] {
        folder.write("input", input);
        let input = File::open(folder.path("input")).unwrap();
        let output = plugin(&folder, "identity-v1")
            .stdin(input)
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(
            message.contains(phrase) && !message.contains(&identity[40..50]),
            "{message}"
        );
    }
}
