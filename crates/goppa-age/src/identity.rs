//! An identity: 32 secret bytes, from which both key pairs follow.

use std::{fmt, sync::OnceLock};

use goppa::{Backend, SecretKey};
use goppa_base::text;
use shake::{ExtendableOutput, Shake256, Update};
use x_wing::{DecapsulationKey, Decapsulator, KeyInit};
use zeroize::Zeroizing;

use crate::{Error, Kem, Recipient, bech32, guarded, kem::Hybrid, passphrase, random, text::Text};

const PREFIX: &str = "age-plugin-goppa-";
/// Each one that is tried costs a key generation.
const MAX_IN_FILE: usize = 256;
const SEED_LEN: usize = 32;

/// The secret that opens files. It is wiped on drop and prints as redacted.
///
/// Its keys are generated on first use and then kept, so keep the identity for the next file.
pub struct Identity {
    /// The seed, after a byte that names its kind. Classic McEliece's has no such byte.
    bytes: Zeroizing<Vec<u8>>,
    kem: Kem,
    scheme: goppa::Kem,
    keys: OnceLock<Box<Keys>>,
}

/// What decryption needs, which leaves out Classic McEliece's megabyte of public key.
pub(crate) struct Keys {
    pub(crate) secret: SecretKey,
    pub(crate) x_wing: DecapsulationKey,
    pub(crate) fingerprint: [u8; 32],
}

impl Identity {
    /// A new FrodoKEM identity from the operating system's generator.
    pub fn generate() -> Result<Self, Error> {
        Self::generate_for(Kem::default())
    }

    /// A new identity of either kind.
    pub fn generate_for(kem: Kem) -> Result<Self, Error> {
        let mut identity = Self::blank(kem);
        guarded(|| random::fill(identity.seed_mut()))?;
        Ok(identity)
    }

