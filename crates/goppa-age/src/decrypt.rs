//! Decrypting a stream: its armour if it has any, its header, and its payload.

use std::io::{self, BufRead, BufReader, Cursor, Read, Write};

use age_core::format::{FileKey, Stanza};

use crate::{
    Error, Identity, armor, guarded,
    header::{self, Header, NONCE_LEN},
    payload::{CHUNK_LEN, Direction, Key, Marked, Payload, Transfer},
    stanza,
};

/// Decrypts all of `input` to `output`, in constant memory, and flushes it.
///
/// Each 64 KiB is written once it has proved authentic, so damage further on is found after some
/// output. After an error, discard what was written.
pub fn decrypt<'a>(
    identities: impl IntoIterator<Item = &'a Identity>,
    mut input: impl Read,
    mut output: impl Write,
) -> Result<(), Error> {
    let identities: Vec<_> = identities.into_iter().collect();
    let (input, output): (&mut dyn Read, &mut dyn Write) = (&mut input, &mut output);
    guarded(|| {
        decrypt_stream(
            &unwrapping_by(&identities),
            input,
            output,
            Payload::transfer,
        )
    })
}

/// Like [`decrypt`], on up to four threads, which end before it returns.
pub fn par_decrypt<'a>(
    identities: impl IntoIterator<Item = &'a Identity>,
    input: impl Read + Send,
    output: impl Write + Send,
) -> Result<(), Error> {
    let identities: Vec<_> = identities.into_iter().collect();
    guarded(|| {
        decrypt_stream(
            &unwrapping_by(&identities),
            input,
            output,
            Payload::transfer_on_threads,
        )
    })
}

/// Finds a file's key in its stanzas, of which there is at least one.
type Unwrap<'a> = &'a dyn Fn(&[Stanza]) -> Result<FileKey, Error>;

fn unwrapping_by(identities: &[&Identity]) -> impl Fn(&[Stanza]) -> Result<FileKey, Error> {
    |stanzas| {
        stanzas
            .iter()
            .find_map(stanza::kem_of)
            .ok_or(Error::OtherRecipients)?;
        stanza::unwrap(identities, stanzas)?.ok_or(Error::WrongIdentity)
    }
}

pub(crate) fn decrypt_stream<R: Read, W: Write>(
    unwrap: Unwrap,
    input: R,
    output: W,
    transfer: Transfer<BufReader<Binary<R>>, W>,
) -> Result<(), Error> {
    let mut input = BufReader::new(Binary::new(input)?);
    let key = guarded(|| read_start(unwrap, &mut input))?;
    let payload = Payload::new(key, Direction::Open, input, output);
    transfer(&payload)?;
    payload.into_output().flush().map_err(Error::Write)
}

/// Reads all that comes before the first chunk, and returns the key of the chunks.
fn read_start(unwrap: Unwrap, input: &mut dyn BufRead) -> Result<Key, Error> {
    let header = Header::read(input)?;
    let mut nonce = [0; NONCE_LEN];
    input
        .read_exact(&mut nonce)
        .map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Error::damaged("it ends with its header"),
            _ => Error::unpack(error),
        })?;
    let file_key = unwrap(&header.stanzas)?;
    header.authenticate(&file_key)?;
    Ok(header::payload_key(&file_key, &nonce))
}

/// The input, behind the bytes that were read to tell its format.
type Whole<R> = io::Chain<Cursor<Vec<u8>>, Marked<R>>;

/// The binary file that the input is, or holds.
pub(crate) enum Binary<R> {
    Bare(Whole<R>),
    Armored(armor::Reader<BufReader<Whole<R>>>),
}

impl<R: Read> Binary<R> {
    fn new(input: R) -> Result<Self, Error> {
        let (mut input, mut start) = (Marked(input), Vec::new());
        let mut first_line = input.by_ref().take(header::VERSION.len() as u64);
        first_line.read_to_end(&mut start).map_err(Error::unpack)?;
        let is_bare = start == header::VERSION;
        let whole = Cursor::new(start).chain(input);
        match is_bare {
            true => Ok(Self::Bare(whole)),
            false => {
                armor::Reader::new(BufReader::with_capacity(CHUNK_LEN, whole)).map(Self::Armored)
            }
        }
    }
}

impl<R: Read> Read for Binary<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Bare(input) => input.read(buffer),
            Self::Armored(input) => input.read(buffer),
        }
    }
}
