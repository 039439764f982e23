//! Encrypting and decrypting a stream. The format is the age crate's work.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use age::{
    DecryptError, Decryptor, EncryptError, Encryptor,
    armor::{self as age_armor, ArmoredWriter},
};
use zeroize::Zeroizing;

use crate::{
    Error, Identity, Recipient, armor, guarded, header,
    stanza::{ForAge, TAG},
};

/// The most recipients of one file.
// The age crate adds a stanza of its own, which means nothing.
pub const MAX_RECIPIENTS: usize = header::MAX_STANZAS - 1;

/// age's chunk.
const BUFFER_LEN: usize = 64 << 10;
/// Room for one stanza of ours, in armour.
const MAX_STANZA_LEN: usize = 3 << 10;

/// How an encrypted file is written. Decryption tells from the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// age's usual form.
    Binary,
    /// age's armour: text, a third longer.
    Armor,
}

/// Encrypts all of `input` to `output`, in constant memory, and flushes it.
///
/// After an error, discard what was written.
pub fn encrypt<'a>(
    recipients: impl IntoIterator<Item = &'a Recipient>,
    format: Format,
    mut input: impl Read,
    mut output: impl Write,
) -> Result<(), Error> {
    let recipients = recipients.into_iter().take(MAX_RECIPIENTS + 1);
    let recipients: Vec<_> = recipients.map(ForAge).collect();
    if !(1..=MAX_RECIPIENTS).contains(&recipients.len()) {
        return Err(Error::RecipientCount);
    }
    guarded(|| encrypt_stream(&recipients, format, &mut input, &mut output))
}

/// Decrypts all of `input` to `output`, in constant memory, and flushes it.
///
/// Each 64 KiB is written once it has proved authentic, so damage further on is found after some
/// output. After an error, discard what was written.
pub fn decrypt<'a>(
    identities: impl IntoIterator<Item = &'a Identity>,
    mut input: impl Read,
    mut output: impl Write,
) -> Result<(), Error> {
    let identities: Vec<_> = identities.into_iter().map(ForAge).collect();
    guarded(|| decrypt_stream(&identities, &mut input, &mut output))
}

fn encrypt_stream(
    recipients: &[ForAge<'_, Recipient>],
    format: Format,
    input: &mut dyn Read,
    output: &mut dyn Write,
) -> Result<(), Error> {
    let encryptor = Encryptor::with_recipients(recipients.iter().map(|one| one as _));
    let encryptor = encryptor.map_err(|error| match error {
        EncryptError::Io(error) => Error::unpack(error),
        // The rest concern an empty list, and labels that differ.
        _ => Error::RecipientCount,
    })?;
    // The buffer holds the header, because age would turn an error in writing it into mere text.
    let capacity = BUFFER_LEN + recipients.len() * MAX_STANZA_LEN;
    let output = BufWriter::with_capacity(capacity, output);
    write_encrypted(encryptor, format, input, output)
}

/// Out of line, so that its large frame does not lie under X-Wing's.
#[inline(never)]
fn write_encrypted(
    encryptor: Encryptor,
    format: Format,
    input: &mut dyn Read,
    output: impl Write,
) -> Result<(), Error> {
    let format = match format {
        Format::Binary => age_armor::Format::Binary,
        Format::Armor => age_armor::Format::AsciiArmor,
    };
    let mut writer = ArmoredWriter::wrap_output(output, format)
        .and_then(|armored| encryptor.wrap_output(armored))
        .map_err(Error::Write)?;
    copy(input, &mut writer, Error::Read)?;
    let finished = writer.finish().and_then(ArmoredWriter::finish);
    finished
        .and_then(|mut output| output.flush())
        .map_err(Error::Write)
}

fn decrypt_stream(
    identities: &[ForAge<'_, Identity>],
    input: &mut dyn Read,
    output: &mut dyn Write,
) -> Result<(), Error> {
    let mut start = Vec::new();
    let read = input
        .take(header::VERSION.len() as u64)
        .read_to_end(&mut start);
    read.map_err(Error::Read)?;
    let input = BufReader::with_capacity(BUFFER_LEN, start.as_slice().chain(Marked(input)));
    // age's reader for armour would also pass a binary file on, but 48 bytes at a time.
    let binary: Box<dyn BufRead> = if start == header::VERSION {
        Box::new(input)
    } else {
        Box::new(armor::remove(input)?)
    };

    let decryptor = Decryptor::new_buffered(header::Checked::new(binary)?);
    let decryptor = decryptor.map_err(header_error)?;
    if decryptor.has_recipient_stanza_tag(TAG) != Some(true) {
        return Err(Error::OtherRecipients);
    }
    let reader = decryptor.decrypt(identities.iter().map(|one| one as _));
    copy(&mut reader.map_err(header_error)?, output, payload_error)
}

fn header_error(error: DecryptError) -> Error {
    match error {
        DecryptError::NoMatchingKeys => Error::WrongIdentity,
        DecryptError::InvalidMac => Error::damaged("its header fails authentication"),
        DecryptError::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Error::damaged("it ends with its header")
        }
        DecryptError::Io(error) => Error::unpack(error),
        _ => Error::damaged("its header is malformed"),
    }
}

fn payload_error(error: io::Error) -> Error {
    let is_armor = |cause: &(dyn std::error::Error + Send + Sync + 'static)| {
        cause.is::<age_armor::ArmoredReadError>()
    };
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::damaged("its last chunk is missing"),
        io::ErrorKind::InvalidData if !error.get_ref().is_some_and(is_armor) => {
            Error::damaged("its contents fail authentication")
        }
        _ => Error::unpack(error),
    }
}

/// Unlike `io::copy`, this tells the two sides' errors apart, and wipes the plaintext that it held.
fn copy(
    from: &mut dyn Read,
    to: &mut dyn Write,
    read_error: fn(io::Error) -> Error,
) -> Result<(), Error> {
    let mut buffer = Zeroizing::new(vec![0; BUFFER_LEN]);
    loop {
        match from.read(&mut buffer) {
            Ok(0) => return to.flush().map_err(Error::Write),
            Ok(len) => to.write_all(&buffer[..len]).map_err(Error::Write)?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(read_error(error)),
        }
    }
}

/// The caller's input, whose errors are packed so that they are not taken for damage.
struct Marked<'a>(&'a mut dyn Read);

impl Read for Marked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => return read.map_err(|error| Error::Read(error).pack()),
            }
        }
    }
}
