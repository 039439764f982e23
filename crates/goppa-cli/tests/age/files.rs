//! Ordinary use.

use super::*;

#[test]
fn the_readmes_three_commands() {
    let readme = include_str!("../../../../README.md");
    let (_, section) = readme.split_once("## Encrypt a file").unwrap();
    let lines = section.split("\n## ").next().unwrap().lines();
    let commands: Vec<_> = lines
        .filter_map(|line| line.strip_prefix("    goppa "))
        .collect();
    assert_eq!(commands.len(), 3);

    let folder = Folder::new();
    folder.write("notes.txt", "hello");
    for command in commands {
        assert_eq!(folder.ok(command), "");
    }
    assert!(
        folder
            .read("notes.age")
            .starts_with(b"age-encryption.org/v1\n-> goppa-frodo-v1 ")
    );
    assert_eq!(folder.read("copy.txt"), b"hello");
    assert_eq!(folder.contents().len(), 5);
    #[cfg(unix)]
    for secret in ["bob.id", "copy.txt"] {
        let metadata = folder.path(secret).metadata().unwrap();
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&metadata) & 0o777,
            0o600
        );
    }
}

#[test]
fn a_pipeline_in_both_formats() {
    let folder = with_file();
    for flag in ["", "--armor"] {
        let mut first = folder.command(&format!("{ENCRYPT} {flag}"));
        let plain = File::open(folder.path("plain")).unwrap();
        let mut first = first.stdin(plain).stdout(Stdio::piped()).spawn().unwrap();
        let back = success(folder.command(DECRYPT).stdin(first.stdout.take().unwrap()));
        assert!(first.wait().unwrap().success() && back == folder.read("plain"));
    }
}

#[test]
fn several_recipients_and_identities() {
    let folder = with_file();
    for (name, kem) in [("carol", "McEliece"), ("eve", "frodokem")] {
        folder.ok(&format!(
            "identity --kem {kem} --output {name}.id --recipient {name}.pem"
        ));
    }
    let kilobytes = |name| folder.read(name).len().div_ceil(1000);
    assert_eq!(
        ["bob.pem", "eve.pem", "carol.pem"].map(kilobytes),
        [23, 23, 1417]
    );
    folder.write("note", "hello");
    let armour = folder.ok(&format!("{ENCRYPT} --recipient carol.pem --armor note"));
    assert!(armour.starts_with("-----BEGIN AGE ENCRYPTED FILE-----\n"));
    folder.write("note.age", armour);
    folder.write(
        "both",
        [folder.read("eve.id"), folder.read("carol.id")].concat(),
    );
    for identities in ["bob.id", "carol.id", "eve.id --identity bob.id", "both"] {
        let line = format!("decrypt --identity {identities} note.age");
        assert_eq!(folder.ok(&line), "hello");
    }
    folder.fails(
        "decrypt --identity eve.id --output new note.age",
        1,
        &["note.age: no identity matches"],
    );
}

#[test]
fn the_recipient_is_rebuilt_and_installed() {
    let folder = with_file();
    let string = folder.ok("recipient --identity bob.id --output again.pem");
    assert!(string.starts_with("age1goppa1"));
    assert!(folder.read("again.pem") == folder.read("bob.pem"));
    let line = "recipient --identity bob.id --output -";
    let piped = folder.command(line).output().unwrap();
    assert!(piped.stdout == folder.read("bob.pem") && piped.stderr == string.as_bytes());

    assert_eq!([install(&folder), install(&folder)], [&*string; 2]);
    let holds_bob = |name: &str| {
        let files = folder.path(name).read_dir().unwrap();
        let files = files.map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.eq([folder.read("bob.pem")])
    };
    assert!(holds_bob("keys"));
    for (variable, under) in [("XDG_DATA_HOME", ""), ("HOME", "/.local/share")] {
        let mut install = folder.command("recipient --install bob.pem");
        let install = install
            .env_remove("GOPPA_KEY_DIR")
            .env_remove("XDG_DATA_HOME");
        if cfg!(unix) {
            success(install.env(variable, folder.path(variable)));
            assert!(holds_bob(&format!("{variable}{under}/goppa/recipients")));
        }
    }
}

#[test]
fn an_existing_output_is_replaced_only_with_force() {
    let folder = with_file();
    folder.write("old", "old");
    for line in [
        &*format!("{DECRYPT} --output old file"),
        &*format!("{ENCRYPT} --output old plain"),
        "identity --output old --recipient new",
    ] {
        folder.fails(line, 1, &["old: already exists"]);
    }
    folder.ok(&format!("{DECRYPT} --output old --force file"));
    assert!(folder.read("old") == folder.read("plain"));
}

#[test]
fn a_recipient_file_of_version_1_works_and_is_rewritten() {
    let folder = with_mceliece_file();
    let (string, new) = (install(&folder), folder.read("bob.pem"));
    folder.write("bob.pem", version_1(&new, |_| ()));
    folder.ok(&format!("{ENCRYPT} --output file --force plain"));
    assert!(success(&mut folder.command(&format!("{DECRYPT} file"))) == folder.read("plain"));

    assert_eq!(
        folder.ok("recipient --rewrite bob.pem --output new.pem"),
        string
    );
    assert!(folder.read("new.pem") == new);
    std::fs::copy(folder.path("bob.pem"), installed(&folder)).unwrap();
    assert_eq!(install(&folder), string);
    assert!(std::fs::read(installed(&folder)).unwrap() == new);
}

#[test]
fn armour_opens_from_a_quoted_mail() {
    let folder = with_file();
    folder.write("note", "hello");
    let armour = folder.ok(&format!("{ENCRYPT} --armor note"));
    folder.write(
        "mail",
        format!("Alice wrote:\n> {}\nThanks", armour.replace('\n', "\n> ")),
    );
    assert_eq!(folder.ok(&format!("{DECRYPT} mail")), "hello");
}

#[test]
fn a_recipient_file_is_encrypted_from_standard_input_or_in_an_archive() {
    let folder = with_file();
    let mut encrypt = folder.command(&format!("{ENCRYPT} --output one.age"));
    success(encrypt.stdin(File::open(folder.path("bob.pem")).unwrap()));
    assert!(folder.ok(&format!("{DECRYPT} one.age")).as_bytes() == folder.read("bob.pem"));

    let archive = [&b"bob.pem"[..], &[0; 505], &folder.read("bob.pem")].concat();
    for input in [
        &archive[..],
        b"It starts with -----BEGIN GOPPA RECIPIENT V2-----.\n",
    ] {
        folder.write("input", input);
        folder.ok(&format!("{ENCRYPT} --output two.age --force input"));
        assert!(folder.ok(&format!("{DECRYPT} two.age")).as_bytes() == input);
    }
}
