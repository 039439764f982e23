//! `goppa identity` and `goppa recipient`.

use std::io::{self, Write};

use goppa::{Backend, key_file::Format};
use goppa_age::Identity;

use crate::{
    args,
    failure::Result,
    input::Input,
    key_directory,
    output::{self, Access, Output},
    stdio,
};

pub fn identity(args: &args::Identity, backend: Backend) -> Result<()> {
    let identity_file = Output::new(&args.output, Format::Pem, Access::Secret, args.force)?;
    let recipient_file = Output::new(&args.recipient, Format::Pem, Access::Public, args.force)?;

    let identity = Identity::generate_for(args.kem)?.with_backend(backend)?;
    output::write_all(&[
        (identity_file, &[identity.encode().as_ref()]),
        (recipient_file, &[&identity.recipient()?.encode()]),
    ])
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
        (Some(identity), None) => Input::read(identity)?.identity(backend)?.recipient()?,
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
