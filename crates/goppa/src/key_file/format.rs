//! The two things that vary between key files: the container, and whose conventions fill it.

use alloc::string::ToString;
use core::fmt;

use super::Algorithm;
use crate::ParameterSet;

/// How a key is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// DER in Base64, between `-----BEGIN` and `-----END` lines.
    Pem,
    /// A SubjectPublicKeyInfo or a PKCS#8 PrivateKeyInfo. It is written in [`Form::Iso`], or in
    /// [`Form::Botan`] for the sizes that ISO left out.
    Der,
    /// The specification's bytes and nothing else.
    Raw,
    /// For writing: DER in [`Form::Botan`]. Such a file is read as [`Format::Der`].
    Botan,
    /// For writing: PEM in [`Form::Botan`]. Such a file is read as [`Format::Pem`].
    BotanPem,
}

impl Format {
    /// The format that displays as `name`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Pem, Self::Der, Self::Raw, Self::Botan, Self::BotanPem];
        all.into_iter()
            .find(|format| name.eq_ignore_ascii_case(&format.to_string()))
    }

    /// Whether this is PEM of either form, and so text.
    pub fn is_pem(self) -> bool {
        matches!(self, Self::Pem | Self::BotanPem)
    }

    /// PEM, or raw for a set without an OID, which has no other format.
    pub fn default_for(set: ParameterSet) -> Self {
        Algorithm::for_writing(set, Self::Pem).map_or(Self::Raw, |_| Self::Pem)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pem => "pem",
            Self::Der => "der",
            Self::Raw => "raw",
            Self::Botan => "botan",
            Self::BotanPem => "botan-pem",
        })
    }
}

/// Whose identifiers and layout a key was found in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// A raw key as its scheme's specification lays it out.
    Specification,
    /// ISO/IEC 18033-2's, which Bouncy Castle writes from 1.85.
    Iso,
    /// Botan 3's. Bouncy Castle 1.84 writes the same public keys for Classic McEliece.
    Botan,
    /// Bouncy Castle 1.84's, where it differs from Botan's.
    BouncyCastle184,
    /// A raw secret key of NIST's second round, from Rosenpass 0.2 or liboqs 0.8. It has
    /// [no seed](crate::SecretKey::lacks_seed).
    Round2,
    /// A raw Classic McEliece key in PEM, labelled with its set, as Katzenpost writes it.
    Katzenpost,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Specification => "specification",
            Self::Iso => "iso",
            Self::Botan => "botan",
            Self::BouncyCastle184 => "bouncy-castle-1.84",
            Self::Round2 => "round-2",
            Self::Katzenpost => "katzenpost",
        })
    }
}
