//! PEM with any label and contents, apart from the library's own.

use base64ct::{Base64, Encoding};

pub fn pem(label: &str, contents: &[u8]) -> Vec<u8> {
    let lines: Vec<_> = contents.chunks(48).map(Base64::encode_string).collect();
    let lines = lines.join("\n");
    format!("-----BEGIN {label}-----\n{lines}\n-----END {label}-----\n").into()
}

/// The bytes in a PEM file.
pub fn contents(pem: &[u8]) -> Vec<u8> {
    let lines = str::from_utf8(pem).unwrap().lines();
    let base64: String = lines.filter(|line| !line.starts_with('-')).collect();
    Base64::decode_vec(&base64).unwrap()
}
