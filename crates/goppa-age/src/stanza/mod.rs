//! The `goppa-v1` stanza, which wraps a file key for one recipient. `docs/age.md` fixes its bytes.
//!
//! ```text
//! -> goppa-v1 CT_M CT_X
//! the file key under ChaCha20-Poly1305, with the wrapping key and a zero nonce
//! ```
//!
//! The callers hold the guard that wipes the stack.

pub(crate) mod syntax;
#[cfg(test)]
mod tests;

use age_core::{
    format::{FILE_KEY_BYTES, FileKey, Stanza},
    primitives::{aead_decrypt, aead_encrypt},
    secrecy::ExposeSecret,
};
use base64ct::{Base64Unpadded, Encoding};
use goppa::ParameterSet;
use sha3::{Digest, Sha3_256};
use x_wing::{Decapsulate, ENCAPSULATION_RANDOMNESS_SIZE};
use zeroize::Zeroizing;

use crate::{Error, Identity, Recipient, header::MAX_STANZAS, identity::Keys, random};

pub(crate) const SET: ParameterSet = ParameterSet::McEliece6688128f;
pub(crate) const TAG: &str = "goppa-v1";
const BODY_LEN: usize = FILE_KEY_BYTES + 16;
/// age refuses to mix recipients whose labels differ.
pub(crate) const LABEL: &str = "postquantum";
/// A stanza does not name its recipient, so each identity must decapsulate each one. This bounds
/// the work that a file can ask for, and leaves eight identities for the largest header.
pub(crate) const MAX_TRIALS: usize = 8 * MAX_STANZAS;

pub(crate) fn is_ours(stanza: &Stanza) -> bool {
    stanza.tag == TAG
}

pub(crate) fn wrap(recipient: &Recipient, file_key: &FileKey) -> Result<Stanza, Error> {
    let (ct_m, ss_m) = recipient.mceliece.encapsulate()?;
    let mut randomness = Zeroizing::new([0; ENCAPSULATION_RANDOMNESS_SIZE]);
    // X-Wing's own call for this would panic if the generator failed.
    random::fill(&mut *randomness)?;
    let (ct_x, ss_x) = (recipient.x_wing).encapsulate_deterministic((&*randomness).into());
    let ss_x = Zeroizing::new(ss_x.0);

    let fingerprint = recipient.fingerprint();
    let key = wrapping_key([ss_m.as_bytes(), &*ss_x, &ct_m, &ct_x, fingerprint]);
    Ok(Stanza {
        tag: TAG.to_owned(),
        args: [&ct_m[..], &ct_x].map(Base64Unpadded::encode_string).into(),
        body: aead_encrypt(&key, file_key.expose_secret()),
    })
}

/// The file key, if a stanza is for one of `identities`. All of our stanzas are checked before any
/// key is generated.
pub(crate) fn unwrap(
    identities: &[&Identity],
    stanzas: &[Stanza],
) -> Result<Option<FileKey>, Error> {
    if stanzas.len() > MAX_STANZAS {
        return Err(Error::HeaderTooLarge);
    }
    let ours = stanzas.iter().filter(|stanza| stanza.tag == TAG);
    let ours = ours.map(Fields::parse).collect::<Result<Vec<_>, _>>()?;
    for (tried, identity) in identities.iter().enumerate() {
        if (tried + 1) * ours.len() > MAX_TRIALS {
            return Err(Error::TooManyIdentities { tried });
        }
        for fields in &ours {
            if let Some(file_key) = fields.open(identity.keys()?)? {
                return Ok(Some(file_key));
            }
        }
    }
    Ok(None)
}

/// What is wrong with `stanza`, if it has our tag and is malformed.
pub(crate) fn fault(stanza: &Stanza) -> Option<Error> {
    (stanza.tag == TAG).then(|| Fields::parse(stanza).err())?
}

/// A well-formed stanza.
struct Fields<'a> {
    ct_m: Vec<u8>,
    ct_x: x_wing::Ciphertext,
    body: &'a [u8],
}

impl<'a> Fields<'a> {
    fn parse(stanza: &'a Stanza) -> Result<Self, Error> {
        let malformed = |cause: &str| Error::Damaged(format!("a {TAG} stanza {cause}"));
        let [ct_m, ct_x] = &stanza.args[..] else {
            return Err(malformed("does not have two arguments"));
        };
        let ct_m = Base64Unpadded::decode_vec(ct_m)
            .ok()
            .filter(|bytes| bytes.len() == SET.ciphertext_len())
            .ok_or_else(|| malformed("has a malformed Classic McEliece ciphertext"))?;
        let ct_x = Base64Unpadded::decode_vec(ct_x)
            .ok()
            .and_then(|bytes| bytes[..].try_into().ok())
            .ok_or_else(|| malformed("has a malformed X-Wing ciphertext"))?;
        if stanza.body.len() != BODY_LEN {
            return Err(malformed("has a body of the wrong length"));
        }
        let body = &stanza.body;
        Ok(Self { ct_m, ct_x, body })
    }

    /// Out of line, so that its large frame does not lie under key generation's.
    #[inline(never)]
    fn open(&self, keys: &Keys) -> Result<Option<FileKey>, Error> {
        let Self { ct_m, ct_x, body } = self;
        let ss_m = keys.mceliece.decapsulate(ct_m)?;
        let ss_x = Zeroizing::new(keys.x_wing.decapsulate(ct_x).0);
        let key = wrapping_key([ss_m.as_bytes(), &*ss_x, ct_m, ct_x, &keys.fingerprint]);
        // Whether the stanza is ours is public. Both halves run first, so neither's verdict shows.
        let opened = aead_decrypt(&key, FILE_KEY_BYTES, body).ok();
        Ok(opened.map(|opened| {
            FileKey::init_with_mut(|file_key| file_key.copy_from_slice(opened.expose_secret()))
        }))
    }
}

/// The combiner, over ss_M, ss_X, ct_M, ct_X and the fingerprint. Each has a fixed length.
fn wrapping_key(inputs: [&[u8]; 5]) -> Zeroizing<[u8; 32]> {
    let mut hash = Sha3_256::new();
    inputs.iter().for_each(|input| hash.update(input));
    Zeroizing::new(hash.chain_update("goppa/v1/wrap").finalize().into())
}
