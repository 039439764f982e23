//! Recipient files as Goppa 0.1.0 wrote them.

pub use crate::pem::contents;

/// A recipient file with any version and contents.
pub fn recipient_file(version: u8, contents: &[u8]) -> Vec<u8> {
    crate::pem::pem(&format!("GOPPA RECIPIENT V{version}"), contents)
}

/// The file of version 1 with the keys of `version_2`, after `change` to them.
pub fn version_1(version_2: &[u8], change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut contents = contents(version_2);
    let end = contents.len() - 32;
    change(&mut contents[1..end]);
    recipient_file(1, &contents[1..end])
}

/// Blanks the X25519 key, which comes last.
pub fn zero_x25519(keys: &mut [u8]) {
    *keys.last_chunk_mut().unwrap() = [0; 32];
}
