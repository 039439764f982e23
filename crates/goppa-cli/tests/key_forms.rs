//! Other libraries' keys, and files as people hand them over, through `inspect` and `convert`.

mod common;

use std::{fs, path::Path};

use common::*;
use serde_json::Value;
use sha2::{Digest, Sha256};

const ISO: &str = "bouncycastle-1.86-mceliece460896f";
const BOTAN: &str = "botan-3.13-mceliece6688128pcf";
const BEFORE_ISO: &str = "bouncycastle-1.84-mceliece348864f";
const ROUND_2: &str = "round2-mceliece460896pc";

/// A copy of the files that another library wrote.
fn sample(name: &str) -> Folder {
    let folder = Folder::new();
    let vectors = Path::new(env!("CARGO_MANIFEST_DIR")).join("../goppa/tests/vectors");
    for entry in fs::read_dir(vectors.join(name)).unwrap() {
        let entry = entry.unwrap();
        let file = entry.file_name().into_string().unwrap();
        folder.write(&file, fs::read(entry.path()).unwrap());
    }
    folder
}

fn inspect(folder: &Folder, arguments: &str) -> Value {
    let report = folder.ok(&format!("inspect {arguments} --json"));
    serde_json::from_str::<Value>(&report).unwrap()["keys"].take()
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn every_form_is_named_and_works_before_and_after_conversion() {
    for (name, file, form, words) in [
        (ISO, "secret.der", "iso", "ISO/IEC 18033-2"),
        (BOTAN, "secret.der", "botan", "Botan"),
        (
            BEFORE_ISO,
            "secret.der",
            "bouncy-castle-1.84",
            "Bouncy Castle 1.84",
        ),
        (ROUND_2, "secret.bin", "round-2", "round-2 (Rosenpass"),
    ] {
        let folder = sample(name);
        let set = name.rsplit('-').next().unwrap();
        folder.ok(&format!("pubkey --secret {file} --public pk --format raw"));
        let fingerprint = format!("sha256:{}", hex::encode(Sha256::digest(folder.read("pk"))));
        let key = &inspect(&folder, file)[0];
        assert_eq!([&key["form"], &key["set"]], [form, set]);
        assert_eq!(key["fingerprint"], fingerprint);
        assert_eq!(key["lacks_seed"], name == ROUND_2);
        let report = folder.ok(&format!("inspect {file}"));
        assert!(report.contains(&format!("form         {words}")));
        assert_eq!(report.contains("no seed"), name == ROUND_2);

        let mut files = vec![file, "pem", "der", "raw"];
        files.extend((name != ROUND_2).then_some("botan"));
        for target in &files[1..] {
            folder.ok(&format!(
                "convert {file} --to {target} --output {target} --allow-seedless"
            ));
        }
        for key in files {
            folder.ok(&format!(
                "decap --set {set} --secret {key} --ciphertext ciphertext.bin --shared ss --force"
            ));
            // Bouncy Castle 1.84 cuts its secret short.
            assert!(folder.read("ss").starts_with(&folder.read("shared.bin")));
        }
    }
}

#[test]
fn converting_there_and_back_gives_the_writers_bytes() {
    for (name, there, form, back) in [
        (ISO, "botan", "botan", "der"),
        (BOTAN, "pem", "iso", "botan"),
    ] {
        let folder = sample(name);
        folder.ok(&format!("convert secret.der --to {there} --output sk"));
        folder.ok("pubkey --secret sk --public pem");
        folder.ok(&format!("convert pem --to {there} --output pk"));
        assert_eq!(inspect(&folder, "sk")[0]["form"], form);
        assert_eq!(inspect(&folder, "pk")[0]["form"], form);

        folder.ok(&format!("convert sk --to {back} --output sk2"));
        folder.ok(&format!("convert pk --to {back} --output pk2"));
        assert!(folder.read("sk2") == folder.read("secret.der"));
        assert_eq!(
            hex::encode(Sha256::digest(folder.read("pk2"))),
            text(&folder, "public.der.sha256").trim()
        );
    }
}

#[test]
fn a_certificate_gives_its_key_and_is_said_not_to_be_verified() {
    let folder = sample("bouncycastle-1.86-FrodoKEM-976-AES");
    for line in [
        "encap --public cert.der --ciphertext ct --shared sent",
        "convert cert.der --to der --output pk",
    ] {
        let output = folder.command(line).output().unwrap();
        let note = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && note.contains("does not verify"),
            "{note}"
        );
    }
    folder.ok("decap --secret secret.der --ciphertext ct --shared received");
    assert_eq!(folder.read("received"), folder.read("sent"));
    let digest = hex::encode(Sha256::digest(folder.read("pk")));
    assert_eq!(digest, text(&folder, "public.der.sha256").trim());
    assert!(folder.ok("inspect cert.der").contains("does not verify"));
    assert_eq!(
        inspect(&folder, "cert.der")[0]["unverified_certificate"],
        true
    );
    folder.fails(
        "pubkey --secret cert.der --public new",
        1,
        &["a secret key is needed"],
    );
}

