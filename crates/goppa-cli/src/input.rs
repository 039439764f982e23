//! Reading a file: bounded, wiped afterwards, and named in every error.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use goppa::{
    Backend, Error, Item, ParameterSet, PublicKey, SecretKey,
    key_file::{KeyFile, MAX_LEN, Problem},
};
use goppa_age::{Identity, Recipient, list};
use zeroize::Zeroize;

use crate::{
    args::Unlock,
    failure::{Failure, Result, with_advice},
    passphrase::Passphrase,
    stdio,
};

pub struct Input {
    name: String,
    /// Never outgrows its first allocation, which would leave a copy behind.
    bytes: Vec<u8>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, file) = stdio::open(path);
        // A pipe does not tell its length, and pages that are never touched cost nothing.
        let mut input = Self {
            name,
            bytes: Vec::with_capacity(MAX_LEN + 1),
        };
        match file.and_then(|file| input.fill(file)) {
            Ok(()) => Ok(input),
            Err(error) => Err(Failure::about(&input.name, error)),
        }
    }

    /// Runs `parse` on the contents, and blames this file for its error.
    pub fn parse<T>(
        &self,
        parse: impl FnOnce(&[u8]) -> std::result::Result<T, Error>,
    ) -> Result<T> {
        parse(&self.bytes).map_err(|error| self.blame(self.explain(&error)))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The keys, with the passphrase that `unlock` gives or that had to be asked for.
    pub fn keys(
        &self,
        set: Option<ParameterSet>,
        wanted: Option<Item>,
        unlock: &Unlock,
    ) -> Result<(KeyFile, Option<Passphrase>)> {
        let read = |passphrase: &Option<Passphrase>| {
            let passphrase = passphrase.as_ref().map(Passphrase::as_bytes);
            KeyFile::read(&self.bytes, set, wanted, passphrase)
        };
        let mut passphrase = Passphrase::from_file(unlock.passphrase_file.as_deref())?;
        let mut keys = read(&passphrase);
        if let Err(Error::KeyFile(Problem::Encrypted)) = keys {
            passphrase = Some(Passphrase::ask(&self.name)?);
            keys = read(&passphrase);
        }
        Ok((self.parse(|_| keys)?, passphrase))
    }

    pub fn secret_key(&self, set: Option<ParameterSet>, unlock: &Unlock) -> Result<SecretKey> {
        let (keys, _) = self.keys(set, Some(Item::SecretKey), unlock)?;
        Ok(keys
            .secret
            .expect("a file without the wanted key is an error"))
    }

    pub fn public_key(&self, set: Option<ParameterSet>) -> Result<PublicKey<'static>> {
        let keys = self.parse(|file| KeyFile::read(file, set, Some(Item::PublicKey), None))?;
        if keys.is_from_certificate {
            self.note_certificate();
        }
        Ok(keys
            .public
            .expect("a file without the wanted key is an error"))
    }

    /// Says that nothing vouches for the key, which a certificate might seem to.
    pub fn note_certificate(&self) {
        let note = "the key is taken from a certificate, which goppa does not verify";
        let _ = writeln!(io::stderr(), "note: {}: {note}", self.name);
    }

    pub fn recipient(&self, backend: Backend) -> Result<Recipient> {
        let recipient = Recipient::decode(&self.bytes).map_err(|error| self.blame(error))?;
        Ok(recipient.with_backend(backend)?)
    }

    pub fn recipient_list(&self) -> Result<Vec<list::Entry>> {
        list::decode(&self.bytes).map_err(|error| self.blame(error))
    }

    /// The identities. If they need a passphrase and none is `given`, it is asked for.
    pub fn identities(
        &self,
        given: Option<&Passphrase>,
        backend: Backend,
    ) -> Result<Vec<Identity>> {
        let unlock =
            |with: &Passphrase| Identity::decode_all_with_passphrase(&self.bytes, with.as_bytes());
        let all = match (Identity::decode_all(&self.bytes), given) {
            (Err(goppa_age::Error::PassphraseNeeded), Some(given)) => unlock(given),
            (Err(goppa_age::Error::PassphraseNeeded), None) => {
                unlock(&Passphrase::ask(&self.name)?)
            }
            (all, _) => all,
        };
        let on_backend = |identity: Identity| Ok(identity.with_backend(backend)?);
        all.map_err(|error| self.blame(error))?
            .into_iter()
            .map(on_backend)
            .collect()
    }

    /// A seed or ciphertext in hex or Base64 fails on its length, but the key reader knows the cause.
    fn explain(&self, error: &Error) -> String {
        if let Error::Length {
            item: item @ (Item::Seed | Item::Ciphertext),
            expected,
            actual,
            ..
        } = error
            && let Err(cause @ Error::KeyFile(Problem::Hex | Problem::Base64)) =
                KeyFile::decode(&self.bytes, None)
        {
            let cause = with_advice(&cause);
            return format!("the {item} takes {expected} bytes, not {actual}: {cause}");
        }
        // No key is this short, so none is read as text here.
        if matches!(error, Error::KeyFile(_))
            && self.bytes.len() < 1024
            && Identity::decode_all(&self.bytes).is_ok()
        {
            return "this is an identity, which is for `goppa decrypt`, and not a bare key".into();
        }
        with_advice(error)
    }

    pub fn blame(&self, cause: impl Display) -> Failure {
        Failure::about(&self.name, cause)
    }

    fn fill(&mut self, file: File) -> io::Result<()> {
        let limit = MAX_LEN as u64;
        if goppa_files::regular_len(&file) > Some(limit)
            || file.take(limit + 1).read_to_end(&mut self.bytes)? > MAX_LEN
        {
            let mebibytes = MAX_LEN >> 20;
            return Err(io::Error::other(format!(
                "over {mebibytes} MiB, far more than any key, seed or ciphertext; check the file name"
            )));
        }
        Ok(())
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        self.bytes.as_mut_slice().zeroize();
    }
}
