//! Identities under a passphrase, as age keeps them: an age file whose one stanza is scrypt's.

use age_core::{
    format::{FILE_KEY_BYTES, FileKey, Stanza},
    primitives::aead_encrypt,
    secrecy::ExposeSecret,
};
use base64ct::{Base64Unpadded, Encoding};
use goppa_base::text::{is_marker, split_once};
use zeroize::Zeroizing;

use crate::{
    Error, Format, Identity, armor, decrypt::decrypt_stream, encrypt::encrypt_stream, guarded,
    header, payload::Payload, random, stanza, text::Text,
};

const TAG: &str = "scrypt";
/// The logarithm of scrypt's cost. age writes the same, which fills 256 MiB.
const WORK: u8 = 18;
const MAX_WORK: u8 = 20;
/// Each encrypted part of a file costs a derivation.
const MAX_PARTS: usize = 16;

impl Identity {
    /// Like [`encode`](Self::encode), as an armoured age file under `passphrase`.
    pub fn encode_encrypted(&self, passphrase: &[u8]) -> Result<Vec<u8>, Error> {
        if passphrase.is_empty() {
            return Err(Error::key_file(goppa::key_file::Problem::EmptyPassphrase));
        }
        let (line, mut file) = (self.encode(), Vec::new());
        let wrap = |file_key: &FileKey| {
            let mut salt = [0; 16];
            random::fill(&mut salt)?;
            Ok(vec![Stanza {
                tag: TAG.into(),
                args: vec![Base64Unpadded::encode_string(&salt), WORK.to_string()],
                body: aead_encrypt(&*derive(passphrase, &salt, WORK)?, file_key.expose_secret()),
            }])
        };
        guarded(|| {
            encrypt_stream(
                &wrap,
                Format::Armor,
                line.as_ref(),
                &mut file,
                Payload::transfer,
            )
        })?;
        Ok(file)
    }

    /// Like [`decode_all`](Self::decode_all), and opens what is under `passphrase`.
    pub fn decode_all_with_passphrase(file: &[u8], passphrase: &[u8]) -> Result<Vec<Self>, Error> {
        Self::decode_all(&guarded(|| unlocked(file, passphrase))?)
    }
}

/// What stands before the first armoured file in `text`, that file, and the rest. Only the file may go to
/// the reader of armour, which neither wipes nor runs in constant time.
fn split_at_armor(text: &[u8]) -> Option<[&[u8]; 3]> {
    let (before, after) = split_once(text, armor::BEGIN_TEXT)?;
    let rest = split_once(after, armor::END_TEXT).map_or(&[][..], |(_, rest)| rest);
    Some([before, &text[before.len()..text.len() - rest.len()], rest])
}

fn is_binary(file: &[u8]) -> bool {
    let start = file.get(..header::VERSION.len());
    start.is_some_and(|start| is_marker(start, header::VERSION_TEXT))
}

/// `file` with each encrypted part in the clear. Appending identities to a file may leave several parts.
fn unlocked(file: &[u8], passphrase: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    let text = Text::new(file)?;
    // Decrypting shortens a part, so this never grows and leaves no copy.
    let mut plain = Zeroizing::new(Vec::with_capacity(file.len()));
    let open = |part: &[u8], plain: &mut Vec<u8>| {
        decrypt_stream(
            &|stanzas| unwrap(stanzas, passphrase),
            part,
            plain,
            Payload::transfer,
        )
    };
    if is_binary(file) {
        return open(file, &mut plain).map(|()| plain);
    }
    let (mut rest, mut parts) = (text.as_bytes(), 0);
    while let Some([before, part, next]) = split_at_armor(rest) {
        parts += 1;
        if parts > MAX_PARTS {
            return Err(Error::KeyFile(format!(
                "the file holds over {MAX_PARTS} encrypted parts"
            )));
        }
        plain.extend(before);
        open(part, &mut plain).map_err(|error| match error {
            Error::WrongPassphrase if parts > 1 || split_at_armor(next).is_some() => Error::KeyFile(format!(
                "wrong passphrase for encrypted part {parts}; keep parts with different passphrases in different files"
            )),
            other => other,
        })?;
        plain.push(b'\n');
        rest = next;
    }
    plain.extend(rest);
    Ok(plain)
}

/// Whether an encrypted file's first stanza is for a passphrase, so that asking for one makes sense.
pub(crate) fn needs_passphrase(file: &[u8], text: &Text) -> bool {
    let file = match split_at_armor(text.as_bytes()) {
        _ if is_binary(file) => file,
        Some([_, part, _]) => part,
        None => return false,
    };
    let is_for_passphrase = |stanzas: &[Stanza]| match stanzas[0].tag == TAG {
        true => Err(Error::PassphraseNeeded),
        false => Err(Error::OtherRecipients),
    };
    let outcome = decrypt_stream(&is_for_passphrase, file, std::io::sink(), Payload::transfer);
    matches!(outcome, Err(Error::PassphraseNeeded))
}

fn unwrap(stanzas: &[Stanza], passphrase: &[u8]) -> Result<FileKey, Error> {
    let malformed = || Error::damaged("its passphrase's stanza is malformed");
    let stanza = match stanzas {
        [stanza] if stanza.tag == TAG => stanza,
        _ => {
            return Err(Error::key_file(
                "not an identity: this is an encrypted file",
            ));
        }
    };
    let [salt, digits] = &stanza.args[..] else {
        return Err(malformed());
    };
    let salt = Base64Unpadded::decode_vec(salt)
        .ok()
        .filter(|salt| salt.len() == 16);
    let work = digits
        .parse::<u8>()
        .ok()
        .filter(|&work| work > 0 && work.to_string() == *digits);
    let (salt, work) = salt
        .zip(work)
        .filter(|_| stanza.body.len() == FILE_KEY_BYTES + 16)
        .ok_or_else(malformed)?;
    if work > MAX_WORK {
        return Err(Error::KeyFile(format!(
            "its passphrase takes scrypt at a cost of 2^{work}, and the limit is 2^{MAX_WORK}"
        )));
    }
    stanza::open_body(&*derive(passphrase, &salt, work)?, &stanza.body)
        .ok_or(Error::WrongPassphrase)
}

fn derive(passphrase: &[u8], salt: &[u8], work: u8) -> Result<Zeroizing<[u8; 32]>, Error> {
    let salt = [header::VERSION, b"/scrypt", salt].concat();
    guarded(|| crate::scrypt::derive(passphrase, &salt, work))
}
