//! `goppa identity` and `goppa recipient`.

use std::{
    io::{self, Write},
    num::NonZero,
    path::Path,
};

use goppa::{Backend, key_file::Format};
use goppa_age::Identity;

use crate::{
    args,
    failure::Result,
    input::Input,
    key_directory,
    output::{self, Access, Output},
    passphrase::Passphrase,
    stdio,
};

pub fn identity(args: &args::Identity, backend: Backend) -> Result<()> {
    let identity_file = Output::new(&args.output, Format::Pem, Access::Secret, args.force)?;
    let new_file = |path| Output::new(path, Format::Pem, Access::Public, args.force);
    let recipient_file = args.recipient.as_deref().map(new_file).transpose()?;
    let passphrase = match Passphrase::from_file(args.passphrase_file.as_deref())? {
        None if args.encrypt => Some(Passphrase::ask_new("--passphrase-file")?),
        given => given,
    };

    let identity = Identity::generate_for(args.kem)?.with_backend(backend)?;
    let locked = passphrase
        .map(|it| identity.encode_encrypted(it.as_bytes()))
        .transpose()?;
    let line = identity.encode();
    // The file's last line may lack its end, and both identities would be lost in one word.
    let gap: &[u8] = if identity_file.continues_a_file() {
        b"\n"
    } else {
        b""
    };
    let secret = [gap, locked.as_deref().unwrap_or(line.as_ref())];
    match recipient_file {
        Some(file) => output::write_all(&[
            (identity_file, &secret),
            (file, &[&identity.recipient()?.encode()]),
        ]),
        None => output::write_all(&[(identity_file, &secret)]),
    }
}

/// The one identity in the file at `path`, or the one that `--number` picks.
fn chosen(path: &Path, args: &args::Recipient, backend: Backend) -> Result<Identity> {
    let input = Input::read(path)?;
    let passphrase = Passphrase::from_file(args.unlock.passphrase_file.as_deref())?;
    let mut all = input.identities(passphrase.as_ref(), backend)?;
    match (args.number.map(NonZero::get), all.len()) {
        (None, 1) => Ok(all.swap_remove(0)),
        (Some(number), count) if number <= count => Ok(all.swap_remove(number - 1)),
        (_, 1) => Err(input.blame("the file holds only one identity")),
        (_, count) => Err(input.blame(format!(
            "the file holds {count} identities, but one is needed\nhint: pick it with --number, from 1 to {count}"
        ))),
    }
}

pub fn recipient(args: &args::Recipient, backend: Backend) -> Result<()> {
    if let Some(file) = &args.install {
        let recipient = Input::read(file)?.recipient(backend)?;
        key_directory::install(&recipient)?;
        return stdio::print(&format!("{recipient}\n"));
    }
    let output = args
        .output
        .as_ref()
        .expect("clap requires it without --install");
    let file = Output::new(output, Format::Pem, Access::Public, args.force)?;
    let recipient = match (&args.identity, &args.rewrite) {
        (Some(identity), None) => chosen(identity, args, backend)?.recipient()?,
        (None, Some(old)) => Input::read(old)?.recipient(backend)?,
        _ => unreachable!("clap allows no other combination"),
    };
    output::write_all(&[(file, &[&recipient.encode()])])?;
    if stdio::is_standard(output) {
        // Standard output holds the file alone.
        let _ = writeln!(io::stderr(), "{recipient}");
        return Ok(());
    }
    stdio::print(&format!("{recipient}\n"))
}
