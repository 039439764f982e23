//! Each call that the host can make, by its name.

use std::{fmt, io, rc::Rc};

use goppa::{Backend, ParameterSet, PreparedKey, PublicKey, SecretKey, key_file::Format};
use goppa_age::{AgeRecipient, AnyRecipient, Identity, Recipient};
use zeroize::Zeroizing;

use crate::{give_bytes, give_object};

pub enum Object {
    Public(PublicKey<'static>),
    Secret(SecretKey),
    Prepared(PreparedKey),
    Identity(Identity),
    Recipient(Recipient),
}

pub enum Value {
    Bytes(Zeroizing<Vec<u8>>),
    Object(Rc<Object>),
    Freed,
}

pub struct Failure {
    /// The name of the error's variant.
    pub code: String,
    pub message: String,
}

impl Failure {
    fn new(code: &str, message: impl fmt::Display) -> Self {
        let end = code.find(|letter: char| !letter.is_alphanumeric());
        Self {
            code: code[..end.unwrap_or(code.len())].into(),
            message: message.to_string(),
        }
    }
}

impl From<goppa::Error> for Failure {
    fn from(error: goppa::Error) -> Self {
        Self::new(&format!("{error:?}"), error)
    }
}

impl From<goppa_age::Error> for Failure {
    fn from(error: goppa_age::Error) -> Self {
        match error {
            goppa_age::Error::Kem(error) => error.into(),
            _ => Self::new(&format!("{error:?}"), error),
        }
    }
}

type Result<T> = std::result::Result<T, Failure>;

/// A call's arguments, in order. An optional one at the end may be missing.
struct Arguments<'a>(&'a [Value]);

impl<'a> Arguments<'a> {
    fn optional(&mut self) -> Option<&'a [u8]> {
        match self.0.split_off_first()? {
            Value::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        self.optional().ok_or_else(wrong_type)
    }

    fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| wrong_type())
    }

    fn set(&mut self) -> Result<ParameterSet> {
        Ok(self.text()?.parse()?)
    }

    /// An empty name stands for none.
    fn optional_set(&mut self) -> Result<Option<ParameterSet>> {
        let name = Some(self.text()?).filter(|name| !name.is_empty());
        Ok(name.map(str::parse).transpose()?)
    }

    fn format(&mut self, set: ParameterSet) -> Result<Format> {
        let message = "unknown key format; the names are pem, der, raw, botan, botan-pem";
        match self.text()? {
            "" => Ok(Format::default_for(set)),
            name => Format::named(name).ok_or_else(|| Failure::new("UnknownFormat", message)),
        }
    }
}

fn wrong_type() -> Failure {
    Failure::new("WrongType", "an argument is of the wrong kind")
}

/// The first value is the call's name. If the second is an object, the call is its method.
pub fn run(values: &[Value]) -> Result<()> {
    if values.iter().any(|value| matches!(value, Value::Freed)) {
        return Err(Failure::new("Freed", "this key has been freed"));
    }
    let mut arguments = Arguments(values);
    match (arguments.text()?, arguments.0) {
        (name, [Value::Object(object), rest @ ..]) => method(name, object, Arguments(rest)),
        (name, _) => function(name, arguments),
    }
}

fn give_public(key: PublicKey<'static>) {
    give_bytes(key.set().name().as_bytes());
    give_object(Object::Public(key));
}

fn give_secret(key: SecretKey) {
    give_bytes(key.set().name().as_bytes());
    give_object(Object::Secret(key));
}

