//! The role of each file on the command line, and the rule that it serves no other.
//!
//! Files are compared by what they are and not by their names, so neither a link nor a redirection
//! hides one. This runs before anything is opened, while every descriptor is still the caller's.

use std::{
    fs::{self, Metadata},
    path::{Path, PathBuf},
};

use goppa_files::Place;

use crate::{
    args::{Command, Streams, Unlock},
    failure::{Failure, Result},
    stdio::{self, Standard},
};

use Standard::{Input, Output};

/// Refuses a file with two roles. Other names for standard input and output become `-`.
pub fn settle(command: &mut Command) -> Result<()> {
    let has_report = matches!(command, Command::Inspect(_) | Command::Recipient(_));
    let mut roles = Vec::new();
    for (flag, side, path) in named_files(command) {
        if matches!(Place::of(path), Ok(Place::Descriptor { own, .. }) if own == Some(side as u32))
        {
            *path = "-".into();
        }
        roles.push(Role::new(flag, side, path)?);
    }
    if has_report && !roles.iter().any(|role| role.is_standard(Output)) {
        roles.push(Role::new("standard output", Output, Path::new("-"))?);
    }
    for (index, second) in roles.iter().enumerate() {
        // Files that are only read may repeat, and there may be thousands. Outputs come last.
        if second.side == Output || second.is_stream {
            let mut earlier = roles[..index].iter();
            earlier.try_for_each(|first| first.check_apart_from(second))?;
        }
    }
    Ok(())
}

type NamedFile<'a> = (&'static str, Standard, &'a mut PathBuf);

/// A command's inputs, and then its outputs.
fn named_files(command: &mut Command) -> Vec<NamedFile<'_>> {
    match command {
        Command::Demo(_) | Command::Sets(_) | Command::Kat(_) | Command::Bench(_) => vec![],
        Command::Completions(_) | Command::Manual(_) => vec![],
        Command::Keygen(args) => each("--seed-file", Input, &mut args.seed_file)
            .chain(each("--passphrase-file", Input, &mut args.passphrase_file))
            .chain([
                ("--public", Output, &mut args.public),
                ("--secret", Output, &mut args.secret),
            ])
            .collect(),
        Command::Encap(args) => vec![
            ("--public", Input, &mut args.public),
            ("--ciphertext", Output, &mut args.ciphertext),
            ("--shared", Output, &mut args.shared),
        ],
        Command::Decap(args) => unlocking(&mut args.unlock)
            .chain([
                ("--secret", Input, &mut args.secret),
                ("--ciphertext", Input, &mut args.ciphertext),
                ("--shared", Output, &mut args.shared),
            ])
            .collect(),
        Command::Expand(args) => unlocking(&mut args.unlock)
            .chain([
                ("--secret", Input, &mut args.secret),
                ("--output", Output, &mut args.output),
            ])
            .collect(),
        Command::Pubkey(args) => unlocking(&mut args.unlock)
            .chain([
                ("--secret", Input, &mut args.secret),
                ("--public", Output, &mut args.public),
            ])
            .collect(),
        Command::Inspect(args) => unlocking(&mut args.unlock)
            .chain([("the input", Input, &mut args.file)])
            .collect(),
        Command::Convert(args) => unlocking(&mut args.unlock)
            .chain(each(
                "--new-passphrase-file",
                Input,
                &mut args.new_passphrase_file,
            ))
            .chain([
                ("the input", Input, &mut args.file),
                ("--output", Output, &mut args.output),
            ])
            .collect(),
        Command::Identity(args) => each("--passphrase-file", Input, &mut args.passphrase_file)
            .chain([("--output", Output, &mut args.output)])
            .chain(each("--recipient", Output, &mut args.recipient))
            .collect(),
        Command::Recipient(args) => each("--identity", Input, &mut args.identity)
            .chain(unlocking(&mut args.unlock))
            .chain(each("--rewrite", Input, &mut args.rewrite))
            .chain(each("--install", Input, &mut args.install))
            .chain(each("--output", Output, &mut args.output))
            .collect(),
        Command::Encrypt(args) => each("--recipient", Input, &mut args.recipient)
            .chain(each("--recipients-file", Input, &mut args.recipients_file))
            .chain(data(&mut args.streams))
            .collect(),
        Command::Decrypt(args) => each("--identity", Input, &mut args.identity)
            .chain(unlocking(&mut args.unlock))
            .chain(data(&mut args.streams))
            .collect(),
    }
}

fn each<'a>(
    flag: &'static str,
    side: Standard,
    paths: impl IntoIterator<Item = &'a mut PathBuf>,
) -> impl Iterator<Item = NamedFile<'a>> {
    paths.into_iter().map(move |path| (flag, side, path))
}

