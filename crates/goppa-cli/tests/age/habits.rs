//! What users of age expect. `cargo xtask check interop` holds the same to age itself.

use super::*;

#[test]
fn short_flags_take_files_strings_and_lists() {
    let folder = with_file();
    let string = install(&folder);
    folder.write(
        "list",
        format!("\u{feff}# Bob\r\n\r\n  {}\r\n", string.trim()),
    );
    for recipient in [
        "-r bob.pem",
        "-R bob.pem",
        "-R list",
        &format!("-r {string}"),
    ] {
        let mut encrypt = folder.command(&format!("encrypt {recipient} -a -o new --force plain"));
        success(encrypt.env("GOPPA_KEY_DIR", folder.path("keys")));
        assert!(folder.read("new").starts_with(b"-----BEGIN AGE"));
        folder.ok("decrypt -i bob.id -o back --force new");
        assert!(folder.read("back") == folder.read("plain"));
    }
    for (line, phrase) in [
        ("age1qqqq", "not post-quantum"),
        ("ssh-ed25519 AAAA", "not post-quantum"),
        ("age1pq1qqqq", "fails its checksum"),
        ("carol", "not a recipient file"),
    ] {
        folder.write("list", format!("{string}{line}\n"));
        folder.fails("encrypt -R list -o other plain", 1, &[phrase]);
    }
    let pem = String::from_utf8(folder.read("bob.pem")).unwrap();
    folder.write("list", format!("{string}{pem}"));
    folder.ok("encrypt -R list -o own plain");
    for list in [
        format!("age1goppa1qqqq\n{pem}"),
        format!("{pem}ssh-ed25519 AAAA\n"),
    ] {
        folder.write("list", list);
        folder.fails("encrypt -R list -o other plain", 1, &["another recipient"]);
    }
}

/// As `goppa identity --output - >> keys` does.
fn append(folder: &Folder, options: &str) {
    let keys = File::options()
        .append(true)
        .open(folder.path("keys"))
        .unwrap();
    success(
        folder
            .command(&format!("identity -o - {options}"))
            .stdout(keys),
    );
}

#[test]
fn a_file_of_identities_grows_and_serves_them_all() {
    let folder = with_file();
    folder.write("keys", folder.read("bob.id").trim_ascii());
    append(&folder, "");
    folder.fails(
        "recipient -i keys -o second.pem",
        1,
        &["2 identities", "--number"],
    );
    folder.ok("recipient -i keys --number 2 -o second.pem");

    folder.write("pw", "example\n");
    append(&folder, "--passphrase-file pw --recipient third.pem");
    folder.ok("encrypt -r second.pem -o second plain");
    folder.ok("encrypt -r third.pem -o third plain");
    for file in ["file", "second", "third"] {
        folder.ok(&format!(
            "decrypt -i keys --passphrase-file pw -o back --force {file}"
        ));
        assert!(folder.read("back") == folder.read("plain"));
    }
    folder.fails("decrypt -i keys third", 1, &["--passphrase-file"]);
    folder.write("pw", "other");
    folder.fails(
        "decrypt -i keys --passphrase-file pw third",
        1,
        &["wrong passphrase"],
    );
}

#[test]
fn a_passphrase_that_costs_too_much_is_refused_at_once() {
    let folder = with_file();
    let [salt, body, nonce] = [22, 43, 32].map(|len| "A".repeat(len));
    folder.write(
        "keys",
        format!("age-encryption.org/v1\n-> scrypt {salt} 40\n{body}\n--- {body}\n{nonce}"),
    );
    folder.write("pw", "example");
    folder.fails(
        "decrypt -i keys --passphrase-file pw file",
        1,
        &["2^40", "limit"],
    );
}

#[test]
fn completions_and_manual_pages_know_every_command() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            folder
                .ok(&format!("completions {shell}"))
                .contains("recipients-file")
        );
    }
    folder.ok("manual -o man1");
    let page = |name| String::from_utf8(folder.read(&format!("man1/{name}.1"))).unwrap();
    assert!(page("goppa").contains(r"goppa\-decap") && page("goppa-encrypt").contains("age1pq1"));
}