fn function(name: &str, mut arguments: Arguments) -> Result<()> {
    match name {
        "backend" => give_bytes(Backend::best().name().as_bytes()),
        "sets" => ParameterSet::ALL
            .iter()
            .for_each(|set| give_bytes(set.name().as_bytes())),
        "describe" => {
            let set = arguments.set()?;
            let keys = format!("{set} {} {}", set.public_key_len(), set.secret_key_len());
            let rest = format!(
                "{} {} {}",
                set.ciphertext_len(),
                set.shared_secret_len(),
                set.seed_len()
            );
            give_bytes(format!("{keys} {rest}").as_bytes());
        }
        "generate" => {
            let (public, secret) = match (arguments.set()?, arguments.optional()) {
                (set, Some(seed)) => set.generate_from_seed(seed)?,
                (set, None) => set.generate()?,
            };
            give_public(public);
            give_secret(secret);
        }
        "public_from_bytes" => {
            give_public(PublicKey::from_bytes(arguments.set()?, arguments.bytes()?)?)
        }
        "secret_from_bytes" => {
            give_secret(SecretKey::from_bytes(arguments.set()?, arguments.bytes()?)?)
        }
        "decode_public" => give_public(PublicKey::decode(
            arguments.bytes()?,
            arguments.optional_set()?,
        )?),
        "decode_secret" => give_secret(
            match (
                arguments.bytes()?,
                arguments.optional_set()?,
                arguments.optional(),
            ) {
                (file, set, Some(passphrase)) => {
                    SecretKey::decode_with_passphrase(file, set, passphrase)?
                }
                (file, set, None) => SecretKey::decode(file, set)?,
            },
        ),
        "generate_identity" => give_object(Object::Identity(Identity::generate_for(
            arguments.text()?.parse()?,
        )?)),
        "decode_identities" => {
            let all = match (arguments.bytes()?, arguments.optional()) {
                (file, Some(passphrase)) => Identity::decode_all_with_passphrase(file, passphrase)?,
                (file, None) => Identity::decode_all(file)?,
            };
            all.into_iter().map(Object::Identity).for_each(give_object);
        }
        "decode_recipient" => {
            give_object(Object::Recipient(Recipient::decode(arguments.bytes()?)?))
        }
        "encrypt" => encrypt(arguments.bytes()?, goppa_age::Format::Binary, arguments.0)?,
        "encrypt_armored" => encrypt(arguments.bytes()?, goppa_age::Format::Armor, arguments.0)?,
        "decrypt" => {
            let file = arguments.bytes()?;
            let identities = arguments.0.iter().map(|value| match value {
                Value::Object(object) => match &**object {
                    Object::Identity(identity) => Ok(identity),
                    _ => Err(wrong_type()),
                },
                _ => Err(wrong_type()),
            });
            goppa_age::decrypt(identities.collect::<Result<Vec<_>>>()?, file, Host)?;
        }
        _ => return Err(wrong_type()),
    }
    Ok(())
}

fn method(name: &str, object: &Object, mut arguments: Arguments) -> Result<()> {
    match (name, object) {
        ("encode", Object::Public(key)) => give_bytes(&key.encode(arguments.format(key.set())?)?),
        ("encode", Object::Secret(key)) => {
            let file = match (arguments.format(key.set())?, arguments.optional()) {
                (format, Some(passphrase)) => key.encode_encrypted(format, passphrase)?,
                (format, None) => key.encode(format)?,
            };
            give_bytes(file.as_bytes());
        }
        ("encode", Object::Identity(identity)) => match arguments.optional() {
            Some(passphrase) => give_bytes(&identity.encode_encrypted(passphrase)?),
            None => give_bytes(identity.encode().as_ref()),
        },
        ("encode", Object::Recipient(recipient)) => give_bytes(&recipient.encode()),
        ("prepare", Object::Public(key)) => give_public(key.prepare()),
        ("prepare", Object::Secret(key)) => give_object(Object::Prepared(key.prepare())),
        ("encapsulate", Object::Public(key)) => {
            let (ciphertext, shared) = key.encapsulate()?;
            give_bytes(&ciphertext);
            give_bytes(shared.as_bytes());
        }
        ("decapsulate", Object::Secret(key)) => {
            give_bytes(key.decapsulate(arguments.bytes()?)?.as_bytes())
        }
        ("decapsulate", Object::Prepared(key)) => {
            give_bytes(key.decapsulate(arguments.bytes()?)?.as_bytes())
        }
        ("public_key", Object::Secret(key)) => give_public(key.public_key()?),
        ("recipient", Object::Identity(identity)) => {
            give_object(Object::Recipient(identity.recipient()?))
        }
        ("string", Object::Recipient(recipient)) => give_bytes(recipient.to_string().as_bytes()),
        _ => return Err(wrong_type()),
    }
    Ok(())
}

/// A recipient that is text is one of age's own.
fn encrypt(data: &[u8], format: goppa_age::Format, recipients: &[Value]) -> Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::<AgeRecipient>::new());
    for value in recipients {
        match value {
            Value::Object(object) => match &**object {
                Object::Recipient(recipient) => ours.push(AnyRecipient::from(recipient)),
                _ => return Err(wrong_type()),
            },
            _ => theirs.push(Arguments(std::slice::from_ref(value)).text()?.parse()?),
        }
    }
    ours.extend(theirs.iter().map(AnyRecipient::from));
    Ok(goppa_age::encrypt(ours, format, data, Host)?)
}

/// Hands each piece to the host at once, since a growing buffer would leave copies of plaintext.
struct Host;

impl io::Write for Host {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        give_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
