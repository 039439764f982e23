//! PEM (RFC 7468): written strictly, and read as editors, shells and mail leave it.
//!
//! The reader finds the boundary lines itself, since the strict parsers refuse what people really
//! save. It asks of a secret character only whether it is Base64 at all; the decoding is
//! `base64ct`'s, in constant time.

use alloc::{format, string::String, vec::Vec};

use base64ct::{Base64, Encoding};
use der::pem::{self, LineEnding};
use goppa_arch::ct;

use super::Problem;
use crate::SecretBytes;

pub(super) const PUBLIC_LABEL: &str = "PUBLIC KEY";
pub(super) const SECRET_LABEL: &str = "PRIVATE KEY";
const ENCRYPTED_LABEL: &str = "ENCRYPTED PRIVATE KEY";

const BEGIN: &[u8] = b"-----BEGIN ";
const DASHES: &[u8] = b"-----";

pub(super) fn encoded_len(label: &str, der: &[u8]) -> Result<usize, Problem> {
    pem::encoded_len(label, LineEnding::LF, der).map_err(malformed)
}

pub(super) fn encode(label: &str, der: &[u8], text: &mut [u8]) -> Result<(), Problem> {
    pem::encode(label, LineEnding::LF, der, text)
        .map(drop)
        .map_err(malformed)
}

/// Whether `file` has a BEGIN line, in ASCII or UTF-16. It may be a raw secret key instead, so the
/// search does not branch. Random bytes match with probability below 2^-60.
pub(super) fn is_present(file: &[u8]) -> bool {
    const ASCII: u128 = u128::from_be_bytes(*b"\0\0\0\0\0-----BEGIN ");
    const ASCII_MASK: u128 = u128::MAX >> 40;
    // A space follows, so this occurs in both byte orders.
    const UTF16: u128 = u128::from_be_bytes(*b"-\0-\0-\0B\0E\0G\0I\0N\0");
    let (mut window, mut found) = (0, false);
    for &byte in file {
        window = window << 8 | u128::from(byte);
        found |= (window & ASCII_MASK == ASCII) | (window == UTF16);
    }
    // The format of a file is not secret.
    ct::declassify(found)
}

/// The DER of each key block, of which there is at least one. Other blocks are passed over.
pub(super) fn key_blocks(file: &[u8]) -> Result<Vec<SecretBytes>, Problem> {
    // Our text is ASCII, so UTF-16 in either order is the same text with zero bytes in between.
    let text = without(file, |byte| byte == 0);
    let mut rest = text.as_bytes();
    let (mut blocks, mut other_label) = (Vec::new(), None);
    while let Some((_, after_begin)) = split_once(rest, BEGIN) {
        let label;
        (label, rest) = split_once(after_begin, DASHES)
            .ok_or_else(|| malformed("the BEGIN line is cut short"))?;
        match str::from_utf8(label) {
            Ok(label @ (PUBLIC_LABEL | SECRET_LABEL)) => {
                let end = format!("-----END {label}-----");
                let body;
                (body, rest) = split_once(rest, end.as_bytes()).ok_or_else(|| {
                    malformed(format_args!("no {end} line, so the file is cut short"))
                })?;
                blocks.push(decode_body(body)?);
            }
            _ => other_label = Some(label),
        }
    }
    match other_label {
        _ if !blocks.is_empty() => Ok(blocks),
        Some(label) if label == ENCRYPTED_LABEL.as_bytes() => Err(Problem::Encrypted),
        Some(label) if is_printable(label) => {
            Err(Problem::UnknownLabel(String::from_utf8_lossy(label).into()))
        }
        _ => Err(malformed("the BEGIN line is damaged")),
    }
}

/// A damaged BEGIN line runs on into the key, which must not reach an error message.
fn is_printable(label: &[u8]) -> bool {
    label.len() <= 40
        && label
            .iter()
            .all(|&byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' '))
}

fn decode_body(body: &[u8]) -> Result<SecretBytes, Problem> {
    // Base64 has nothing at or below the space, and one comparison tells no more than that.
    let base64 = without(body, |byte| byte <= b' ');
    let mut buffer = SecretBytes::zeroed(base64.as_bytes().len());
    let der = Base64::decode(base64.as_bytes(), buffer.as_mut_bytes())
        .map_err(|_| malformed("the text between BEGIN and END is not valid Base64"))?;
    Ok(SecretBytes::copy_of(der))
}

fn without(text: &[u8], is_dropped: impl Fn(u8) -> bool) -> SecretBytes {
    let kept = || text.iter().copied().filter(|&byte| !is_dropped(byte));
    let mut result = SecretBytes::zeroed(kept().count());
    for (slot, byte) in result.as_mut_bytes().iter_mut().zip(kept()) {
        *slot = byte;
    }
    result
}

/// Every marker starts with a dash, which Base64 lacks, so no comparison gets further into a key.
fn split_once<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = text
        .windows(marker.len())
        .position(|window| window[0] == b'-' && window == marker)?;
    Some((&text[..at], &text[at + marker.len()..]))
}

fn malformed(cause: impl core::fmt::Display) -> Problem {
    Problem::Malformed(format!("PEM: {cause}"))
}
