//! A recipient: both public keys, their file and their fingerprint.

use std::fmt;

use base64ct::{Base64, Encoding};
use goppa::{Backend, PublicKey};
use sha3::{Digest, Sha3_256};
use x_wing::{ENCAPSULATION_KEY_SIZE, EncapsulationKey, KeyExport};

use crate::{Error, bech32, stanza::SET, text::Text};

const BEGIN: &str = "-----BEGIN GOPPA RECIPIENT V1-----";
const END: &str = "-----END GOPPA RECIPIENT V1-----";
const BYTES_PER_LINE: usize = 48;

const PREFIX: &str = "age1goppa";
const VERSION: u8 = 1;

/// The public half of an [`Identity`](crate::Identity), of about 1 MB.
///
/// It displays as its recipient string, `age1goppa1...`, which holds only the fingerprint.
#[derive(Clone)]
pub struct Recipient {
    pub(crate) mceliece: PublicKey<'static>,
    pub(crate) x_wing: Box<EncapsulationKey>,
    fingerprint: [u8; 32],
}

impl Recipient {
    pub(crate) fn new(mceliece: PublicKey<'static>, x_wing: &EncapsulationKey) -> Self {
        let fingerprint = Sha3_256::new_with_prefix("goppa/v1/recipient")
            .chain_update(mceliece.as_bytes())
            .chain_update(x_wing.to_bytes())
            .finalize();
        Self {
            mceliece,
            x_wing: Box::new(x_wing.clone()),
            fingerprint: fingerprint.into(),
        }
    }

    /// Reads a recipient file. Text around its one PEM block is passed over.
    pub fn decode(file: &[u8]) -> Result<Self, Error> {
        let damaged = |cause: &str| Error::KeyFile(format!("damaged recipient file: {cause}"));
        let text = Text::new(file)?;
        let (_, rest) = split_once(text.as_bytes(), BEGIN)
            .ok_or_else(|| text.mistaken_for(&format!("a recipient file ({BEGIN})")))?;
        let (body, rest) =
            split_once(rest, END).ok_or_else(|| damaged("no END line, so it is cut short"))?;
        if split_once(rest, BEGIN).is_some() {
            return Err(Error::key_file(
                "more than one recipient; keep each in a file of its own",
            ));
        }

        // Spaces of any width, and a mail's quoting.
        let is_layout = |byte: u8| !byte.is_ascii_graphic() || byte == b'>';
        let mut base64 = body.to_vec();
        base64.retain(|&byte| !is_layout(byte));
        let keys = Base64::decode_in_place(&mut base64)
            .map_err(|_| damaged("the text between BEGIN and END is not valid Base64"))?;
        let len = SET.public_key_len() + ENCAPSULATION_KEY_SIZE;
        if keys.len() != len {
            return Err(damaged(&format!("it has {} bytes, not {len}", keys.len())));
        }
        let (mceliece, x_wing) = keys.split_at(SET.public_key_len());
        let x_wing = EncapsulationKey::try_from(x_wing)
            .map_err(|_| damaged("its ML-KEM key is not valid"))?;
        Ok(Self::new(PublicKey::from_bytes(SET, mceliece)?, &x_wing))
    }

    /// The recipient file, which is PEM.
    pub fn encode(&self) -> Vec<u8> {
        let keys = [self.mceliece.as_bytes(), &self.x_wing.to_bytes()].concat();
        let mut file = format!("{BEGIN}\n");
        for line in keys.chunks(BYTES_PER_LINE) {
            file += &Base64::encode_string(line);
            file.push('\n');
        }
        (file + END + "\n").into_bytes()
    }

    /// The hash of both public keys.
    pub fn fingerprint(&self) -> &[u8; 32] {
        &self.fingerprint
    }

    /// Moves Classic McEliece to another back end.
    pub fn with_backend(mut self, backend: Backend) -> Result<Self, Error> {
        self.mceliece = self.mceliece.with_backend(backend)?;
        Ok(self)
    }
}

fn split_once<'a>(text: &'a [u8], marker: &str) -> Option<(&'a [u8], &'a [u8])> {
    // An identity may be here by mistake, and its secret part has no dash to start a comparison.
    let is_marker = |window: &[u8]| window.starts_with(b"--") && window == marker.as_bytes();
    let at = text.windows(marker.len()).position(is_marker)?;
    Some((&text[..at], &text[at + marker.len()..]))
}

impl PartialEq for Recipient {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Recipient {}

impl fmt::Display for Recipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoded = bech32::encode(PREFIX, &[&[VERSION], &self.fingerprint[..]].concat());
        write!(f, "{PREFIX}1{}", encoded.escape_ascii())
    }
}

impl fmt::Debug for Recipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recipient({self})")
    }
}
