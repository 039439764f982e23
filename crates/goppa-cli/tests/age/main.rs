//! The commands for age files, and the plugin.

#[path = "../common/mod.rs"]
mod common;
mod failures;
mod files;
#[cfg(target_os = "linux")]
mod linux;
mod plugin;

use std::{fs::File, process::Stdio};

use common::*;

const ENCRYPT: &str = "encrypt --recipient bob.pem";
const DECRYPT: &str = "decrypt --identity bob.id";

/// With Bob's keys, several chunks in `plain`, and those encrypted in `file`.
fn with_file() -> Folder {
    let folder = Folder::new();
    folder.ok("identity --output bob.id --recipient bob.pem");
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
