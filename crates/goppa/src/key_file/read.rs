//! Finding the keys in a file of any format.

use alloc::{vec, vec::Vec};

use goppa_arch::guarded;
use goppa_base::stack;

use super::{
    Content, Form, Format, Key, KeyFile, MAX_LEN, Problem, algorithm,
    asn1::{self, Structure},
    pem::{self, Block, Decoded},
    raw, spelling,
};
use crate::{Error, Item, ParameterSet, PublicKey, SecretBytes, SecretKey};

/// A file's keys so far, and what its reader asked for.
struct Reading<'a> {
    keys: KeyFile,
    set: Option<ParameterSet>,
    wanted: Option<Item>,
    passphrase: Option<&'a [u8]>,
}

impl KeyFile {
    /// Reads a file that must hold the `wanted` kind of key, and spares what only the other kind
    /// needs, such as a passphrase. For the command.
    #[doc(hidden)]
    pub fn read(
        file: &[u8],
        set: Option<ParameterSet>,
        wanted: Option<Item>,
        passphrase: Option<&[u8]>,
    ) -> Result<Self, Error> {
        if file.len() > MAX_LEN {
            return Err(Problem::TooLarge.into());
        }
        guarded::<{ stack::DECODE }, _>(|| {
            let keys = Self {
                format: recognise(file)?,
                public: None,
                secret: None,
                public_form: None,
                secret_form: None,
                is_from_certificate: false,
                is_encrypted: false,
            };
            let mut reading = Reading {
                keys,
                set,
                wanted,
                passphrase,
            };
            reading.add_file(file)?;
            Ok(reading.keys)
        })
    }

    pub(super) fn into_secret(self) -> Result<SecretKey, Error> {
        self.secret.ok_or_else(|| lacking(Item::SecretKey))
    }

    pub(super) fn into_public(self) -> Result<PublicKey<'static>, Error> {
        self.public.ok_or_else(|| lacking(Item::PublicKey))
    }
}

