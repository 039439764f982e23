//! `goppa convert`.

use goppa::{Item, SecretBytes, SecretKey, key_file::Format};

use crate::{
    args::{Convert, Kind},
    failure::Result,
    input::Input,
    output::{self, Access, Output},
    passphrase::Passphrase,
};

const TWO_KEYS: &str = "holds both keys, and only PEM has room for two\n\
    hint: choose one with --key public or --key secret";

pub fn convert(args: &Convert) -> Result<()> {
    let format = Format::from(args.to);
    let wanted = args.key.map(|kind| match kind {
        Kind::Public => Item::PublicKey,
        Kind::Secret => Item::SecretKey,
    });

    let input = Input::read(&args.file)?;
    let (keys, passphrase) = input.keys(args.set, wanted, &args.unlock)?;
    let secret = keys.secret.filter(|_| args.key != Some(Kind::Public));
    // A certificate beside a secret key is no second key, unless it is asked for.
    let is_left_out =
        args.key == Some(Kind::Secret) || keys.is_from_certificate && secret.is_some();
    let public = keys.public.filter(|_| !is_left_out);
    let access = match (&public, &secret) {
        (Some(_), Some(_)) if !format.is_pem() => return Err(input.blame(TWO_KEYS)),
        (_, Some(_)) => Access::Secret,
        _ if args.encrypt || args.new_passphrase_file.is_some() => {
            return Err(input.blame("gives no secret key to encrypt"));
        }
        _ => Access::Public,
    };
    let file = Output::new(&args.output, format, access, args.force)?;

    if public.is_some() && keys.is_from_certificate {
        input.note_certificate();
    }
    let public = public.map(|key| key.encode(format)).transpose()?;
    let secret = secret.map(|key| {
        let passphrase = new_passphrase(args, passphrase, keys.is_encrypted)?;
        encode(&key, args, passphrase)
    });
    let secret = secret.transpose()?;
    let pieces = [
        secret.as_ref().map_or(&[][..], |bytes| bytes.as_bytes()),
        public.as_deref().unwrap_or_default(),
    ];
    output::write_all(&[(file, &pieces)])
}

/// A key keeps the passphrase that was `given`, so it is never left open by accident.
fn new_passphrase(
    args: &Convert,
    given: Option<Passphrase>,
    was_encrypted: bool,
) -> Result<Option<Passphrase>> {
    let from_file = Passphrase::from_file(args.new_passphrase_file.as_deref())?;
    if args.decrypt || !args.encrypt && given.is_none() && from_file.is_none() {
        return Ok(None);
    }
    Passphrase::check_fits(args.to.into(), "or add --decrypt")?;
    let kept = given.filter(|_| !(args.encrypt && was_encrypted));
    let ask = || Passphrase::ask_new("--new-passphrase-file");
    from_file.or(kept).map_or_else(ask, Ok).map(Some)
}

fn encode(key: &SecretKey, args: &Convert, passphrase: Option<Passphrase>) -> Result<SecretBytes> {
    let format = args.to.into();
    Ok(match (&passphrase, args.allow_seedless) {
        (None, false) => key.encode(format),
        (None, true) => key.encode_allowing_seedless(format),
        (Some(words), false) => key.encode_encrypted(format, words.as_bytes()),
        (Some(words), true) => key.encode_encrypted_allowing_seedless(format, words.as_bytes()),
    }?)
}
