//! The plugin, with this file as age. `cargo xtask check interop --part age` uses the real one.

use std::{
    io::{BufRead, BufReader, Write},
    process::Command,
};

use super::*;

/// Sixteen bytes in Base64.
const FILE_KEY: &str = "c2l4dGVlbiBieXRlIGtleQ";

/// Sends `commands`, accepts each reply, and returns the replies with their bodies.
fn converse(folder: &Folder, machine: &str, commands: &str) -> String {
    let mut plugin = Command::new(env!("CARGO_BIN_EXE_age-plugin-goppa"))
        .arg(format!("--age-plugin={machine}"))
        .env("GOPPA_KEY_DIR", folder.path("keys"))
        .env_remove("GOPPA_BACKEND")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut to = plugin.stdin.take().unwrap();
    write!(to, "{commands}-> done\n\n").unwrap();
    let from = BufReader::new(plugin.stdout.take().unwrap());
    let mut lines = from.lines().map(Result::unwrap);
    let mut replies = String::new();
    while let Some(head) = lines.next().filter(|head| head != "-> done") {
        let mut reply = format!("{head}\n");
        for line in lines.by_ref() {
            reply += &format!("{line}\n");
            if line.len() < 64 {
                break;
            }
        }
        if head.split(' ').nth(1).unwrap().ends_with("grease") {
            to.write_all(b"-> unsupported\n\n").unwrap();
        } else {
            to.write_all(b"-> ok\n\n").unwrap();
            replies += &reply;
        }
    }
    assert!(plugin.wait().unwrap().success());
    replies
}

fn wrap(folder: &Folder, recipient: &str) -> String {
    let commands = format!(
        "-> add-recipient {recipient}\n-> wrap-file-key\n{FILE_KEY}\n-> extension-labels\n\n"
    );
    converse(folder, "recipient-v1", &commands)
}

#[test]
fn a_file_key_is_wrapped_under_the_label_and_unwrapped_by_its_owner() {
    let folder = with_file();
    folder.ok("identity --output eve.id --recipient eve.pem");
    let replies = wrap(&folder, &install(&folder));
    let stanza = replies.strip_prefix("-> labels postquantum\n\n").unwrap();
    assert!(stanza.starts_with("-> recipient-stanza 0 goppa-v1 "));

    let unwrap = |name: &str| {
        let identity = String::from_utf8(folder.read(name)).unwrap();
        let commands = format!("-> add-identity {identity}\n{stanza}");
        converse(&folder, "identity-v1", &commands)
    };
    assert_eq!(unwrap("bob.id"), format!("-> file-key 0\n{FILE_KEY}\n"));
    assert_eq!(unwrap("eve.id"), "");
}

#[test]
fn a_recipient_that_is_not_installed_is_an_error() {
    let folder = with_file();
    let string = folder.ok("recipient --identity bob.id --output again.pem");
    let replies = wrap(&folder, &string);
    assert!(replies.starts_with("-> error recipient 0\n"), "{replies}");
    assert!(!replies.contains("recipient-stanza"));
}