fn unlocking(unlock: &mut Unlock) -> impl Iterator<Item = NamedFile<'_>> {
    each("--passphrase-file", Input, &mut unlock.passphrase_file)
}

fn data(streams: &mut Streams) -> [NamedFile<'_>; 2] {
    [
        ("the input", Input, &mut streams.input),
        ("--output", Output, &mut streams.output),
    ]
}

struct Role {
    flag: &'static str,
    side: Standard,
    path: PathBuf,
    file: Option<FileId>,
    /// Whether reading uses it up.
    is_stream: bool,
}

#[derive(PartialEq)]
enum FileId {
    /// All that there is to compare for a new file.
    Name(PathBuf),
    #[cfg(windows)]
    Node(same_file::Handle),
    #[cfg(unix)]
    Node {
        device: u64,
        inode: u64,
        /// One terminal or socket may well be both input and output.
        is_two_way: bool,
    },
}

impl Role {
    fn new(flag: &'static str, side: Standard, path: &Path) -> Result<Self> {
        let blame = |error| Failure::about(side.name_of(path), error);
        let (metadata, name, is_descriptor) = if stdio::is_standard(path) {
            (side.open().map_err(blame)?.metadata().ok(), None, true)
        } else {
            let metadata = fs::metadata(path).ok();
            match Place::of(path) {
                // Its number would soon be that of a file which the command opens itself.
                Ok(Place::Descriptor { own: Some(own), .. })
                    if metadata.is_none() || stdio::was_closed(own) =>
                {
                    return Err(blame(stdio::closed()));
                }
                Ok(Place::Descriptor { .. }) => (metadata, None, true),
                Ok(Place::Name(name)) => (metadata, Some(name), false),
                // Opening it reports this.
                Err(_) => (metadata, None, false),
            }
        };
        Ok(Self {
            flag,
            side,
            path: path.to_owned(),
            is_stream: is_descriptor || metadata.as_ref().is_some_and(|file| !file.is_file()),
            file: match metadata {
                Some(metadata) => FileId::of_existing(&metadata, side, path),
                None => name.map(FileId::Name),
            },
        })
    }

    fn is_standard(&self, side: Standard) -> bool {
        self.side == side && stdio::is_standard(&self.path)
    }

    fn check_apart_from(&self, other: &Self) -> Result<()> {
        let both = || format!("{} and {}", self.flag, other.flag);
        if self.is_standard(other.side) && other.is_standard(self.side) {
            let stream = self.side.name_of(&self.path);
            return Err(Failure::Usage(format!(
                "{} cannot both be - ({stream}), under any name; name a file for one",
                both()
            )));
        }
        let Some(file) = self.file.as_ref().filter(|_| self.file == other.file) else {
            return Ok(());
        };
        let may_share = match (self.side, other.side) {
            (Input, Input) => !(self.is_stream && other.is_stream),
            (Output, Output) => false,
            _ => file.is_two_way(),
        };
        if may_share {
            return Ok(());
        }
        let named = [self, other]
            .into_iter()
            .find(|role| !stdio::is_standard(&role.path));
        let name = named.map_or("one file".into(), |role| role.side.name_of(&role.path));
        Err(Failure::Usage(format!(
            "{} both name {name}; give each its own file",
            both()
        )))
    }
}

#[cfg(unix)]
impl FileId {
    /// `/dev/null` has none, since it can serve any number of roles.
    fn of_existing(file: &Metadata, _: Standard, _: &Path) -> Option<Self> {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};

        let is_device = file.file_type().is_char_device();
        let is_null =
            is_device && fs::metadata("/dev/null").is_ok_and(|null| null.rdev() == file.rdev());
        (!is_null).then(|| Self::Node {
            device: file.dev(),
            inode: file.ino(),
            is_two_way: is_device || file.file_type().is_socket(),
        })
    }

    fn is_two_way(&self) -> bool {
        matches!(self, Self::Node { is_two_way, .. } if *is_two_way)
    }
}

#[cfg(windows)]
impl FileId {
    /// Only a file on a disk has one.
    fn of_existing(_: &Metadata, side: Standard, path: &Path) -> Option<Self> {
        let file = match stdio::is_standard(path) {
            true => side.open(),
            // No rights are needed to learn which file it is.
            false => std::os::windows::fs::OpenOptionsExt::access_mode(&mut fs::File::options(), 0)
                .open(path),
        };
        let file = file.ok().filter(goppa_files::windows::is_on_disk)?;
        same_file::Handle::from_file(file).ok().map(Self::Node)
    }

    fn is_two_way(&self) -> bool {
        false
    }
}
