//! The two hybrids, and every constant in which they differ. `docs/age.md` fixes their bytes.

use std::{fmt, str::FromStr};

use goppa::ParameterSet;

use crate::Error;

/// The KEM that stands beside X-Wing in an identity and its recipient.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kem {
    /// `FrodoKEM-976-SHAKE`. A recipient file has 23 KB, and so has each stanza.
    #[default]
    FrodoKem,
    /// `mceliece6688128f`. A recipient file has 1.4 MB, and each stanza 2 KB.
    McEliece,
}

pub(crate) struct Hybrid {
    pub(crate) set: ParameterSet,
    /// The KEM's name in options, and in the label of its seed.
    pub(crate) name: &'static str,
    /// Its name in prose.
    pub(crate) title: &'static str,
    /// The first byte of a recipient string or file.
    pub(crate) kind: u8,
    /// The stanza's tag.
    pub(crate) tag: &'static str,
    /// What every hash's label starts with.
    pub(crate) domain: &'static str,
}

impl Kem {
    /// Every one that this version knows.
    pub const ALL: &[Self] = &[Self::FrodoKem, Self::McEliece];

    /// `frodokem` or `mceliece`, which parse back in any letter case.
    pub const fn name(self) -> &'static str {
        self.hybrid().name
    }

    pub(crate) const fn hybrid(self) -> &'static Hybrid {
        match self {
            Self::FrodoKem => &Hybrid {
                set: ParameterSet::Frodo976Shake,
                name: "frodokem",
                title: "FrodoKEM",
                kind: 2,
                tag: "goppa-frodo-v1",
                domain: "goppa/frodo-v1/",
            },
            Self::McEliece => &Hybrid {
                set: ParameterSet::McEliece6688128f,
                name: "mceliece",
                title: "Classic McEliece",
                kind: 1,
                tag: "goppa-v1",
                domain: "goppa/v1/",
            },
        }
    }

    pub(crate) fn find(is_wanted: impl Fn(&Hybrid) -> bool) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|kem| is_wanted(kem.hybrid()))
    }
}

impl fmt::Display for Kem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kem {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::find(|hybrid| name.eq_ignore_ascii_case(hybrid.name)).ok_or(Error::UnknownKem)
    }
}
