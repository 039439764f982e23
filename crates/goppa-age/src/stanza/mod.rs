//! The stanzas, each of which wraps a file key for one recipient. `docs/age.md` fixes their bytes.
//!
//! K is FrodoKEM or Classic McEliece, as the tag says, and X is X-Wing.
//!
//! ```text
//! -> TAG CT_K CT_X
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
use sha3::{Digest, Sha3_256};
use x_wing::{CIPHERTEXT_SIZE, Decapsulate, ENCAPSULATION_RANDOMNESS_SIZE};
use zeroize::Zeroizing;

use crate::{
    Error, Identity, Kem, Recipient, header::MAX_STANZAS, identity::Keys, kem::Hybrid, random,
};

const BODY_LEN: usize = FILE_KEY_BYTES + 16;
/// age refuses to mix recipients whose labels differ.
pub(crate) const LABEL: &str = "postquantum";
/// A stanza does not name its recipient, so each identity must decapsulate each one of its kind.
/// This bounds the work that a file can ask for, and leaves eight identities for the largest header.
pub(crate) const MAX_TRIALS: usize = 8 * MAX_STANZAS;

/// The KEM of `stanza`, if it is one of ours.
pub(crate) fn kem_of(stanza: &Stanza) -> Option<Kem> {
    Kem::find(|hybrid| hybrid.tag == stanza.tag)
}

/// The bytes that a stanza takes in a header.
pub(crate) fn encoded_len(kem: Kem) -> usize {
    let Hybrid { tag, set, .. } = kem.hybrid();
    len_with(tag, &[set.ciphertext_len(), CIPHERTEXT_SIZE])
}

/// The same for any stanza whose arguments hold so many bytes, and whose body is a sealed file key.
pub(crate) fn len_with(tag: &str, arguments: &[usize]) -> usize {
    // A space or a line end comes before each field, and a line end after the last.
    let fields = arguments
        .iter()
        .chain(&[BODY_LEN])
        .map(|len| 1 + (4 * len).div_ceil(3));
    "-> ".len() + tag.len() + fields.sum::<usize>() + 1
}

/// X-Wing's own call for this would panic if the generator failed.
pub(crate) fn encapsulate_x_wing(
    key: &x_wing::EncapsulationKey,
) -> Result<(x_wing::Ciphertext, Zeroizing<[u8; 32]>), Error> {
    let mut randomness = Zeroizing::new([0; ENCAPSULATION_RANDOMNESS_SIZE]);
    random::fill(&mut *randomness)?;
    let (ciphertext, shared) = key.encapsulate_deterministic((&*randomness).into());
    Ok((ciphertext, Zeroizing::new(shared.0)))
}

/// The file key in a stanza's body, if `key` opens that.
pub(crate) fn open_body(key: &[u8; 32], body: &[u8]) -> Option<FileKey> {
    let opened = aead_decrypt(key, FILE_KEY_BYTES, body).ok()?;
    Some(FileKey::init_with_mut(|file_key| {
        file_key.copy_from_slice(opened.expose_secret())
    }))
}

pub(crate) fn wrap(recipient: &Recipient, file_key: &FileKey) -> Result<Stanza, Error> {
    let (ct_k, ss_k) = recipient.public.encapsulate()?;
    let (ct_x, ss_x) = encapsulate_x_wing(&recipient.x_wing)?;

    let (kem, fingerprint) = (recipient.kem(), recipient.fingerprint());
    let key = wrapping_key(kem, [ss_k.as_bytes(), &*ss_x, &ct_k, &ct_x, fingerprint]);
    Ok(Stanza {
        tag: kem.hybrid().tag.to_owned(),
        args: [&ct_k[..], &ct_x].map(Base64Unpadded::encode_string).into(),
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
    let parse = |stanza| Some(Fields::parse(kem_of(stanza)?, stanza));
    let ours: Vec<_> = stanzas.iter().filter_map(parse).collect::<Result<_, _>>()?;
    let mut trials = 0;
    for (tried, identity) in identities.iter().enumerate() {
        let candidates = ours.iter().filter(|fields| fields.kem == identity.kem());
        trials += candidates.clone().count();
        if trials > MAX_TRIALS {
            return Err(Error::TooManyIdentities { tried });
        }
        for fields in candidates {
            if let Some(file_key) = fields.open(identity.keys()?)? {
                return Ok(Some(file_key));
            }
        }
    }
    Ok(None)
}

/// What is wrong with `stanza`, if it has one of our tags and is malformed.
pub(crate) fn fault(stanza: &Stanza) -> Option<Error> {
    Fields::parse(kem_of(stanza)?, stanza).err()
}

/// A well-formed stanza.
struct Fields<'a> {
    kem: Kem,
    ct_k: Vec<u8>,
    ct_x: x_wing::Ciphertext,
    body: &'a [u8],
}

impl<'a> Fields<'a> {
    fn parse(kem: Kem, stanza: &'a Stanza) -> Result<Self, Error> {
        let Hybrid {
            set, title, tag, ..
        } = kem.hybrid();
        let malformed = |cause: &str| Error::Damaged(format!("a {tag} stanza {cause}"));
        let [ct_k, ct_x] = &stanza.args[..] else {
            return Err(malformed("does not have two arguments"));
        };
        let ct_k = Base64Unpadded::decode_vec(ct_k)
            .ok()
            .filter(|bytes| bytes.len() == set.ciphertext_len())
            .ok_or_else(|| malformed(&format!("has a malformed {title} ciphertext")))?;
        let ct_x = Base64Unpadded::decode_vec(ct_x)
            .ok()
            .and_then(|bytes| bytes[..].try_into().ok())
            .ok_or_else(|| malformed("has a malformed X-Wing ciphertext"))?;
        if stanza.body.len() != BODY_LEN {
            return Err(malformed("has a body of the wrong length"));
        }
        let body = &stanza.body;
        Ok(Self {
            kem,
            ct_k,
            ct_x,
            body,
        })
    }

    /// Out of line, so that its large frame does not lie under key generation's.
    #[inline(never)]
    fn open(&self, keys: &Keys) -> Result<Option<FileKey>, Error> {
        let Self {
            kem,
            ct_k,
            ct_x,
            body,
        } = self;
        let ss_k = keys.secret.decapsulate(ct_k)?;
        let ss_x = Zeroizing::new(keys.x_wing.decapsulate(ct_x).0);
        let key = wrapping_key(
            *kem,
            [ss_k.as_bytes(), &*ss_x, ct_k, ct_x, &keys.fingerprint],
        );
        // Whether the stanza is ours is public. Both halves run first, so neither's verdict shows.
        Ok(open_body(&key, body))
    }
}

/// The combiner, over ss_K, ss_X, ct_K, ct_X and the fingerprint. Each has a fixed length.
fn wrapping_key(kem: Kem, inputs: [&[u8]; 5]) -> Zeroizing<[u8; 32]> {
    let mut hash = Sha3_256::new();
    inputs.iter().for_each(|input| hash.update(input));
    hash.update(kem.hybrid().domain);
    Zeroizing::new(hash.chain_update("wrap").finalize().into())
}
