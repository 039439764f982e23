//! A recipient: both public keys, their file and their fingerprint.

use std::fmt;

use base64ct::{Base64, Encoding};
use goppa::{Backend, PublicKey};
use goppa_arch::ct::Mask;
use goppa_base::text::{self, split_once};
use sha3::{Digest, Sha3_256};
use x_wing::{ENCAPSULATION_KEY_SIZE, EncapsulationKey, KeyExport};
use x25519_dalek::x25519;
use zeroize::Zeroizing;

use crate::{Error, Kem, bech32, kem::Hybrid, text::Text};

/// The version and five dashes follow each.
pub(crate) const BEGIN: &str = "-----BEGIN GOPPA RECIPIENT V";
const END: &str = "-----END GOPPA RECIPIENT V";
const BYTES_PER_LINE: usize = 48;
const FINGERPRINT_LEN: usize = 32;
/// A generated X-Wing key has a run of equal bytes this long with a chance under 2^-100.
const BLANK_RUN: usize = 16;

const PREFIX: &str = "age1goppa";

/// The public half of an [`Identity`](crate::Identity).
///
/// It displays as its recipient string, `age1goppa1...`, which holds only the fingerprint.
#[derive(Clone)]
pub struct Recipient {
    kem: Kem,
    pub(crate) public: PublicKey<'static>,
    pub(crate) x_wing: Box<EncapsulationKey>,
    fingerprint: [u8; 32],
}

impl Recipient {
    pub(crate) fn new(kem: Kem, public: PublicKey<'static>, x_wing: &EncapsulationKey) -> Self {
        let fingerprint = Sha3_256::new_with_prefix(kem.hybrid().domain)
            .chain_update("recipient")
            .chain_update(public.as_bytes())
            .chain_update(x_wing.to_bytes())
            .finalize();
        Self {
            kem,
            public,
            x_wing: Box::new(x_wing.clone()),
            fingerprint: fingerprint.into(),
        }
    }

    /// Reads a recipient file of version 1 or 2. Text around its one PEM block is passed over.
    pub fn decode(file: &[u8]) -> Result<Self, Error> {
        let text = Text::new(file)?;
        let (_, rest) = split_once(text.as_bytes(), BEGIN)
            .ok_or_else(|| text.mistaken_for(&format!("a recipient file ({BEGIN}2-----)")))?;
        let (block, rest) =
            split_once(rest, END).ok_or_else(|| damaged("no END line, so it is cut short"))?;
        if split_once(rest, BEGIN).is_some() {
            return Err(Error::key_file(
                "more than one recipient; keep each in a file of its own",
            ));
        }
        let (version, body) = split_once(block, "-----")
            .filter(|&(version, _)| split_once(rest, "-----").is_some_and(|end| end.0 == version))
            .ok_or_else(|| damaged("its BEGIN and END lines do not match"))?;
        let read: fn(&[u8]) -> _ = match version {
            b"1" => |keys| Self::from_keys(Kem::McEliece, keys),
            b"2" => Self::from_version_2,
            _ => return Err(Error::newer("this recipient file")),
        };

        // A secret may have been pasted here by mistake.
        let mut base64 = Zeroizing::new(Vec::with_capacity(body.len()));
        base64.extend(text::without(body, is_passed_over));
        read(
            Base64::decode_in_place(&mut base64)
                .map_err(|_| damaged("the text between BEGIN and END is not valid Base64"))?,
        )
    }

    /// Whether `start` is the first few kilobytes of a recipient file, sound or not. For the command.
    #[doc(hidden)]
    pub fn is_start_of_file(start: &[u8]) -> bool {
        // An archive may hold a recipient file too. Its headers have runs of zeros, which no text
        // has, so the verdict is the same for every secret text.
        let is_binary = start
            .windows(4)
            .any(|run| Mask::same_bytes(run, &[0; 4]).declassify());
        let is_begin = |line| {
            split_once(line, BEGIN)
                .is_some_and(|(before, _)| text::all(before, is_passed_over).declassify())
        };
        !is_binary
            && Text::new(start)
                .as_ref()
                .is_ok_and(|text| text::lines(text.as_bytes()).any(is_begin))
    }

    /// The fingerprint in a recipient string.
    pub(crate) fn fingerprint_in(string: &[u8]) -> Result<[u8; FINGERPRINT_LEN], Error> {
        let mut data = [0; 1 + FINGERPRINT_LEN];
        let encoded = text::strip_prefix(string, &format!("{PREFIX}1"));
        if !encoded.is_some_and(|encoded| bech32::decode(PREFIX, encoded, &mut data)) {
            return Err(Error::key_file("not a whole Goppa recipient string"));
        }
        let [kind, fingerprint @ ..] = data;
        let kem = Kem::find(|hybrid| hybrid.kind == kind);
        kem.map(|_| fingerprint)
            .ok_or_else(|| Error::newer("this recipient"))
    }

