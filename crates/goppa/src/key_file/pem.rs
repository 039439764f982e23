//! PEM (RFC 7468): written strictly, and read as editors, shells and mail leave it.
//!
//! The reader finds the boundary lines itself, since the strict parsers refuse what people really
//! save. It does so with [`text`], and decodes with `base64ct`, both in constant time.

use alloc::{format, vec::Vec};

use base64ct::{Base64, Encoding};
use der::pem::{self, LineEnding};
use goppa_arch::ct::{self, Mask};
use goppa_base::text::{self, is, is_layout, is_marker, is_one_of, is_within, split_once};

use super::Problem;
use crate::{Item, ParameterSet, SecretBytes};

pub(super) const PUBLIC_LABEL: &str = "PUBLIC KEY";
pub(super) const SECRET_LABEL: &str = "PRIVATE KEY";
pub(super) const ENCRYPTED_LABEL: &str = "ENCRYPTED PRIVATE KEY";
const CERTIFICATE_LABEL: &str = "CERTIFICATE";

const BEGIN: &str = "-----BEGIN ";
const DASHES: &str = "-----";

pub(super) fn encoded_len(label: &str, der: &[u8]) -> Result<usize, Problem> {
    pem::encoded_len(label, LineEnding::LF, der).map_err(malformed)
}

pub(super) fn encode(label: &str, der: &[u8], text: &mut [u8]) -> Result<(), Problem> {
    pem::encode(label, LineEnding::LF, der, text)
        .map(drop)
        .map_err(malformed)
}

pub(super) fn encode_secret(label: &str, der: &[u8]) -> Result<SecretBytes, Problem> {
    let mut text = SecretBytes::zeroed(encoded_len(label, der)?);
    encode(label, der, text.as_mut_bytes())?;
    Ok(text)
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

/// A block's bytes, or its damage, which matters only if the block is needed.
pub(super) type Decoded = Result<SecretBytes, Problem>;

/// A file's blocks that are ours, of which there is at least one.
#[derive(Default)]
pub(super) struct Blocks {
    pub(super) keys: Vec<Block>,
    pub(super) encrypted: Vec<Decoded>,
    pub(super) certificates: Vec<Decoded>,
}

pub(super) enum Block {
    Der(SecretBytes),
    /// A raw key, whose label names its set.
    Katzenpost(ParameterSet, Item, SecretBytes),
}

/// Other blocks are passed over.
pub(super) fn blocks(file: &[u8]) -> Result<Blocks, Problem> {
    let text = collect(text::without_zeros(file), file.len());
    let mut rest = text.as_bytes();
    let (mut blocks, mut other_label) = (Blocks::default(), None);
    while let Some((_, after_begin)) = split_once(rest, BEGIN) {
        let (label, after_label) = split_once(after_begin, DASHES)
            .ok_or_else(|| malformed("the BEGIN line is cut short"))?;
        // Prose may mention a BEGIN line, and the next dashes are then the real one's.
        rest = after_begin;
        let Some(Ok(label)) = is_printable(label).then(|| str::from_utf8(label)) else {
            continue;
        };
        let mut decode = || {
            let decoded;
            (decoded, rest) = decode_block(label, after_label);
            decoded
        };
        match (label, katzenpost_key(label)) {
            (PUBLIC_LABEL | SECRET_LABEL, _) => blocks.keys.push(Block::Der(decode()?)),
            (ENCRYPTED_LABEL, _) => blocks.encrypted.push(decode()),
            (CERTIFICATE_LABEL, _) => blocks.certificates.push(decode()),
            (_, Some((set, item))) => blocks.keys.push(Block::Katzenpost(set, item, decode()?)),
            _ => other_label = Some(label),
        }
    }
    if blocks.keys.is_empty() && blocks.encrypted.is_empty() && blocks.certificates.is_empty() {
        return Err(match other_label {
            Some(label) => Problem::UnknownLabel(label.into()),
            None => malformed("the BEGIN line is damaged"),
        });
    }
    Ok(blocks)
}

/// What a label such as `MCELIECE6688128F PUBLIC KEY` names.
fn katzenpost_key(label: &str) -> Option<(ParameterSet, Item)> {
    // FrodoKEM's names have dashes, so they are not among the printable labels.
    let (set, kind) = label.split_once(' ')?;
    let item = match kind {
        PUBLIC_LABEL => Item::PublicKey,
        SECRET_LABEL => Item::SecretKey,
        _ => return None,
    };
    Some((set.parse().ok()?, item))
}

/// The block at the start of `text`, and what follows its body. The next dashes must be its END
/// line's, so that no text is searched twice.
fn decode_block<'a>(label: &str, text: &'a [u8]) -> (Decoded, &'a [u8]) {
    let end = format!("-----END {label}-----");
    let body = split_once(text, DASHES).map_or(text, |(body, _)| body);
    let rest = &text[body.len()..];
    let decoded = match rest.get(..end.len()) {
        Some(line) if is_marker(line, &end) => decode_body(body),
        _ => Err(malformed(format_args!(
            "no {end} line, so the file is cut short"
        ))),
    };
    (decoded, rest)
}

/// A damaged BEGIN line runs on into the key, which must not reach an error message.
fn is_printable(label: &[u8]) -> bool {
    let is_plain =
        |byte| is_within(byte, b'A', b'Z') | is_within(byte, b'0', b'9') | is(byte, b' ');
    // Whether a label is one is layout.
    label.len() <= 40 && text::all(label, is_plain).declassify()
}

fn decode_body(body: &[u8]) -> Result<SecretBytes, Problem> {
    // In JSON or an environment file, a line ends with a backslash and a letter.
    let mut is_escaped = !Mask::TRUE;
    let characters = text::without(body, |byte| {
        let is_escaped_line_end = is_escaped & is_one_of(byte, b"nr");
        is_escaped = is(byte, b'\\');
        is_layout(byte) | is_escaped | is_escaped_line_end
    });
    let base64 = collect(characters, body.len());
    let mut buffer = SecretBytes::zeroed(base64.as_bytes().len());
    let der = Base64::decode(base64.as_bytes(), buffer.as_mut_bytes())
        .map_err(|_| malformed("the text between BEGIN and END is not valid Base64"))?;
    Ok(SecretBytes::copy_of(der))
}

fn collect(bytes: impl Iterator<Item = u8>, max_len: usize) -> SecretBytes {
    let (mut buffer, mut len) = (SecretBytes::zeroed(max_len), 0);
    for (slot, byte) in buffer.as_mut_bytes().iter_mut().zip(bytes) {
        *slot = byte;
        len += 1;
    }
    SecretBytes::copy_of(&buffer.as_bytes()[..len])
}

fn malformed(cause: impl core::fmt::Display) -> Problem {
    Problem::Malformed(format!("PEM: {cause}"))
}
