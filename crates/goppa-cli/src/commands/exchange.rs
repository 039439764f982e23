//! `goppa encap` and `goppa decap`.

use goppa::{Backend, key_file::Format};

use crate::{
    args::{Decap, Encap},
    failure::Result,
    input::Input,
    output::{self, Access, Output},
};

pub fn encap(args: &Encap, backend: Backend) -> Result<()> {
    let ciphertext_file = Output::new(&args.ciphertext, Format::Raw, Access::Public, args.force)?;
    let shared_file = Output::new(&args.shared, Format::Raw, Access::Secret, args.force)?;

    let public = Input::read(&args.public)?.public_key(args.set)?;
    let (ciphertext, shared) = public.with_backend(backend)?.encapsulate()?;
    output::write_all(&[
        (shared_file, &[shared.as_bytes()]),
        (ciphertext_file, &[&ciphertext]),
    ])
}

pub fn decap(args: &Decap, backend: Backend) -> Result<()> {
    let shared_file = Output::new(&args.shared, Format::Raw, Access::Secret, args.force)?;

    let secret = Input::read(&args.secret)?.secret_key(args.set, &args.unlock)?;
    let secret = secret.with_backend(backend)?;
    let shared =
        Input::read(&args.ciphertext)?.parse(|ciphertext| secret.decapsulate(ciphertext))?;
    output::write_all(&[(shared_file, &[shared.as_bytes()])])
}
