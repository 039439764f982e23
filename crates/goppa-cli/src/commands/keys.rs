//! `goppa keygen`, `goppa pubkey` and `goppa expand`.

use goppa::{Backend, key_file::Format};

use crate::{
    args::{Expand, Keygen, Pubkey},
    failure::Result,
    input::Input,
    output::{self, Access, Output},
    passphrase::Passphrase,
};

pub fn keygen(args: &Keygen, backend: Backend) -> Result<()> {
    let format = args
        .format
        .map_or(Format::default_for(args.set), Into::into);
    let public_file = Output::new(&args.public, format, Access::Public, args.force)?;
    let secret_file = Output::new(&args.secret, format, Access::Secret, args.force)?;

    let mut passphrase = Passphrase::from_file(args.passphrase_file.as_deref())?;
    if args.encrypt || passphrase.is_some() {
        Passphrase::check_fits(format, "of a set that has an OID")?;
    }
    if args.encrypt && passphrase.is_none() {
        passphrase = Some(Passphrase::ask_new("--passphrase-file")?);
    }

    let kem = args.set.with_backend(backend)?;
    let (public, secret) = match &args.seed_file {
        Some(path) => Input::read(path)?.parse(|seed| kem.generate_from_seed(seed))?,
        None => kem.generate()?,
    };
    let secret = match &passphrase {
        Some(passphrase) => secret.encode_encrypted(format, passphrase.as_bytes())?,
        None => secret.encode(format)?,
    };
    // The secret key goes first: if the process is killed in between, it can rebuild the other.
    output::write_all(&[
        (secret_file, &[secret.as_bytes()]),
        (public_file, &[&public.encode(format)?]),
    ])
}

pub fn pubkey(args: &Pubkey, backend: Backend) -> Result<()> {
    // A key that names its own set has an OID.
    let default = args.set.map_or(Format::Pem, Format::default_for);
    let format = args.format.map_or(default, Into::into);
    let public_file = Output::new(&args.public, format, Access::Public, args.force)?;

    let input = Input::read(&args.secret)?;
    let secret = input.secret_key(args.set, &args.unlock)?;
    let public = input.parse(|_| secret.with_backend(backend)?.public_key())?;
    output::write_all(&[(public_file, &[&public.encode(format)?])])
}

pub fn expand(args: &Expand, backend: Backend) -> Result<()> {
    let file = Output::new(&args.output, Format::Raw, Access::Secret, args.force)?;
    let input = Input::read(&args.secret)?;
    let secret = input.secret_key(args.set, &args.unlock)?;
    let expanded = input.parse(|_| secret.with_backend(backend)?.expand_for_hardware())?;
    output::write_all(&[(file, &[expanded.as_bytes()])])
}