    /// The Classic McEliece identity with these bytes, which must be secret and random.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self::from_seed_for(Kem::McEliece, seed)
    }

    /// Likewise for either kind.
    pub fn from_seed_for(kem: Kem, seed: &[u8; 32]) -> Self {
        let mut identity = Self::blank(kem);
        guarded(|| identity.seed_mut().copy_from_slice(seed));
        identity
    }

    /// Reads an identity file that holds exactly one identity of ours.
    pub fn decode(file: &[u8]) -> Result<Self, Error> {
        match <[Self; 1]>::try_from(Self::decode_all(file)?) {
            Ok([identity]) => Ok(identity),
            Err(all) => Err(Error::KeyFile(format!(
                "the file holds {} identities, but one is needed",
                all.len()
            ))),
        }
    }

    /// Reads all our identities in a file, which has 1 to 256. Comments and other kinds of identity
    /// are passed over.
    pub fn decode_all(file: &[u8]) -> Result<Vec<Self>, Error> {
        guarded(|| {
            let text = Text::new(file)?;
            if passphrase::needs_passphrase(file, &text) {
                return Err(Error::PassphraseNeeded);
            }
            let mut all = Vec::new();
            let encoded = text
                .words()
                .filter_map(|word| text::strip_prefix(text::strip_prefix(word, PREFIX)?, "1"));
            for encoded in encoded {
                if all.len() == MAX_IN_FILE {
                    return Err(Error::KeyFile(format!(
                        "the file holds over {MAX_IN_FILE} identities"
                    )));
                }
                all.push(Self::from_bech32(encoded, all.len() + 1)?);
            }
            if all.is_empty() {
                return Err(text.mistaken_for("an identity (AGE-PLUGIN-GOPPA-1...)"));
            }
            Ok(all)
        })
    }

    /// The identity file: one line, `AGE-PLUGIN-GOPPA-1...`. It is wiped on drop.
    pub fn encode(&self) -> impl AsRef<[u8]> + Send + Sync + use<> {
        guarded(|| {
            let encoded = bech32::encode(PREFIX, &self.bytes);
            let mut line = Zeroizing::new([PREFIX.as_bytes(), b"1", &encoded, b"\n"].concat());
            for character in line.iter_mut() {
                *character = text::to_upper(*character);
            }
            line
        })
    }

    /// The KEM that this identity has beside X-Wing.
    pub fn kem(&self) -> Kem {
        self.kem
    }

    /// Generates the recipient whose files this identity opens.
    pub fn recipient(&self) -> Result<Recipient, Error> {
        guarded(|| self.generate_keys().map(|(recipient, _)| recipient))
    }

    /// Moves FrodoKEM or Classic McEliece to another back end, for this identity and its recipient.
    pub fn with_backend(mut self, backend: Backend) -> Result<Self, Error> {
        self.scheme = self.scheme.set().with_backend(backend)?;
        self.keys.take();
        Ok(self)
    }

    fn blank(kem: Kem) -> Self {
        let Hybrid { set, kind, .. } = *kem.hybrid();
        Self {
            bytes: Zeroizing::new(match kem {
                Kem::McEliece => vec![0; SEED_LEN],
                _ => [&[kind][..], &[0; SEED_LEN]].concat(),
            }),
            kem,
            scheme: set.into(),
            keys: OnceLock::new(),
        }
    }

    fn seed_mut(&mut self) -> &mut [u8] {
        let start = self.bytes.len() - SEED_LEN;
        &mut self.bytes[start..]
    }

    /// Reads what follows the prefix of a file's identity with this `number`.
    fn from_bech32(encoded: &[u8], number: usize) -> Result<Self, Error> {
        for kem in [Kem::McEliece, Kem::FrodoKem] {
            let mut identity = Self::blank(kem);
            if bech32::decode(PREFIX, encoded, &mut identity.bytes) {
                // The byte before a seed is not secret.
                return match identity.bytes[..identity.bytes.len() - SEED_LEN] {
                    [kind] if kind != kem.hybrid().kind => {
                        Err(Error::newer(format!("identity {number}")))
                    }
                    _ => Ok(identity),
                };
            }
        }
        Err(Error::KeyFile(format!(
            "identity {number} fails its checksum: it is mistyped, cut short or split over lines"
        )))
    }

    pub(crate) fn keys(&self) -> Result<&Keys, Error> {
        match self.keys.get() {
            Some(keys) => Ok(keys),
            None => Ok(self.generate_keys()?.1),
        }
    }

    fn generate_keys(&self) -> Result<(Recipient, &Keys), Error> {
        // `generate_from_seed` refuses a seed that looks like text, which a derived one may.
        let (public, secret) = self.scheme.generate_with(&mut |seed: &mut [u8]| {
            self.derive(self.kem.name(), seed);
            Ok(())
        })?;
        let (recipient, keys) = self.add_x_wing(public, secret);
        Ok((recipient, self.keys.get_or_init(|| keys)))
    }

    /// Out of line, so that its large frame does not lie under the other key generation's.
    #[inline(never)]
    fn add_x_wing(
        &self,
        public: goppa::PublicKey<'static>,
        secret: SecretKey,
    ) -> (Recipient, Box<Keys>) {
        let mut seed = Zeroizing::new([0; 32]);
        self.derive("x-wing", &mut *seed);
        let x_wing = DecapsulationKey::new((&*seed).into());
        let recipient = Recipient::new(self.kem, public, x_wing.encapsulation_key());
        let keys = Box::new(Keys {
            secret,
            x_wing,
            fingerprint: *recipient.fingerprint(),
        });
        (recipient, keys)
    }

    fn derive(&self, label: &str, seed: &mut [u8]) {
        let shake = Shake256::default().chain(self.kem.hybrid().domain);
        shake
            .chain(label)
            .chain(&self.bytes)
            .finalize_xof_into(seed);
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Identity(<redacted>)")
    }
}
