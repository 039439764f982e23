//! Secret keys under a passphrase: encrypted PKCS#8 (RFC 5958) with PBES2 (RFC 8018).
//!
//! We write PBKDF2 with AES-CBC, the one choice that OpenSSL, Java and Botan all read. CBC does not
//! authenticate, so a wrong passphrase shows as bytes that are no key, and damage in the key's check.

use alloc::{format, string::ToString};

use der::{Decode, asn1::OctetStringRef};
use goppa_arch::guarded;
use pkcs5::pbes2::{Kdf, PBES2_OID, Parameters, ScryptParams};
use pkcs8::EncryptedPrivateKeyInfoRef;

use super::{Algorithm, Format, KeyFile, Problem, asn1, pem};
use crate::{Error, Item, ParameterSet, Random, SecretBytes, SecretKey, SystemRandom};

/// What OWASP advises for PBKDF2 with HMAC-SHA-256.
const ITERATIONS: u32 = 600_000;
/// Each of these two limits is a few seconds of work.
const MAX_ITERATIONS: u32 = 10_000_000;
/// For scrypt's 128 N r p, the bytes of memory that it fills.
const MAX_SCRYPT_BYTES: u128 = 256 << 20;
const BLOCK_LEN: usize = 16;
/// The ciphers keep their round keys on the stack, and go deeper than the parser.
const STACK: usize = 64 << 10;

impl KeyFile {
    /// Like [`decode`](Self::decode), and opens a secret key that is encrypted.
    pub fn decode_with_passphrase(
        file: &[u8],
        set: Option<ParameterSet>,
        passphrase: &[u8],
    ) -> Result<Self, Error> {
        Self::read(file, set, None, Some(passphrase))
    }
}

impl SecretKey {
    /// Like [`decode`](Self::decode), and opens a key that is encrypted.
    pub fn decode_with_passphrase(
        file: &[u8],
        set: Option<ParameterSet>,
        passphrase: &[u8],
    ) -> Result<Self, Error> {
        KeyFile::read(file, set, Some(Item::SecretKey), Some(passphrase))?.into_secret()
    }

    /// Like [`encode`](Self::encode), as encrypted PKCS#8. That leaves out [`Format::Raw`].
    pub fn encode_encrypted(
        &self,
        format: Format,
        passphrase: &[u8],
    ) -> Result<SecretBytes, Error> {
        if self.lacks_seed() {
            return Err(Error::Seedless);
        }
        self.encode_encrypted_allowing_seedless(format, passphrase)
    }

    /// Likewise for [`encode_allowing_seedless`](Self::encode_allowing_seedless).
    pub fn encode_encrypted_allowing_seedless(
        &self,
        format: Format,
        passphrase: &[u8],
    ) -> Result<SecretBytes, Error> {
        let algorithm = Algorithm::for_writing(self.set(), format)?;
        if format == Format::Raw {
            let (set, reason) = (
                self.set(),
                "keys take a passphrase only as DER or PEM, not raw",
            );
            return Err(Error::Unsupported { set, reason });
        }
        if passphrase.is_empty() {
            return Err(Problem::EmptyPassphrase.into());
        }
        guarded::<STACK, _>(|| {
            let der = encrypt(asn1::encode_secret(self, algorithm)?.as_bytes(), passphrase)?;
            match format.is_pem() {
                true => Ok(pem::encode_secret(pem::ENCRYPTED_LABEL, der.as_bytes())?),
                false => Ok(der),
            }
        })
    }
}

fn encrypt(plain: &[u8], passphrase: &[u8]) -> Result<SecretBytes, Error> {
    let (mut salt, mut iv) = ([0; 16], [0; BLOCK_LEN]);
    for bytes in [&mut salt, &mut iv] {
        SystemRandom.fill(bytes).map_err(Error::Random)?;
    }
    let parameters = Parameters::generate_pbkdf2_sha256_aes256cbc(ITERATIONS, &salt, iv);
    let parameters = parameters.map_err(unsupported)?;
    let mut buffer = SecretBytes::zeroed(plain.len() + BLOCK_LEN);
    buffer.as_mut_bytes()[..plain.len()].copy_from_slice(plain);
    let sealed = parameters.encrypt_in_place(passphrase, buffer.as_mut_bytes(), plain.len());
    let encrypted_data = OctetStringRef::new(sealed.map_err(unsupported)?);
    let info = EncryptedPrivateKeyInfoRef {
        encryption_algorithm: parameters.into(),
        encrypted_data: encrypted_data.map_err(asn1::malformed)?,
    };
    Ok(asn1::encode_to_secret(&info).map_err(asn1::malformed)?)
}

/// The PKCS#8 inside `der`.
pub(super) fn decrypt(der: &[u8], passphrase: &[u8]) -> Result<SecretBytes, Problem> {
    let (parameters, sealed) = parse(der)?;
    check_cost(&parameters.kdf)?;
    guarded::<STACK, _>(|| {
        let mut buffer = SecretBytes::copy_of(sealed);
        // The right passphrase always gives the padding and the header that this branches on.
        match parameters.decrypt_in_place(passphrase, buffer.as_mut_bytes()) {
            Ok(plain) if asn1::is_whole_secret_key(plain) => Ok(SecretBytes::copy_of(plain)),
            Ok(_) | Err(pkcs5::Error::DecryptFailed) => Err(Problem::WrongPassphrase),
            Err(error) => Err(unsupported(error)),
        }
    })
}

/// In steps, so that another kind of encryption is told from damage.
fn parse(der: &[u8]) -> Result<(Parameters, &[u8]), Problem> {
    let fields = der::asn1::AnyRef::from_der(asn1::whole(der)?).and_then(|info| {
        info.sequence(|fields| {
            let scheme = spki::AlgorithmIdentifierRef::decode(fields)?;
            Ok((scheme, <&OctetStringRef>::decode(fields)?.as_bytes()))
        })
    });
    let (scheme, sealed) = fields.map_err(asn1::malformed)?;
    match scheme.parameters {
        Some(parameters) if scheme.oid == PBES2_OID => {
            Ok((parameters.try_into().map_err(unsupported)?, sealed))
        }
        _ => Err(unsupported(format_args!(
            "the scheme has OID {}",
            scheme.oid
        ))),
    }
}

fn check_cost(kdf: &Kdf) -> Result<(), Problem> {
    match *kdf {
        Kdf::Pbkdf2(pbkdf2) => match pbkdf2.iteration_count {
            0 => Err(asn1::malformed("PBKDF2 has no iterations")),
            1..=MAX_ITERATIONS => Ok(()),
            count => Err(Problem::TooCostly(format!(
                "{count} iterations of PBKDF2, and the limit is {MAX_ITERATIONS}"
            ))),
        },
        Kdf::Scrypt(ScryptParams {
            cost_parameter: n,
            block_size: r,
            parallelization: p,
            ..
        }) => match 128 * u128::from(n) * u128::from(r) * u128::from(p) {
            0 => Err(asn1::malformed("one of scrypt's costs is zero")),
            1..=MAX_SCRYPT_BYTES => Ok(()),
            bytes => Err(Problem::TooCostly(format!(
                "scrypt over {} MiB, and the limit is {} MiB",
                bytes.div_ceil(1 << 20),
                MAX_SCRYPT_BYTES >> 20
            ))),
        },
        _ => Err(unsupported(format_args!(
            "the key is derived by OID {}",
            kdf.oid()
        ))),
    }
}

fn unsupported(cause: impl ToString) -> Problem {
    Problem::UnknownEncryption(cause.to_string())
}
