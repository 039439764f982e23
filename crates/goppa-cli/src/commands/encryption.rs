//! `goppa encrypt` and `goppa decrypt`.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
};

use goppa::{Backend, key_file};
use goppa_age::{Error, Format, MAX_RECIPIENTS, Recipient};
use zeroize::Zeroizing;

use crate::{
    args::{Decrypt, Encrypt, Streams},
    failure::{Failure, Result},
    input::Input,
    output::{Access, Output},
    source::Source,
    stdio,
};

/// How much of the input is enough to know a recipient file, even after a greeting.
const START_LEN: usize = 16 << 10;

pub fn encrypt(args: &Encrypt, backend: Backend) -> Result<()> {
    if args.recipient.len() > MAX_RECIPIENTS {
        return Err(Failure::Usage(Error::RecipientCount.to_string()));
    }
    let (format, like) = if args.armor {
        (Format::Armor, key_file::Format::Pem)
    } else {
        (Format::Binary, key_file::Format::Raw)
    };
    let Streams { output, force, .. } = &args.streams;
    let output = Output::new(output, like, Access::Public, *force)?;

    let mut recipients = Vec::new();
    for path in &args.recipient {
        if path.to_string_lossy().starts_with("age1") && !path.exists() {
            return Err(Failure::Usage(
                "--recipient takes a Goppa recipient file, not a string\n\
                 hint: age itself takes strings, and mixes only post-quantum ones with Goppa's"
                    .into(),
            ));
        }
        recipients.push(Input::read(path)?.recipient(backend)?);
    }
    let mut source = Source::open(&args.streams.input)?;
    let mut start = Zeroizing::new(Vec::with_capacity(START_LEN));
    let read = source
        .by_ref()
        .take(START_LEN as u64)
        .read_to_end(&mut start);
    read.map_err(|error| Failure::about(&source.name, error))?;
    // This is what `--recipient *.pem` comes to, and the data on standard input would be lost.
    if !stdio::is_standard(&args.streams.input) && Recipient::is_start_of_file(&start) {
        return Err(Failure::Usage(format!(
            "{}: the input is a recipient file; repeat --recipient before each one\n\
             hint: to encrypt this file itself, give it on standard input, with <",
            source.name
        )));
    }
    // A terminal reports its end only once.
    let rest_len = if start.len() < START_LEN { 0 } else { u64::MAX };
    transfer(source, &output, |source, file| {
        let input = start.as_slice().chain(source.take(rest_len));
        goppa_age::par_encrypt(&recipients, format, input, file)
    })
}

pub fn decrypt(args: &Decrypt, backend: Backend) -> Result<()> {
    let Streams { output, force, .. } = &args.streams;
    let output = Output::new(output, key_file::Format::Raw, Access::Secret, *force)?;

    let mut identities = Vec::new();
    for path in &args.identity {
        identities.extend(Input::read(path)?.identities(backend)?);
    }
    let source = Source::open(&args.streams.input)?;
    transfer(source, &output, |source, file| {
        goppa_age::par_decrypt(&identities, source, file)
    })
}

fn transfer(
    mut source: Source,
    output: &Output,
    work: impl FnOnce(&mut Source, &File) -> std::result::Result<(), Error>,
) -> Result<()> {
    // A bar would run through what is typed or shown.
    if !source.file.is_terminal() && !output.is_terminal() {
        source.allow_bar();
    }
    output.write_with(|file| {
        work(&mut source, file).map_err(|error| match error {
            Error::Write(error) if error.kind() == io::ErrorKind::BrokenPipe => Failure::ReaderLeft,
            Error::Write(error) => output.blame(error),
            Error::Read(error) => Failure::about(&source.name, error),
            Error::Kem(error) => error.into(),
            Error::OtherRecipients => {
                Failure::about(&source.name, format!("{error}\nhint: open it with age"))
            }
            _ => Failure::about(&source.name, error),
        })
    })
}
