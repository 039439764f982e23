//! The commands for age files, and the plugin.

mod failures;
mod files;
mod habits;
#[cfg(target_os = "linux")]
mod linux;
mod plugin;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod randomness;

use std::{fs::File, process::Stdio};

use goppa_kit::version_1::*;

use crate::common::*;

const ENCRYPT: &str = "encrypt --recipient bob.pem";
const DECRYPT: &str = "decrypt --identity bob.id";

/// With Bob's keys, several chunks in `plain`, and those encrypted in `file`.
fn with_file() -> Folder {
    with_file_for("")
}

/// Likewise with Classic McEliece, which has recipient files of version 1 and short stanzas.
fn with_mceliece_file() -> Folder {
    with_file_for("--kem mceliece")
}

fn with_file_for(kem: &str) -> Folder {
    let folder = Folder::new();
    folder.ok(&format!(
        "identity {kem} --output bob.id --recipient bob.pem"
    ));
    let plain: Vec<u8> = (0..200_000).map(|index| (index % 251) as u8).collect();
    folder.write("plain", plain);
    folder.ok(&format!("{ENCRYPT} --output file plain"));
    folder
}

/// Installs `bob.pem` in the folder `keys`, and returns its recipient string.
fn install(folder: &Folder) -> String {
    let mut install = folder.command("recipient --install bob.pem");
    String::from_utf8(success(install.env("GOPPA_KEY_DIR", folder.path("keys")))).unwrap()
}

/// Writes nine Classic McEliece identities that are not Bob's to `strangers`.
fn strangers(folder: &Folder) {
    folder.ok("identity --kem mceliece --output eve.id --recipient eve.pem");
    folder.write("strangers", folder.read("eve.id").repeat(9));
}

/// The one file in `keys`.
fn installed(folder: &Folder) -> std::path::PathBuf {
    let mut files = folder.path("keys").read_dir().unwrap();
    files.next().unwrap().unwrap().path()
}

/// Recipient files that must be refused, and a phrase of the reason for each.
fn bad_recipients(sound: &[u8]) -> [(Vec<u8>, &'static str); 3] {
    let mut changed = sound.to_vec();
    changed[100_000] = if sound[100_000] == b'A' { b'B' } else { b'A' };
    [
        (changed, "damaged recipient file: its fingerprint"),
        (version_1(sound, zero_x25519), "X25519 key is blank"),
        (recipient_file(2, &[3; 100]), "a newer Goppa"),
    ]
}
