//! age's plugin protocol (c2sp.org/age-plugin), for `age-plugin-goppa`. **Internal.**
//!
//! age sends its commands and then `done`. We answer with ours, each of which age acknowledges, and
//! then `done`. Commands that we do not know are passed over.
//!
//! The crate `age-plugin` is not used, because it decodes identities with tables, leaves copies of
//! them in memory, and panics if the system's generator fails.

mod wire;

use std::{
    fmt::Display,
    io::{self, Read, Write},
};

use age_core::{
    format::{FILE_KEY_BYTES, FileKey, Stanza},
    secrecy::ExposeSecret,
};
use goppa::Backend;
use zeroize::Zeroizing;

use crate::{
    Error, Identity, MAX_RECIPIENTS, Recipient, guarded, header,
    stanza::{self, LABEL, syntax},
};
use wire::{Command, Wire};

/// Gives the recipient that has a fingerprint, or else a message for the user.
pub type Find<'a> = &'a dyn Fn(&[u8; 32]) -> Result<Recipient, String>;

/// Runs the state machine `recipient-v1`. Neither stream may have a buffer, which would not be wiped.
pub fn recipient_v1(
    input: &mut dyn Read,
    output: &mut dyn Write,
    backend: Backend,
    find: Find<'_>,
) -> io::Result<()> {
    converse(input, output, &|commands| wrap(commands, backend, find))
}

/// Runs the state machine `identity-v1`, on streams like [`recipient_v1`]'s.
pub fn identity_v1(
    input: &mut dyn Read,
    output: &mut dyn Write,
    backend: Backend,
) -> io::Result<()> {
    converse(input, output, &|commands| unwrap(commands, backend))
}

/// A command of ours.
struct Reply {
    words: String,
    body: Zeroizing<Vec<u8>>,
}

/// All our commands, or the one error that takes their place.
type Replies = Result<Vec<Reply>, Reply>;

impl Reply {
    fn new(words: String, body: &[u8]) -> Self {
        let body = Zeroizing::new(body.to_vec());
        Self { words, body }
    }

    fn error(culprit: impl Display, cause: impl Display) -> Self {
        Self::new(format!("error {culprit}"), cause.to_string().as_bytes())
    }

    fn internal(cause: impl Display) -> Self {
        Self::error("internal", cause)
    }
}

fn converse(
    input: &mut dyn Read,
    output: &mut dyn Write,
    answer: &dyn Fn(&[Command]) -> Replies,
) -> io::Result<()> {
    guarded(|| {
        let mut wire = Wire::new(input, output);
        for reply in answer(&wire.receive_all()?).unwrap_or_else(|error| vec![error]) {
            wire.tell(&reply.words, &reply.body)?;
        }
        wire.finish()
    })
}

fn wrap(commands: &[Command], backend: Backend, find: Find<'_>) -> Replies {
    let count = |name| named(commands, name).count();
    if count("extension-labels") == 0 {
        return Err(Reply::internal(
            "this age has no labels, which keep post-quantum recipients apart from others; \
             use a newer age, or `goppa encrypt`",
        ));
    }
    if count("add-recipient") + count("add-identity") > MAX_RECIPIENTS {
        return Err(Reply::internal(Error::RecipientCount));
    }

    let mut recipients = Vec::new();
    for (index, command) in named(commands, "add-recipient").enumerate() {
        let fingerprint = Recipient::fingerprint_in(only_argument(command)?);
        let found = fingerprint
            .map_err(|error| error.to_string())
            .and_then(|one| find(&one));
        recipients.push(found.map_err(|cause| Reply::error(format!("recipient {index}"), cause))?);
    }
    for identity in identities(commands, backend)? {
        recipients.push(identity.recipient().map_err(Reply::internal)?);
    }

    header::check_room(recipients.iter().map(Into::into)).map_err(Reply::internal)?;

    let mut replies = vec![Reply::new(format!("labels {LABEL}"), &[])];
    for (file, command) in named(commands, "wrap-file-key").enumerate() {
        if command.body.len() != FILE_KEY_BYTES {
            return Err(Reply::internal("a file key does not have 16 bytes"));
        }
        let file_key = FileKey::init_with_mut(|key| key.copy_from_slice(&command.body));
        for recipient in &recipients {
            let stanza = stanza::wrap(recipient, &file_key).map_err(Reply::internal)?;
            let words = format!("recipient-stanza {file} {}", syntax::words(&stanza));
            replies.push(Reply::new(words, &stanza.body));
        }
    }
    Ok(replies)
}

fn unwrap(commands: &[Command], backend: Backend) -> Replies {
    let identities = identities(commands, backend)?;
    let identities: Vec<_> = identities.iter().collect();
    let mut replies = Vec::new();
    for (file, stanzas) in files(commands)?.iter().enumerate() {
        let mut faults = stanzas.iter().map(stanza::fault).enumerate();
        if let Some((index, fault)) = faults.find_map(|(index, fault)| Some((index, fault?))) {
            replies.push(Reply::error(format!("stanza {file} {index}"), fault));
            continue;
        }
        replies.extend(match stanza::unwrap(&identities, stanzas) {
            Ok(key) => key.map(|key| Reply::new(format!("file-key {file}"), key.expose_secret())),
            Err(error) => Some(Reply::internal(error)),
        });
    }
    Ok(replies)
}

fn identities(commands: &[Command], backend: Backend) -> Result<Vec<Identity>, Reply> {
    let read = |(index, command)| {
        let identity = Identity::decode(only_argument(command)?);
        let identity = identity.and_then(|identity| identity.with_backend(backend));
        identity.map_err(|error| Reply::error(format!("identity {index}"), error))
    };
    named(commands, "add-identity")
        .enumerate()
        .map(read)
        .collect()
}

/// The stanzas of each file.
fn files(commands: &[Command]) -> Result<Vec<Vec<Stanza>>, Reply> {
    let mut files: Vec<Vec<Stanza>> = Vec::new();
    for command in named(commands, "recipient-stanza") {
        let mut words = command
            .arguments()
            .map(|word| String::from_utf8_lossy(word).into_owned());
        let file = words.next().and_then(|word| word.parse::<usize>().ok());
        let (Some(file), Some(tag)) = (file.filter(|&file| file <= files.len()), words.next())
        else {
            return Err(Reply::internal(
                "a stanza has no tag, or its file's number is out of order",
            ));
        };
        if file == files.len() {
            files.push(Vec::new());
        }
        // A third argument is enough to show that one of ours has too many.
        let (args, body) = (words.take(3).collect(), command.body.to_vec());
        files[file].push(Stanza { tag, args, body });
    }
    Ok(files)
}

fn named<'a>(commands: &'a [Command], name: &'static str) -> impl Iterator<Item = &'a Command> {
    commands.iter().filter(move |command| command.name == name)
}

fn only_argument(command: &Command) -> Result<&[u8], Reply> {
    let mut arguments = command.arguments();
    match (arguments.next(), arguments.next()) {
        (Some(argument), None) if command.body.is_empty() => Ok(argument),
        _ => Err(Reply::internal(format!(
            "{} takes one argument and no body",
            command.name
        ))),
    }
}
