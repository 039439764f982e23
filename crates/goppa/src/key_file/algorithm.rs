//! Which OID names which set, in whose convention.

use alloc::string::{String, ToString};

use der::{Tag, asn1::ObjectIdentifier};
use goppa_arch::ct::Mask;

use super::{Form, Format, Problem};
use crate::{Error, ParameterSet, ParameterSet::*};

/// OID `arc.i` names `sets[i - 1]`.
struct Family {
    arc: ObjectIdentifier,
    sets: &'static [ParameterSet],
    form: Form,
}

/// A set is written as the first family that has it, and read in all of them.
#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    Family {
        arc: ObjectIdentifier::new_unwrap("1.0.18033.2.2.6"),
        sets: &[
            McEliece460896, McEliece460896f, McEliece460896pc, McEliece460896pcf,
            McEliece6688128, McEliece6688128f, McEliece6688128pc, McEliece6688128pcf,
            McEliece6960119, McEliece6960119f, McEliece6960119pc, McEliece6960119pcf,
            McEliece8192128, McEliece8192128f, McEliece8192128pc, McEliece8192128pcf,
        ],
        form: Form::Iso,
    },
    // Bouncy Castle's arc, which Botan adopted.
    Family {
        arc: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.5.1"),
        sets: &[
            McEliece348864, McEliece348864f,
            McEliece460896, McEliece460896f,
            McEliece6688128, McEliece6688128f,
            McEliece6960119, McEliece6960119f,
            McEliece8192128, McEliece8192128f,
        ],
        form: Form::Botan,
    },
    Family {
        arc: ObjectIdentifier::new_unwrap("1.0.18033.2.2.7"),
        sets: &[
            Frodo976Shake, Frodo1344Shake, EFrodo976Shake, EFrodo1344Shake,
            Frodo976Aes, Frodo1344Aes, EFrodo976Aes, EFrodo1344Aes,
        ],
        form: Form::Iso,
    },
    Family {
        arc: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.25258.1.14"),
        sets: &[Frodo640Shake, Frodo976Shake, Frodo1344Shake],
        form: Form::Botan,
    },
    Family {
        arc: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.25258.1.15"),
        sets: &[Frodo640Aes, Frodo976Aes, Frodo1344Aes],
        form: Form::Botan,
    },
    Family {
        arc: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.25258.1.16"),
        sets: &[EFrodo640Shake, EFrodo976Shake, EFrodo1344Shake],
        form: Form::Botan,
    },
    Family {
        arc: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.25258.1.17"),
        sets: &[EFrodo640Aes, EFrodo976Aes, EFrodo1344Aes],
        form: Form::Botan,
    },
    Family {
        arc: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.25258.1.18"),
        sets: &[
            McEliece6688128pc, McEliece6688128pcf,
            McEliece6960119pc, McEliece6960119pcf,
            McEliece8192128pc, McEliece8192128pcf,
        ],
        form: Form::Botan,
    },
    // Bouncy Castle 1.84 called these FrodoKEM, but they have no salt.
    Family {
        arc: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.5.2"),
        sets: &[
            EFrodo640Aes, EFrodo640Shake,
            EFrodo976Aes, EFrodo976Shake,
            EFrodo1344Aes, EFrodo1344Shake,
        ],
        form: Form::BouncyCastle184,
    },
];

#[derive(Clone, Copy)]
pub(super) struct Algorithm {
    pub(super) oid: ObjectIdentifier,
    pub(super) set: ParameterSet,
    pub(super) form: Form,
}

impl Algorithm {
    pub(super) fn for_writing(set: ParameterSet, format: Format) -> Result<Self, Error> {
        let mut choices = Self::all().filter(|algorithm| algorithm.set == set);
        let (choice, reason) = match format {
            Format::Botan | Format::BotanPem => (
                choices.find(|algorithm| algorithm.form == Form::Botan),
                "has no OID in Botan, which lacks that set",
            ),
            _ => (
                choices.next(),
                "has no OID, so its keys can only be raw, not DER or PEM",
            ),
        };
        choice.ok_or(Error::Unsupported { set, reason })
    }

    pub(super) fn for_oid(oid: ObjectIdentifier) -> Result<Self, Problem> {
        Self::all()
            .find(|algorithm| algorithm.oid == oid)
            .ok_or_else(|| Problem::UnknownAlgorithm(oid.to_string()))
    }

    fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().flat_map(|&Family { arc, sets, form }| {
            let numbered = (1..).zip(sets);
            numbered.filter_map(move |(number, &set)| {
                Some(Self {
                    oid: arc.push_arc(number).ok()?,
                    set,
                    form,
                })
            })
        })
    }
}

/// Every OID under which keys of `set` are read, in dotted form. The one that is written comes first.
pub fn oids(set: ParameterSet) -> impl Iterator<Item = String> {
    let own = Algorithm::all().filter(move |algorithm| algorithm.set == set);
    own.map(|algorithm| algorithm.oid.to_string())
}

/// Whether `file` opens with an OID under one of our arcs, as our DER does within 32 bytes. It may
/// be a raw secret key instead, so the search does not branch. Random bytes match with probability
/// below 2^-66.
pub(super) fn is_named_in(file: &[u8]) -> bool {
    let mut found = !Mask::TRUE;
    for Family { arc, .. } in FAMILIES {
        let arc = arc.as_bytes();
        let header = [Tag::ObjectIdentifier.number().0 as u8, arc.len() as u8 + 1];
        for window in file[..file.len().min(32)].windows(header.len() + arc.len()) {
            let (first, rest) = window.split_at(header.len());
            found = found | (Mask::same_bytes(first, &header) & Mask::same_bytes(rest, arc));
        }
    }
    // The format of a file is not secret.
    found.declassify()
}

/// The algorithms whose keys are most often mistaken for ours.
pub(super) fn foreign_name(oid: &str) -> Option<&'static str> {
    Some(match oid {
        "1.2.840.113549.1.1.1" | "1.2.840.113549.1.1.10" => "RSA",
        "1.2.840.10045.2.1" => "elliptic curve",
        "1.3.101.110" => "X25519",
        "1.3.101.111" => "X448",
        "1.3.101.112" => "Ed25519",
        "1.3.101.113" => "Ed448",
        "2.16.840.1.101.3.4.4.1" | "2.16.840.1.101.3.4.4.2" | "2.16.840.1.101.3.4.4.3" => "ML-KEM",
        "2.16.840.1.101.3.4.3.17" | "2.16.840.1.101.3.4.3.18" | "2.16.840.1.101.3.4.3.19" => {
            "ML-DSA"
        }
        _ => return None,
    })
}
