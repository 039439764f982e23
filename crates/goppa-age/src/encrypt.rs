//! Encrypting a stream, as age's specification (c2sp.org/age) lays a file out.
//!
//! The age crate's writer is not used, because it draws its own randomness: it panics if the
//! system's generator fails, and takes constant bytes for a key.

use std::io::{Read, Write};

use age_core::format::{FILE_KEY_BYTES, FileKey, Stanza};
use zeroize::Zeroizing;

use crate::{
    AgeRecipient, Error, Recipient, armor, guarded,
    header::{self, NONCE_LEN},
    payload::{Direction, Key, Marked, Payload, Transfer},
    random, stanza,
};

/// The most recipients of one file. FrodoKEM's stanzas are long, so only 92 of those fit.
// This leaves room for the stanza that the age crate adds, where it writes the file.
pub const MAX_RECIPIENTS: usize = header::MAX_STANZAS - 1;

/// How an encrypted file is written. Decryption tells from the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// age's usual form.
    Binary,
    /// age's armour: text, a third longer.
    Armor,
}

/// A recipient of either kind, for a list that has both.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum AnyRecipient<'a> {
    /// One of ours.
    Goppa(&'a Recipient),
    /// One of age's own.
    Age(&'a AgeRecipient),
}

impl<'a> From<&'a Recipient> for AnyRecipient<'a> {
    fn from(recipient: &'a Recipient) -> Self {
        Self::Goppa(recipient)
    }
}

impl<'a> From<&'a AgeRecipient> for AnyRecipient<'a> {
    fn from(recipient: &'a AgeRecipient) -> Self {
        Self::Age(recipient)
    }
}

impl AnyRecipient<'_> {
    pub(crate) fn stanza_len(self) -> usize {
        match self {
            Self::Goppa(recipient) => stanza::encoded_len(recipient.kem()),
            Self::Age(_) => AgeRecipient::stanza_len(),
        }
    }
}

/// Makes a file's stanzas from its key.
type Wrap<'a> = &'a dyn Fn(&FileKey) -> Result<Vec<Stanza>, Error>;

/// Encrypts all of `input` to `output`, in constant memory, and flushes it.
///
/// After an error, discard what was written.
pub fn encrypt<'a>(
    recipients: impl IntoIterator<Item = impl Into<AnyRecipient<'a>>>,
    format: Format,
    mut input: impl Read,
    mut output: impl Write,
) -> Result<(), Error> {
    let wrap = wrapping_for(recipients)?;
    let (input, output): (&mut dyn Read, &mut dyn Write) = (&mut input, &mut output);
    guarded(|| encrypt_stream(&wrap, format, input, output, Payload::transfer))
}

/// Like [`encrypt`], on up to four threads, which end before it returns.
pub fn par_encrypt<'a>(
    recipients: impl IntoIterator<Item = impl Into<AnyRecipient<'a>>>,
    format: Format,
    input: impl Read + Send,
    output: impl Write + Send,
) -> Result<(), Error> {
    let (wrap, transfer) = (wrapping_for(recipients)?, Payload::transfer_on_threads);
    guarded(|| encrypt_stream(&wrap, format, input, output, transfer))
}

fn wrapping_for<'a>(
    all: impl IntoIterator<Item = impl Into<AnyRecipient<'a>>>,
) -> Result<impl Fn(&FileKey) -> Result<Vec<Stanza>, Error>, Error> {
    let recipients = Vec::from_iter(all.into_iter().take(MAX_RECIPIENTS + 1).map(Into::into));
    header::check_room(recipients.iter().copied())?;
    Ok(move |file_key: &FileKey| {
        let wrap = |recipient: &AnyRecipient| match recipient {
            AnyRecipient::Goppa(recipient) => stanza::wrap(recipient, file_key),
            AnyRecipient::Age(recipient) => recipient.wrap(file_key),
        };
        recipients.iter().map(wrap).collect()
    })
}

pub(crate) fn encrypt_stream<R: Read, W: Write>(
    wrap: Wrap,
    format: Format,
    input: R,
    output: W,
    transfer: Transfer<Marked<R>, armor::Writer<W>>,
) -> Result<(), Error> {
    let (start, key) = guarded(|| start_of_file(wrap))?;
    let mut output = armor::Writer::new(output, format).map_err(Error::Write)?;
    output.write_all(&start).map_err(Error::Write)?;
    let payload = Payload::new(key, Direction::Seal, Marked(input), output);
    transfer(&payload)?;
    payload.into_output().finish().map_err(Error::Write)
}

/// All that comes before the first chunk, and the key of the chunks.
fn start_of_file(wrap: Wrap) -> Result<(Vec<u8>, Key), Error> {
    // Twice what the key needs, so that the request is as long as those for every other secret,
    // which is how the check of wiping tells them from public ones.
    let mut drawn = Zeroizing::new([0; 2 * FILE_KEY_BYTES]);
    random::fill(&mut *drawn)?;
    let file_key = FileKey::init_with_mut(|key| key.copy_from_slice(&drawn[..FILE_KEY_BYTES]));
    let mut nonce = [0; NONCE_LEN];
    random::fill(&mut nonce)?;

    let mut start = header::encode(&wrap(&file_key)?, &file_key);
    start.extend(nonce);
    Ok((start, header::payload_key(&file_key, &nonce)))
}
