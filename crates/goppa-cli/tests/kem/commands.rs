//! Each command, used rightly.

use std::fs::File;

use crate::common::*;
use goppa::{Backend, ParameterSet};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn json_of(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_example_in_the_help_works_on_the_default_set() {
    let folder = Folder::new();
    let help = folder.ok("--help");
    for line in help
        .lines()
        .filter_map(|line| line.strip_prefix("  goppa "))
    {
        assert_eq!(folder.ok(line), "");
    }
    assert_eq!(folder.read("alice.ss").len(), 32);
    assert_eq!(folder.read("alice.ss"), folder.read("bob.ss"));
    assert!(
        folder
            .read("bob.pub")
            .starts_with(b"-----BEGIN PUBLIC KEY-----\n")
    );
    assert!(folder.ok("inspect bob.pub").contains("mceliece6688128f\n"));
}

#[test]
fn every_command_shows_an_example() {
    let names = "demo sets keygen encap decap pubkey expand inspect convert kat bench \
                 identity recipient encrypt decrypt";
    for name in names.split(' ') {
        assert!(
            Folder::new()
                .ok(&format!("{name} --help"))
                .contains(&format!("Example:\n  goppa {name}"))
        );
    }
}

#[test]
fn every_format_exchanges_rebuilds_and_inspects() {
    for format in ["pem", "der", "raw"] {
        let folder = Folder::with_exchange(format);
        let set = if format == "raw" {
            "--set Classic-McEliece-348864F"
        } else {
            ""
        };
        folder.ok(&format!(
            "decap {set} --secret sk --ciphertext ct --shared received"
        ));
        assert_eq!(folder.read("received"), folder.read("ss"));
        folder.ok(&format!(
            "pubkey {set} --secret sk --public rebuilt --format {format}"
        ));
        assert!(folder.read("rebuilt") == folder.read("pk"));

        folder.ok(&format!(
            "pubkey {set} --secret sk --public raw --format raw"
        ));
        let fingerprint = format!("sha256:{}", hex::encode(Sha256::digest(folder.read("raw"))));
        for (file, kind, len) in [("pk", "public", 261120), ("sk", "secret", 6492)] {
            let mut key = json!({
                "kind": kind, "set": "mceliece348864f", "format": format, "raw_bytes": len, "fingerprint": fingerprint,
                "form": if format == "raw" { "specification" } else { "botan" },
            });
            if kind == "secret" {
                key["lacks_seed"] = false.into();
                key["encrypted"] = false.into();
            } else {
                key["unverified_certificate"] = false.into();
            }
            assert_eq!(
                json_of(&folder.ok(&format!("inspect {set} {file} --json"))),
                json!({ "keys": [key] })
            );
        }
    }
}

#[test]
fn a_seed_gives_the_keys_that_the_library_gives() {
    let folder = Folder::new();
    let seed = Vec::from_iter(0..32);
    folder.write("seed", &seed);
    folder.ok(&format!(
        "{KEYGEN} --seed-file seed --public pk --secret sk --format raw"
    ));
    let (public, secret) = ParameterSet::McEliece348864f
        .generate_from_seed(&seed)
        .unwrap();
    assert!(folder.read("pk") == public.as_bytes() && folder.read("sk") == secret.as_bytes());
}

#[test]
fn a_wrong_ciphertext_gets_another_secret_and_no_error() {
    let folder = Folder::with_exchange("pem");
    folder.write("wrong", [1; 96]);
    folder.ok("decap --secret sk --ciphertext wrong --shared rejected");
    assert_eq!(folder.read("rejected").len(), 32);
    assert_ne!(folder.read("rejected"), folder.read("ss"));
}

#[test]
fn a_secret_key_is_expanded_for_the_hardware_core() {
    let folder = Folder::with_exchange("pem");
    folder.ok("expand --secret sk --output expanded");
    let secret = goppa::SecretKey::decode(&folder.read("sk"), None).unwrap();
    assert!(folder.read("expanded") == secret.expand_for_hardware().unwrap().as_bytes());
    folder.fails("expand --secret pk --output other", 1, &["public key"]);
    folder.fails("expand --secret sk --output sk --force", 2, &["--output"]);
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let folder = Folder::with_exchange("pem");
    for (line, input) in [
        ("--secret - --ciphertext ct", "sk"),
        ("--secret sk --ciphertext -", "ct"),
    ] {
        let mut command = folder.command(&format!("decap {line} --shared -"));
        assert_eq!(
            success(command.stdin(File::open(folder.path(input)).unwrap())),
            folder.read("ss")
        );
    }
    assert!(folder.ok("pubkey --secret sk --public -").as_bytes() == folder.read("pk"));
}

#[test]
fn force_replaces_files_and_leaves_nothing_else() {
    let folder = Folder::with_exchange("pem");
    let old = folder.read("sk");
    folder.ok(&format!("{KEYGEN} --public pk --secret sk --force"));
    assert!(folder.read("sk") != old);
    assert_eq!(folder.contents().len(), 4);
}

#[cfg(unix)]
#[test]
fn secrets_are_for_the_owner_alone_and_links_and_devices_survive() {
    use std::{
        fs,
        os::unix::fs::{PermissionsExt, symlink},
    };

    let folder = Folder::with_exchange("pem");
    folder.write("target", "old");
    symlink("target", folder.path("link")).unwrap();
    folder.ok("decap --secret sk --ciphertext ct --shared link --force");
    assert!(folder.path("link").is_symlink());
    assert_eq!(folder.read("target"), folder.read("ss"));
    for name in ["sk", "ss", "target"] {
        assert_eq!(
            fs::metadata(folder.path(name))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o600
        );
    }
    folder.ok("encap --public pk --ciphertext /dev/null --shared /dev/null");
}

#[test]
fn demo_runs_on_the_best_back_end_or_the_chosen_one() {
    let folder = Folder::new();
    let demo = folder.ok("demo");
    for set in ["FrodoKEM-976-AES", "mceliece6688128f"] {
        assert!(demo.contains(&format!("{set} on the {} back end", Backend::best())));
    }
    let output = success(
        folder
            .command("demo --set mceliece348864f")
            .env("GOPPA_BACKEND", "portable"),
    );
    assert!(output.starts_with(b"mceliece348864f on the portable back end"));
}

#[test]
fn sets_lists_the_twenty_of_classic_mceliece() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .ok("sets")
            .lines()
            .filter(|line| line.starts_with("mceliece"))
            .count(),
        20
    );
    assert!(
        folder
            .ok("sets")
            .contains("new design choose FrodoKEM-976-AES")
    );
    let expected = json!({
        "name": "mceliece8192128pcf", "public_key_bytes": 1357824, "secret_key_bytes": 14120,
        "ciphertext_bytes": 240, "shared_secret_bytes": 32, "seed_bytes": 32,
    });
    assert_eq!(json_of(&folder.ok("sets --json"))[19], expected);
}

#[test]
fn kat_prints_the_published_records() {
    let official = json_of(include_str!("../../../goppa/tests/vectors/official.json"));
    for (count, field) in [
        ("", "one_record_sha256"),
        ("--count 10", "ten_records_sha256"),
    ] {
        let records = Folder::new().ok(&format!("kat --set mceliece348864f {count}"));
        assert_eq!(
            hex::encode(Sha256::digest(records)),
            official["mceliece348864f"][field]
        );
    }
}

#[test]
fn bench_reports_each_operation() {
    let report = json_of(&Folder::new().ok("bench --set mceliece348864f --json"));
    assert_eq!(report["backend"], Backend::best().name());
    for operation in [
        "keygen",
        "encap",
        "decap",
        "decap_prepared",
        "encap_batch",
        "decap_batch",
    ] {
        assert!(report["microseconds"][operation].is_f64());
    }
}
