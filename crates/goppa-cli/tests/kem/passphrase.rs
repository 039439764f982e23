//! Secret keys under a passphrase, from a file and from the terminal.

use crate::common::*;

const ENCRYPTED: &[u8] = b"-----BEGIN ENCRYPTED PRIVATE KEY-----\n";

/// With OpenSSL's key in `locked`, its passphrase in `pw`, and the same key without one in `plain`.
fn with_locked_key() -> Folder {
    let folder = Folder::new();
    let locked = include_bytes!(
        "../../../goppa/tests/vectors/openssl-3.0-mceliece348864f/pbkdf2-sha256.der"
    );
    folder.write("locked", locked);
    folder.write("pw", "example\n");
    folder.ok("convert locked --passphrase-file pw --decrypt --to pem --output plain");
    assert!(folder.read("plain").starts_with(b"-----BEGIN PRIVATE KEY"));
    folder
}

#[test]
fn a_new_key_is_encrypted_and_every_command_opens_it() {
    let folder = Folder::new();
    folder.write("pw", "two words");
    folder.ok("keygen --set FrodoKEM-640-AES --public pk --secret sk --passphrase-file pw");
    assert!(folder.read("sk").starts_with(ENCRYPTED));
    folder.ok("encap --public pk --ciphertext ct --shared sent");
    folder.ok("decap --secret sk --passphrase-file pw --ciphertext ct --shared received");
    assert_eq!(folder.read("received"), folder.read("sent"));
    let public = folder.ok("pubkey --secret sk --passphrase-file pw --public -");
    assert!(public.as_bytes() == folder.read("pk"));
    let report = folder.ok("inspect sk --passphrase-file pw --json");
    assert!(report.contains(r#""encrypted": true"#));
}

#[test]
fn converting_never_drops_a_passphrase_unasked() {
    let folder = with_locked_key();
    folder.write("other", "another\n");
    for (line, passphrase) in [
        ("locked --passphrase-file pw", "pw"),
        ("plain --passphrase-file pw", "pw"),
        (
            "locked --passphrase-file pw --new-passphrase-file other",
            "other",
        ),
    ] {
        folder.ok(&format!("convert {line} --to pem --output new --force"));
        assert!(folder.read("new").starts_with(ENCRYPTED), "{line}");
        let back =
            format!("convert new --passphrase-file {passphrase} --decrypt --to pem --output -");
        assert!(folder.ok(&back).as_bytes() == folder.read("plain"));
    }
    let line = "convert locked --passphrase-file pw --to raw --output raw";
    folder.fails(line, 2, &["raw key cannot", "--decrypt"]);
}

#[test]
fn a_passphrase_file_is_read_as_people_save_it_or_refused() {
    let folder = with_locked_key();
    let line = "inspect locked --passphrase-file pw";
    for file in [
        "example",
        "example\r\n",
        "\u{feff}example\r\n\r\n",
        "\nexample\r",
    ] {
        folder.write("pw", file);
        assert!(folder.ok(line).contains("under a passphrase"));
    }
    for (file, phrase) in [
        (&b"Example\n"[..], "locked: wrong passphrase"),
        (b"example \n", "locked: wrong passphrase"),
        (b"example\nmore\n", "pw: a passphrase is one line"),
        (b"\xff\xfee\0x\0", "pw: the passphrase is UTF-16"),
    ] {
        folder.write("pw", file);
        folder.fails(line, 1, &[phrase]);
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let folder = with_locked_key();
    folder.write("empty", "\n");
    folder.ok("pubkey --secret plain --public pk");
    let keygen = format!("{KEYGEN} --public a --secret b");
    for (line, status, phrase) in [
        ("inspect locked", 1, "give it with --passphrase-file"),
        (&format!("{keygen} --encrypt"), 1, "no terminal"),
        (&format!("{keygen} --passphrase-file empty"), 1, "is empty"),
        (&format!("{keygen} --encrypt --format raw"), 2, "raw key"),
        (&format!("{keygen} --passphrase-file b"), 2, "its own file"),
        ("inspect - --passphrase-file -", 2, "cannot both be -"),
        (
            "convert pk --encrypt --to pem --output a",
            1,
            "no secret key",
        ),
        (
            "encap --public locked --ciphertext a --shared b",
            1,
            "goppa pubkey",
        ),
    ] {
        folder.fails(line, status, &[phrase]);
    }
}

#[cfg(target_os = "linux")]
mod terminal {
    use std::{
        io::{Read, Write},
        os::unix::process::{CommandExt, ExitStatusExt},
        process::{Output, Stdio},
    };

    use rustix::{process, stdio, termios};

    use super::*;

    /// Types each of `answers` at its prompt. The screen must not show it, and gets its echo back.
    fn typing(folder: &Folder, line: &str, answers: &[&str]) -> Output {
        let (mut screen, program) = terminal();
        let mut command = folder.command(line);
        let take_terminal = || {
            // A shell starts its background jobs with Ctrl-C ignored, and these tests may be one.
            // SAFETY: the default action needs no handler.
            unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
            process::setsid()?;
            Ok(process::ioctl_tiocsctty(stdio::stdin())?)
        };
        // SAFETY: the closure makes three system calls, and touches no memory that is shared.
        unsafe { command.pre_exec(take_terminal) };
        let child = command
            .stdin(program)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // Reading ends in an error, and does not hang, once the child alone has had its side.
        drop(command);
        let mut shown = Vec::new();
        for (asked, answer) in answers.iter().enumerate() {
            while shown.windows(2).filter(|end| end == b": ").count() <= asked {
                let mut byte = [0];
                screen.read_exact(&mut byte).unwrap();
                shown.extend(byte);
            }
            screen.write_all(answer.as_bytes()).unwrap();
        }
        let _ = screen.read_to_end(&mut shown);
        assert!(!String::from_utf8(shown).unwrap().contains("exam"));
        let modes = termios::tcgetattr(&screen).unwrap().local_modes;
        assert!(modes.contains(termios::LocalModes::ECHO | termios::LocalModes::ISIG));
        child.wait_with_output().unwrap()
    }

    #[test]
    fn a_passphrase_is_typed_unseen_and_a_new_one_twice() {
        let folder = with_locked_key();
        let line = "convert locked --encrypt --to pem --output new";
        let differing = typing(&folder, line, &["example\n", "example 2\n", "example 3\n"]);
        assert!(String::from_utf8_lossy(&differing.stderr).contains("passphrases differ"));
        let interrupted = typing(&folder, line, &["exam\x03"]);
        assert_eq!(interrupted.status.signal(), Some(libc::SIGINT));
        let ended = typing(&folder, line, &["\x04"]);
        assert!(String::from_utf8_lossy(&ended.stderr).contains("none was entered"));
        assert!(!folder.path("new").exists());

        let answers = ["examq\x7fple\n", "example 2\n", "example 2\n"];
        assert!(typing(&folder, line, &answers).status.success());
        folder.write("pw", "example 2");
        let back = folder.ok("convert new --passphrase-file pw --decrypt --to pem --output -");
        assert!(back.as_bytes() == folder.read("plain"));
    }
}