    /// Reads the kind, both keys and the fingerprint.
    fn from_version_2(bytes: &[u8]) -> Result<Self, Error> {
        let len = |hybrid: &Hybrid| 1 + keys_len(hybrid) + FINGERPRINT_LEN;
        let kind = *bytes.first().ok_or_else(|| damaged("it holds no keys"))?;
        // Each kind has keys of its own length. At a known length, another first byte is damage.
        let kem = Kem::find(|hybrid| len(hybrid) == bytes.len())
            .or_else(|| Kem::find(|hybrid| hybrid.kind == kind))
            .ok_or_else(|| match usize::from(kind) == Kem::ALL.len() + 1 {
                true => Error::newer("this recipient file"),
                false => damaged("its start is missing"),
            })?;
        check_len(bytes, len(kem.hybrid()))?;
        let (keys, fingerprint) = bytes[1..].split_at(keys_len(kem.hybrid()));
        let recipient = Self::from_keys(kem, keys)?;
        if kind != kem.hybrid().kind || recipient.fingerprint != fingerprint {
            return Err(damaged(
                "its fingerprint does not match; get a fresh copy from its owner",
            ));
        }
        Ok(recipient)
    }

    /// Reads both keys, which are all that a file of version 1 holds.
    fn from_keys(kem: Kem, keys: &[u8]) -> Result<Self, Error> {
        check_len(keys, keys_len(kem.hybrid()))?;
        let set = kem.hybrid().set;
        let (public, x_wing) = keys.split_at(set.public_key_len());
        let public = PublicKey::from_bytes(set, public).map_err(damaged)?;
        Ok(Self::new(kem, public, &read_x_wing(x_wing)?))
    }

    /// The recipient file, which is PEM of version 2.
    pub fn encode(&self) -> Vec<u8> {
        let (public, x_wing) = (self.public.as_bytes(), self.x_wing.to_bytes());
        let bytes = [
            &[self.kem.hybrid().kind],
            public,
            &x_wing,
            &self.fingerprint,
        ]
        .concat();
        let mut file = format!("{BEGIN}2-----\n");
        for line in bytes.chunks(BYTES_PER_LINE) {
            file += &Base64::encode_string(line);
            file.push('\n');
        }
        (file + END + "2-----\n").into_bytes()
    }

    /// The hash of both public keys.
    pub fn fingerprint(&self) -> &[u8; 32] {
        &self.fingerprint
    }

    /// The KEM that this recipient has beside X-Wing.
    pub fn kem(&self) -> Kem {
        self.kem
    }

    /// Moves FrodoKEM or Classic McEliece to another back end.
    pub fn with_backend(mut self, backend: Backend) -> Result<Self, Error> {
        self.public = self.public.with_backend(backend)?;
        Ok(self)
    }
}

/// Layout, and the control character DEL.
fn is_passed_over(byte: u8) -> Mask {
    text::is_layout(byte) | text::is(byte, 0x7f)
}

/// Refuses the keys whose ciphertexts would give their half of the secret away.
pub(crate) fn read_x_wing(bytes: &[u8]) -> Result<EncapsulationKey, Error> {
    let mut runs = bytes.chunk_by(|a, b| a == b);
    if runs.any(|run| run.len() >= BLANK_RUN) {
        return Err(damaged(
            "its ML-KEM or X25519 key is blank, in whole or part",
        ));
    }
    // Every X25519 scalar is a multiple of eight, so any one takes just the points of low order to
    // zero. No key is written with its top bit set.
    let is_sound = |&point: &[u8; 32]| point[31] < 0x80 && x25519([1; 32], point) != [0; 32];
    if !bytes.last_chunk().is_some_and(is_sound) {
        return Err(damaged("its X25519 key is not valid"));
    }
    EncapsulationKey::try_from(bytes).map_err(|_| damaged("its ML-KEM key is not valid"))
}

fn keys_len(hybrid: &Hybrid) -> usize {
    hybrid.set.public_key_len() + ENCAPSULATION_KEY_SIZE
}

fn check_len(bytes: &[u8], expected: usize) -> Result<(), Error> {
    match bytes.len() {
        len if len == expected => Ok(()),
        len => Err(damaged(format!("it has {len} bytes, not {expected}"))),
    }
}

fn damaged(cause: impl fmt::Display) -> Error {
    Error::KeyFile(format!("damaged recipient file: {cause}"))
}

impl PartialEq for Recipient {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Recipient {}

impl fmt::Display for Recipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let data = [&[self.kem.hybrid().kind], &self.fingerprint[..]].concat();
        let encoded = bech32::encode(PREFIX, &data);
        write!(f, "{PREFIX}1{}", encoded.escape_ascii())
    }
}

impl fmt::Debug for Recipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recipient({self})")
    }
}
