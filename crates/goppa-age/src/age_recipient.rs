//! age's own post-quantum recipients, `age1pq1...`, which are X-Wing alone (c2sp.org/age).

use std::{fmt, str::FromStr};

use age_core::{
    format::{FileKey, Stanza},
    secrecy::ExposeSecret,
};
use base64ct::{Base64Unpadded, Encoding};
use chacha20poly1305::{AeadInOut, ChaCha20Poly1305};
use goppa_base::text::strip_prefix;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use x_wing::{ENCAPSULATION_KEY_SIZE, EncapsulationKey, KeyExport};
use zeroize::Zeroizing;

use crate::{Error, bech32, recipient::read_x_wing, stanza, text::Text};

pub(crate) const PREFIX: &str = "age1pq";
const TAG: &str = "mlkem768x25519";
/// HPKE's name for X-Wing with HKDF-SHA256 and ChaCha20-Poly1305.
const SUITE: &[u8] = b"HPKE\x64\x7a\x00\x01\x00\x03";

/// One of age's own post-quantum recipients, parsed from its string `age1pq1...`.
///
/// A file is only as strong as its weakest recipient, and this one has ML-KEM and X25519 alone.
#[derive(Clone)]
pub struct AgeRecipient(Box<EncapsulationKey>);

impl AgeRecipient {
    /// The bytes that its stanza takes in a header.
    pub(crate) fn stanza_len() -> usize {
        stanza::len_with(TAG, &[x_wing::CIPHERTEXT_SIZE])
    }

    /// HPKE's single-shot Seal in its base mode (RFC 9180, sections 5.1 and 6.1).
    pub(crate) fn wrap(&self, file_key: &FileKey) -> Result<Stanza, Error> {
        let (encapsulated, shared) = stanza::encapsulate_x_wing(&self.0)?;
        let info = format!("age-encryption.org/{TAG}");
        let context = [
            &[0][..],
            &*extract(&[], "psk_id_hash", &[]),
            &*extract(&[], "info_hash", info.as_bytes()),
        ]
        .concat();
        let secret = extract(&*shared, "secret", &[]);
        let expand = |len: u8, label: &str| {
            hmac(
                &*secret,
                &[
                    &[0, len],
                    b"HPKE-v1",
                    SUITE,
                    label.as_bytes(),
                    &context,
                    &[1],
                ],
            )
        };
        let (key, nonce) = (expand(32, "key"), expand(12, "base_nonce"));
        let nonce = nonce.first_chunk::<12>().expect("a hash is longer");
        let mut body = file_key.expose_secret().to_vec();
        let sealed = ChaCha20Poly1305::new((&*key).into()).encrypt_inout_detached(
            nonce.into(),
            &[],
            (&mut *body).into(),
        );
        body.extend(sealed.expect("a file key is far below the cipher's limit"));
        Ok(Stanza {
            tag: TAG.into(),
            args: vec![Base64Unpadded::encode_string(&encapsulated)],
            body,
        })
    }
}

/// HPKE's LabeledExtract.
fn extract(salt: &[u8], label: &str, input: &[u8]) -> Zeroizing<[u8; 32]> {
    hmac(salt, &[b"HPKE-v1", SUITE, label.as_bytes(), input])
}

fn hmac(key: &[u8], parts: &[&[u8]]) -> Zeroizing<[u8; 32]> {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    let mac = parts.iter().fold(mac, Mac::chain_update);
    Zeroizing::new(mac.finalize().into_bytes().into())
}

impl FromStr for AgeRecipient {
    type Err = Error;

    fn from_str(string: &str) -> Result<Self, Error> {
        let string = string.trim().as_bytes();
        let Some(encoded) = strip_prefix(string, &format!("{PREFIX}1")) else {
            return Err(
                Text::new(string)?.mistaken_for("a post-quantum recipient of age (age1pq1...)")
            );
        };
        let mut bytes = [0; ENCAPSULATION_KEY_SIZE];
        if !bech32::decode(PREFIX, encoded, &mut bytes) {
            return Err(Error::key_file(
                "an age1pq1... recipient fails its checksum: it is mistyped, cut short or split over lines",
            ));
        }
        read_x_wing(&bytes).map(|key| Self(Box::new(key)))
    }
}

impl fmt::Display for AgeRecipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoded = bech32::encode(PREFIX, &self.0.to_bytes());
        write!(f, "{PREFIX}1{}", encoded.escape_ascii())
    }
}

impl fmt::Debug for AgeRecipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AgeRecipient({self})")
    }
}
