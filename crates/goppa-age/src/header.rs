//! A file's header: its stanzas, the MAC over them, and the keys that follow from the file key.

use std::io::{BufRead, Read};

use age_core::{
    format::{FileKey, Stanza, read::age_stanza},
    primitives::hkdf_into,
    secrecy::ExposeSecret,
};
use base64ct::{Base64Unpadded, Encoding};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::{
    AnyRecipient, Error, MAX_RECIPIENTS, payload,
    stanza::syntax::{self, COLUMNS},
};

// The same as in Go's age, so that a file which it can open is never too large here.
pub(crate) const MAX_STANZAS: usize = 1024;
pub(crate) const MAX_LEN: usize = 2 << 20;
pub(crate) const MAX_ARGUMENTS: usize = 128;

pub(crate) const VERSION_TEXT: &str = "age-encryption.org/v1";
pub(crate) const VERSION: &[u8] = VERSION_TEXT.as_bytes();
/// What the last line starts with. The MAC covers the header up to here.
const DASHES: &[u8] = b"---";
/// What the first line and the last, with its MAC of 43 characters, leave of a header.
pub(crate) const STANZAS_ROOM: usize = MAX_LEN - (VERSION.len() + 1) - (DASHES.len() + 1 + 43 + 1);
/// The nonce stands between the header and the first chunk.
pub(crate) const NONCE_LEN: usize = 16;

/// Refuses a list that is empty, or whose header a reader would refuse.
pub(crate) fn check_room<'a>(
    recipients: impl ExactSizeIterator<Item = AnyRecipient<'a>>,
) -> Result<(), Error> {
    let is_counted = (1..=MAX_RECIPIENTS).contains(&recipients.len());
    let lens = recipients.map(AnyRecipient::stanza_len);
    match is_counted && lens.sum::<usize>() <= STANZAS_ROOM {
        true => Ok(()),
        false => Err(Error::RecipientCount),
    }
}

pub(crate) fn encode(stanzas: &[Stanza], file_key: &FileKey) -> Vec<u8> {
    let mut text = [VERSION, b"\n"].concat();
    for stanza in stanzas {
        text.extend_from_slice(&syntax::encode(&syntax::words(stanza), &stanza.body));
    }
    text.extend(DASHES);
    let mac = Base64Unpadded::encode_string(&mac(&text, file_key).finalize().into_bytes());
    text.extend(format!(" {mac}\n").bytes());
    text
}

pub(crate) fn payload_key(file_key: &FileKey, nonce: &[u8; NONCE_LEN]) -> payload::Key {
    Box::new(derive(file_key, nonce, "payload"))
}

fn mac(text: &[u8], file_key: &FileKey) -> Hmac<Sha256> {
    let mac = Hmac::new_from_slice(&*derive(file_key, &[], "header"));
    mac.expect("HMAC takes a key of any length")
        .chain_update(text)
}

fn derive(file_key: &FileKey, salt: &[u8], label: &str) -> Zeroizing<[u8; 32]> {
    let mut key = Zeroizing::new([0; 32]);
    hkdf_into(salt, label.as_bytes(), file_key.expose_secret(), &mut key);
    key
}

/// A well-formed header, which is not yet known to be authentic.
pub(crate) struct Header {
    pub(crate) stanzas: Vec<Stanza>,
    /// What the MAC covers.
    text: Vec<u8>,
    mac: Vec<u8>,
}

impl Header {
    pub(crate) fn read(input: &mut dyn BufRead) -> Result<Self, Error> {
        Self::parse(read_lines(input)?).ok_or_else(|| Error::damaged("its header is malformed"))
    }

    fn parse(mut text: Vec<u8>) -> Option<Self> {
        let (mut rest, mut stanzas) = (&text[VERSION.len() + 1..], Vec::<Stanza>::new());
        while let Ok((after, stanza)) = age_stanza(rest) {
            stanzas.push(stanza.into());
            rest = after;
        }
        let ending = rest.strip_prefix(DASHES)?;
        let mac = str::from_utf8(ending.strip_prefix(b" ")?.strip_suffix(b"\n")?).ok()?;
        let mac = Base64Unpadded::decode_vec(mac).ok()?;
        text.truncate(text.len() - ending.len());
        // The format lets a passphrase's stanza stand only alone.
        let is_mixed = stanzas.len() > 1 && stanzas.iter().any(|stanza| stanza.tag == "scrypt");
        (mac.len() == 32 && !stanzas.is_empty() && !is_mixed).then_some(Self { stanzas, text, mac })
    }

    pub(crate) fn authenticate(&self, file_key: &FileKey) -> Result<(), Error> {
        let verdict = mac(&self.text, file_key).verify_slice(&self.mac);
        verdict.map_err(|_| Error::damaged("its header fails authentication"))
    }
}

/// Reads through the MAC's line, or until a limit is passed.
fn read_lines(input: &mut dyn BufRead) -> Result<Vec<u8>, Error> {
    let (mut header, mut stanzas, mut is_in_body) = (Vec::new(), 0, false);
    let mut limited = input.take(MAX_LEN as u64 + 1);
    loop {
        let start = header.len();
        let read = limited.read_until(b'\n', &mut header);
        read.map_err(Error::unpack)?;
        let line = &header[start..];
        let (is_stanza, is_mac) = (line.starts_with(b"-> "), line.starts_with(DASHES));
        stanzas += usize::from(is_stanza);
        if start == 0 {
            check_version(line)?;
        }
        // The first space comes before the tag.
        let arguments = line.iter().filter(|&&byte| byte == b' ').skip(1).count();
        let is_too_wide = is_stanza && arguments > MAX_ARGUMENTS;
        if stanzas > MAX_STANZAS || header.len() > MAX_LEN || is_too_wide {
            return Err(Error::HeaderTooLarge);
        }
        let Some(line) = line.strip_suffix(b"\n") else {
            return Err(Error::damaged("it ends inside its header"));
        };
        if is_in_body && (is_stanza || is_mac) {
            return Err(Error::damaged("a stanza lacks the last line of its body"));
        }
        if is_mac {
            return Ok(header);
        }
        is_in_body = is_stanza || line.len() == COLUMNS;
    }
}

fn check_version(line: &[u8]) -> Result<(), Error> {
    match line.strip_prefix(VERSION) {
        Some(b"\n" | b"") => Ok(()),
        Some([b'\r', ..]) => Err(converted()),
        _ => Err(Error::NotAge),
    }
}

/// The error for a binary file that passed through something made for text.
pub(crate) fn converted() -> Error {
    Error::damaged(
        "it is binary but was saved as text, as by PowerShell's > or a change of line ends",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stanzas_that_fill_their_room_make_the_longest_header_that_is_read() {
        let file_key = FileKey::new(Box::new([7; 16]));
        let read = |stanza_len: usize| {
            let stanza = Stanza {
                tag: "x".repeat(stanza_len - "->  y\n\n".len()),
                args: vec!["y".into()],
                body: Vec::new(),
            };
            Header::read(&mut &encode(&[stanza], &file_key)[..])
        };
        assert!(read(STANZAS_ROOM).is_ok());
        assert!(matches!(read(STANZAS_ROOM + 1), Err(Error::HeaderTooLarge)));
    }
}
