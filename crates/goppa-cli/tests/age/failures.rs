//! Each failure names its cause, and changes no file.

use super::*;

#[test]
fn damaged_and_truncated_files() {
    let folder = with_file();
    let file = folder.read("file");
    let mut flipped = file.clone();
    flipped[150_000] ^= 1;
    let crowded = [&file[..22], &b"-> x\n\n".repeat(2000)].concat();
    let with_stanza = |stanza: &str| [&file[..22], stanza.as_bytes(), &file[22..]].concat();
    let (unended, wide) = (
        with_stanza("-> x\n"),
        with_stanza(&format!("-> x{}\n\n", " a".repeat(1_000_000))),
    );
    let armour = folder.ok(&format!("{ENCRYPT} --armor plain"));
    let stray = [
        &armour.as_bytes()[..110],
        b"\xff",
        &armour.as_bytes()[110..],
    ]
    .concat();
    folder.write("old", "old");
    for (bytes, phrase) in [
        (&flipped[..], "contents fail authentication"),
        (&file[..file.len() - 1], "cut short"),
        (
            &file[..file.len() - 200_000 % 65_536 - 16],
            "last chunk is missing",
        ),
        (&file[..1000], "ends inside its header"),
        (&crowded, "limit of 1024 stanzas"),
        (&unended, "lacks the last line of its body"),
        (&wide, "128 arguments"),
        (&stray, "line 2 of its armour"),
        (&armour.as_bytes()[..armour.len() - 33], "no END line"),
        (b"", "not an age v1 file"),
    ] {
        folder.write("bad", bytes);
        for output in ["new", "old --force"] {
            let line = format!("{DECRYPT} --output {output} bad");
            folder.fails(&line, 1, &["bad: ", phrase]);
        }
    }
}

#[test]
fn a_damaged_or_blank_recipient() {
    let folder = with_mceliece_file();
    for (file, phrase) in bad_recipients(&folder.read("bob.pem")) {
        folder.write("bad", file);
        for line in [
            "encrypt --recipient bad --output new plain",
            "recipient --rewrite bad --output new",
            "recipient --install bad",
        ] {
            let mut command = folder.command(line);
            command.env("GOPPA_KEY_DIR", folder.path("keys"));
            folder.command_fails(&mut command, 1, &["bad: ", phrase]);
        }
    }
}

#[test]
fn a_second_recipient_file_is_not_taken_for_the_input() {
    let folder = with_mceliece_file();
    let file = folder.read("bob.pem");
    let text = String::from_utf8(file.clone()).unwrap();
    let wide = format!("\u{feff}{text}");
    for second in [
        version_1(&file, |_| ()),
        format!("Bob wrote:\n> {}", text.replace('\n', "\n> ")).into(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        file[..1000].to_vec(),
        file,
    ] {
        folder.write("carol.pem", second);
        let line = format!("{ENCRYPT} carol.pem --output new");
        folder.fails(&line, 2, &["carol.pem: ", "repeat --recipient"]);
    }
}

#[test]
fn many_identities_against_many_recipients() {
    let folder = with_mceliece_file();
    strangers(&folder);
    let file = folder.read("file");
    let mac = file.windows(4).position(|bytes| bytes == b"\n---").unwrap() + 1;
    folder.write(
        "crowd",
        [&file[..22], &file[22..mac].repeat(1023), &file[mac..]].concat(),
    );
    let line = "decrypt --identity strangers --output new crowd";
    folder.fails(line, 1, &["crowd: none of the first 8 identities"]);
}

#[test]
fn the_wrong_kind_of_file() {
    let folder = with_file();
    folder.write("x25519", "age1qqqqqqqq\n");
    for (line, status, phrase) in [
        (
            "encrypt --recipient bob.id plain",
            1,
            "bob.id: not a recipient",
        ),
        (
            "decrypt --identity bob.pem file",
            1,
            "bob.pem: not an identity",
        ),
        (
            "decrypt --identity file bob.id",
            1,
            "this is an encrypted file",
        ),
        (
            "identity --kem kyber --output new --recipient other",
            2,
            "the names are frodokem, mceliece",
        ),
        (
            &format!(
                "{ENCRYPT}{} --output new plain",
                " --recipient bob.pem".repeat(92)
            ),
            1,
            "which 92 FrodoKEM ones fill",
        ),
        ("inspect bob.id", 1, "bob.id: this is an identity"),
        (
            &format!("{ENCRYPT} --recipient x25519 plain"),
            1,
            "not post-quantum",
        ),
        (
            &format!("{ENCRYPT} --recipient age1qqqq plain"),
            2,
            "not post-quantum",
        ),
        (&format!("{ENCRYPT} --output new missing"), 1, "missing: "),
        (
            &format!("{ENCRYPT} --output missing/new plain"),
            1,
            "its folder",
        ),
        ("decrypt --identity - --output new", 2, "cannot both be -"),
    ] {
        folder.fails(line, status, &[phrase]);
    }
}

#[test]
fn an_identity_given_as_a_file_name_is_not_printed() {
    let folder = with_file();
    let identity = String::from_utf8(folder.read("bob.id")).unwrap();
    let line = format!("decrypt --identity {identity} file");
    folder.fails(&line, 1, &["argument 3, not shown", "name of a file"]);
    let message = folder.command(&line).output().unwrap().stderr;
    assert!(!String::from_utf8_lossy(&message).contains(&identity[18..30]));
}

#[test]
fn no_input_can_be_the_output() {
    let folder = with_file();
    for line in [
        &*format!("{ENCRYPT} --output plain plain"),
        &*format!("{ENCRYPT} --output bob.pem plain"),
        &*format!("{DECRYPT} --output ./file file"),
        &*format!("{DECRYPT} --output bob.id file"),
        "recipient --identity bob.id --output bob.id",
        "recipient --rewrite bob.pem --output bob.pem",
        "identity --output new --recipient new",
    ] {
        for flag in ["", "--force"] {
            folder.fails(&format!("{line} {flag}"), 2, &["give each its own file"]);
        }
    }
}

#[cfg(unix)]
#[test]
fn nor_through_a_link_or_a_redirection() {
    let folder = with_file();
    let plain = folder.path("plain");
    std::fs::hard_link(&plain, folder.path("hard")).unwrap();
    std::os::unix::fs::symlink(&plain, folder.path("soft")).unwrap();
    let command = |rest: &str| folder.command(&format!("{ENCRYPT} --force {rest}"));
    for command in [
        &mut command("--output hard plain"),
        &mut command("--output soft plain"),
        command("--output plain").stdin(File::open(&plain).unwrap()),
        command("plain").stdout(File::options().append(true).open(&plain).unwrap()),
    ] {
        folder.command_fails(command, 2, &["give each its own file"]);
    }
}