#[test]
fn a_seedless_key_is_written_only_on_request() {
    let folder = sample(ROUND_2);
    folder.ok("convert secret.bin --to pem --output sk --allow-seedless");
    for file in ["secret.bin", "sk"] {
        for target in ["pem", "der", "raw"] {
            let line = format!("convert {file} --to {target} --output new");
            folder.fails(&line, 1, &["has no seed", "--allow-seedless"]);
        }
    }
}

#[test]
fn convert_refuses_what_it_cannot_write() {
    let folder = sample(ROUND_2);
    folder.fails(
        "convert secret.bin --to botan --output new --allow-seedless",
        1,
        &["mceliece460896pc has no OID in Botan"],
    );
    let folder = Folder::with_exchange("raw");
    folder.fails("convert sk --to pem --output new", 1, &["--set"]);
    folder.fails(
        "convert sk --set mceliece348864pc --to pem --output new",
        1,
        &["has no OID", "--to raw"],
    );
    let line = "convert sk --set mceliece348864f --to pem --output";
    folder.fails(&format!("{line} pk"), 1, &["pk: already exists"]);
    folder.fails(&format!("{line} ./sk --force"), 2, &["both name sk"]);
    folder.fails(
        &format!("{line} new --key public"),
        1,
        &["a public key is needed"],
    );
}