impl Reading<'_> {
    fn add_file(&mut self, file: &[u8]) -> Result<(), Error> {
        match self.keys.format {
            Format::Pem | Format::BotanPem => self.add_pem(file)?,
            Format::Der | Format::Botan => self.add_der(file)?,
            Format::Raw => self.insert(raw::parse(file, self.set, self.wanted)?)?,
        }
        match (self.wanted, &self.keys.public, &self.keys.secret) {
            (Some(item @ Item::PublicKey), None, _) | (Some(item @ Item::SecretKey), _, None) => {
                Err(lacking(item))
            }
            _ => Ok(()),
        }
    }

    /// An encrypted key or a certificate counts only where no plain block has that kind of key.
    fn add_pem(&mut self, file: &[u8]) -> Result<(), Error> {
        let blocks = pem::blocks(file)?;
        for block in &blocks.keys {
            match block {
                Block::Der(der) => self.add_der(der.as_bytes())?,
                Block::Katzenpost(set, item, key) => self.insert(Key {
                    set: *set,
                    form: Form::Katzenpost,
                    content: match item {
                        Item::PublicKey => Content::Public(key.as_bytes()),
                        _ => Content::Secret(vec![key.as_bytes()]),
                    },
                })?,
            }
        }
        if self.keys.secret.is_none() && self.wanted != Some(Item::PublicKey) {
            match &blocks.encrypted[..] {
                [] => {}
                [_] if self.passphrase.is_none() => return Err(Problem::Encrypted.into()),
                [der] => self.add_encrypted(bytes_of(der)?)?,
                _ => return Err(Problem::SeveralKeys(Item::SecretKey).into()),
            }
        }
        if self.keys.public.is_some() {
            return self.check_pair();
        }
        let is_needed = self.keys.secret.is_none() || self.wanted == Some(Item::PublicKey);
        if !is_needed && self.wanted.is_some() {
            return Ok(());
        }
        let added = self.add_certificates(&blocks.certificates);
        // Beside a secret key, a certificate that is not that key's is passed over.
        if added.is_err() && !is_needed {
            (self.keys.public, self.keys.public_form) = (None, None);
            self.keys.is_from_certificate = false;
            return Ok(());
        }
        added
    }

    /// In a chain, the issuers' keys are of other algorithms.
    fn add_certificates(&mut self, chain: &[Decoded]) -> Result<(), Error> {
        let mut foreign = None;
        for der in chain {
            match asn1::parse(bytes_of(der)?) {
                Ok(Structure::Certificate(key)) => self.insert(key)?,
                Ok(_) => return Err(Problem::UnknownStructure.into()),
                Err(problem @ Problem::UnknownAlgorithm(_)) => foreign = foreign.or(Some(problem)),
                Err(problem) => return Err(problem.into()),
            }
        }
        self.keys.is_from_certificate = self.keys.public.is_some();
        match foreign {
            Some(problem) if self.keys.public.is_none() => Err(problem.into()),
            _ => self.check_pair(),
        }
    }

    fn add_der(&mut self, der: &[u8]) -> Result<(), Error> {
        match asn1::parse(der)? {
            Structure::Key(key) => self.insert(key),
            Structure::Certificate(key) => {
                self.keys.is_from_certificate = true;
                self.insert(key)
            }
            Structure::Encrypted if self.wanted == Some(Item::PublicKey) => Ok(()),
            Structure::Encrypted => self.add_encrypted(der),
        }
    }

    #[cfg_attr(not(feature = "passphrase"), expect(unused_variables))]
    fn add_encrypted(&mut self, der: &[u8]) -> Result<(), Error> {
        match self.passphrase {
            // A second one must not cost a second derivation.
            _ if self.keys.secret.is_some() => Err(Problem::SeveralKeys(Item::SecretKey).into()),
            #[cfg(feature = "passphrase")]
            Some(passphrase) => {
                let plain = super::encrypted::decrypt(der, passphrase)?;
                self.keys.is_encrypted = true;
                self.add_der(plain.as_bytes())
            }
            _ => Err(Problem::Encrypted.into()),
        }
    }

    fn insert(&mut self, Key { set, form, content }: Key<'_>) -> Result<(), Error> {
        if let Some(expected) = self.set.filter(|&expected| expected != set) {
            let found = set;
            return Err(Problem::WrongSet { expected, found }.into());
        }
        let keys = &mut self.keys;
        let (item, form_slot) = match content {
            Content::Public(bytes) => {
                keys.public = Some(PublicKey::from_bytes(set, bytes)?);
                (Item::PublicKey, &mut keys.public_form)
            }
            Content::Secret(pieces) => {
                keys.secret = Some(SecretKey::from_bytes(set, join(pieces).as_bytes())?);
                (Item::SecretKey, &mut keys.secret_form)
            }
        };
        match form_slot.replace(form) {
            None => Ok(()),
            Some(_) => Err(Problem::SeveralKeys(item).into()),
        }
    }

    fn check_pair(&self) -> Result<(), Error> {
        if let (Some(public), Some(secret)) = (&self.keys.public, &self.keys.secret)
            && (public.set() != secret.set() || *public != secret.public_key()?)
        {
            return Err(Problem::NotAPair.into());
        }
        Ok(())
    }
}

/// The error for a file that holds only the other kind of key.
fn lacking(expected: Item) -> Error {
    let found = match expected {
        Item::PublicKey => Item::SecretKey,
        _ => Item::PublicKey,
    };
    Problem::WrongKind { expected, found }.into()
}

fn bytes_of(block: &Decoded) -> Result<&[u8], Problem> {
    let bytes = block.as_ref().map(SecretBytes::as_bytes);
    bytes.map_err(Problem::clone)
}

fn join(pieces: Vec<&[u8]>) -> SecretBytes {
    let mut joined = SecretBytes::zeroed(pieces.iter().map(|piece| piece.len()).sum());
    let bytes = pieces.into_iter().flatten();
    for (slot, &byte) in joined.as_mut_bytes().iter_mut().zip(bytes) {
        *slot = byte;
    }
    joined
}

/// Any byte may be secret until the format is known, so each test releases only its verdict.
fn recognise(file: &[u8]) -> Result<Format, Problem> {
    if pem::is_present(file) {
        return Ok(Format::Pem);
    }
    // Before DER, whose first byte is the digit 0.
    if let Some(problem) = spelling::diagnose(file) {
        return Err(problem);
    }
    // A raw key may open like DER by chance, but not with one of our OIDs: that is DER cut short.
    // A certificate or an encrypted key may even be whole.
    let is_der = if raw::key_in(file).is_some() {
        algorithm::is_named_in(file) || asn1::starts_like_a_wrapping(file)
    } else {
        asn1::starts_like_a_key(file)
    };
    Ok(if is_der { Format::Der } else { Format::Raw })
}
