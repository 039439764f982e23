//! `goppa encrypt` and `goppa decrypt`.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
};

use goppa::{Backend, key_file};
use goppa_age::{AgeRecipient, AnyRecipient, Error, Format, MAX_RECIPIENTS, Recipient, list};
use zeroize::Zeroizing;

use crate::{
    args::{Decrypt, Encrypt, Streams},
    failure::{Failure, Result},
    input::Input,
    key_directory,
    output::{Access, Output},
    passphrase::Passphrase,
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

    let (ours, theirs) = recipients(args, backend)?;
    let recipients = ours
        .iter()
        .map(AnyRecipient::from)
        .chain(theirs.iter().map(AnyRecipient::from));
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
        goppa_age::par_encrypt(recipients, format, input, file)
    })
}

fn recipients(args: &Encrypt, backend: Backend) -> Result<(Vec<Recipient>, Vec<AgeRecipient>)> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for (index, path) in args
        .recipient
        .iter()
        .chain(&args.recipients_file)
        .enumerate()
    {
        let text = path.to_string_lossy().to_lowercase();
        let is_string = list::is_string(text.trim_start().as_bytes());
        let entries = match index < args.recipient.len() && is_string && !path.exists() {
            true => list::decode(text.as_bytes()).map_err(|error| {
                Failure::Usage(format!("--recipient number {}: {error}", index + 1))
            })?,
            false => Input::read(path)?.recipient_list()?,
        };
        // Before the keys of so many are loaded.
        if ours.len() + theirs.len() + entries.len() > MAX_RECIPIENTS {
            return Err(Failure::Usage(Error::RecipientCount.to_string()));
        }
        for entry in entries {
            match entry {
                list::Entry::Whole(recipient) => ours.push(recipient.with_backend(backend)?),
                list::Entry::Fingerprint(hash) => ours.push(key_directory::find(&hash, backend)?),
                list::Entry::Age(recipient) => theirs.push(recipient),
            }
        }
    }
    Ok((ours, theirs))
}

pub fn decrypt(args: &Decrypt, backend: Backend) -> Result<()> {
    let Streams { output, force, .. } = &args.streams;
    let output = Output::new(output, key_file::Format::Raw, Access::Secret, *force)?;

    let passphrase = Passphrase::from_file(args.unlock.passphrase_file.as_deref())?;
    let mut identities = Vec::new();
    for path in &args.identity {
        identities.extend(Input::read(path)?.identities(passphrase.as_ref(), backend)?);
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