#[test]
fn no_key_is_lost_from_a_file_with_both() {
    let folder = Folder::with_exchange("pem");
    let both = [folder.read("sk"), folder.read("pk")].concat();
    folder.write("both", [folder.read("pk"), folder.read("sk")].concat());
    let keys = inspect(&folder, "both");
    assert_eq!([&keys[0]["kind"], &keys[1]["kind"]], ["public", "secret"]);
    assert_eq!(keys[0]["fingerprint"], keys[1]["fingerprint"]);

    folder.ok("convert both --to pem --output copy");
    assert!(folder.read("copy") == both);
    folder.fails("convert both --to der --output new", 1, &["--key"]);
    for (kind, file) in [("public", "pk"), ("secret", "sk")] {
        folder.ok(&format!(
            "convert both --key {kind} --to pem --output {kind}"
        ));
        assert!(folder.read(kind) == folder.read(file));
    }
    #[cfg(unix)]
    for file in ["copy", "secret"] {
        use std::os::unix::fs::MetadataExt;
        let mode = fs::metadata(folder.path(file)).unwrap().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
}

fn rewrapped(pem: &str, width: usize) -> String {
    let lines: Vec<&str> = pem.lines().collect();
    let body = lines[1..lines.len() - 1].concat();
    let body = body.as_bytes().chunks(width);
    let body: Vec<&str> = body.map(|line| str::from_utf8(line).unwrap()).collect();
    [lines[0], &body.join("\n"), lines[lines.len() - 1], ""].join("\n")
}

#[test]
fn pem_is_read_as_people_hand_it_over() {
    let folder = Folder::with_exchange("pem");
    for name in ["pk", "sk"] {
        let pem = text(&folder, name);
        let from_windows = format!("\u{feff}{}", pem.replace('\n', "\r\n"));
        let indented: String = pem.lines().map(|line| format!("    {line}\n")).collect();
        let utf16 = from_windows.encode_utf16().flat_map(u16::to_le_bytes);
        let variants: [(&str, Vec<u8>); _] = [
            ("crlf", pem.replace('\n', "\r\n").into()),
            ("mark", format!("\u{feff}{pem}").into()),
            ("powershell", utf16.collect()),
            ("mail", format!("Hi,\n\n{pem}\n-- \nZo\u{eb}\n").into()),
            ("narrow", rewrapped(&pem, 37).into()),
            ("mime", rewrapped(&pem, 76).into()),
            ("unwrapped", rewrapped(&pem, usize::MAX).into()),
            ("yaml", format!("key: |\n{indented}port: 1\n").into()),
            ("unended", pem.trim_end().into()),
        ];
        for (variant, file) in variants {
            folder.write(variant, file);
            let read = folder.ok(&format!("convert {variant} --to pem --output -"));
            assert!(read == pem, "{name}, {variant}");
        }
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let folder = Folder::with_exchange("pem");
    folder.ok("convert sk --to der --output der");
    folder.ok("convert sk --to raw --output raw");
    let (pem, der, raw) = (text(&folder, "sk"), folder.read("der"), folder.read("raw"));
    let from_hex = |digits: &str| hex::decode(digits).unwrap();
    // PBES2 with empty parameters, then four encrypted bytes.
    let encrypted = from_hex("3015300d06092a864886f70d01050d3000040401020304");
    let x25519 = from_hex(&format!("302e020100300506032b656e04220420{:064}", 0));
    let relabelled = |label: &str| pem.replace("PRIVATE KEY", label).into();
    let line_lost = [&pem[..93], &pem[93 + 65..]].concat();
    let mut flipped = raw.clone();
    flipped[3000] ^= 1;
    folder.ok(&format!("{KEYGEN} --public other --secret unused"));
    let cases: [(Vec<u8>, &str); _] = [
        (
            [&der[..der.len() - raw.len()], &flipped].concat(),
            "the secret key is damaged",
        ),
        ((text(&folder, "other") + &pem).into(), "are not a pair"),
        (encrypted, "the key is encrypted"),
        (relabelled("ENCRYPTED PRIVATE KEY"), "the key is encrypted"),
        (x25519, "another algorithm (X25519"),
        (relabelled("OPENSSH PRIVATE KEY"), "is OPENSSH PRIVATE KEY"),
        (pem[..4000].into(), "cut short"),
        (line_lost.into(), "cut short"),
        (der[..4000].into(), "cut short"),
        (raw[..4000].into(), "cut short"),
        (hex::encode(&raw).into(), "this is hex text"),
        (pem.split("-----").nth(2).unwrap().into(), "this is Base64"),
    ];
    for (file, cause) in cases {
        folder.write("bad", file);
        for line in [
            "inspect bad",
            "convert bad --to pem --output new",
            "decap --set mceliece348864f --secret bad --ciphertext ct --shared new",
        ] {
            folder.fails(line, 1, &["bad: ", cause]);
        }
    }
}

#[test]
fn raw_keys_open_with_a_newline_but_not_with_a_blank_end() {
    let folder = Folder::with_exchange("raw");
    let set = "--set mceliece348864f";
    for name in ["pk", "sk", "ct"] {
        folder.write(
            &format!("{name}.txt"),
            [folder.read(name), b"\n".into()].concat(),
        );
    }
    folder.ok(&format!(
        "encap {set} --public pk.txt --ciphertext new --shared sent"
    ));
    folder.ok(&format!(
        "decap {set} --secret sk.txt --ciphertext new --shared received"
    ));
    assert_eq!(folder.read("sent"), folder.read("received"));
    let line = format!("decap {set} --secret sk --ciphertext ct.txt --shared a");
    folder.fails(&line, 1, &["a newline may have been added"]);

    let mut blank = folder.read("pk");
    blank[200_000..].fill(0);
    folder.write("blank", blank);
    let line = format!("encap {set} --public blank --ciphertext a --shared b");
    folder.fails(&line, 1, &["blank: the public key is blank"]);
}

#[test]
fn a_ciphertext_in_hex_or_base64_is_named() {
    let folder = Folder::with_exchange("pem");
    folder.write("hex", hex::encode(folder.read("ct")) + "\n");
    // Of 96 bytes, and so as long as another set's raw ciphertext.
    folder.write("base64", "Zm9v+/Qx".repeat(16));
    for (file, cause) in [("hex", "this is hex text"), ("base64", "this is Base64")] {
        let line = format!("decap --secret sk --ciphertext {file} --shared new");
        folder.fails(&line, 1, &["takes 96 bytes", cause]);
    }
}
