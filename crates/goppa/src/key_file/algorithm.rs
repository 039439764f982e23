//! Which OID names which set, and how the secret key sits in PKCS#8 under it.

use alloc::string::ToString;

use der::asn1::ObjectIdentifier;

use super::Problem;
use crate::{Error, ParameterSet, ParameterSet::*};

/// What the `privateKey` field holds.
#[derive(Clone, Copy)]
pub(super) enum SecretLayout {
    /// An OCTET STRING around the raw key.
    Wrapped,
    /// The raw key.
    Bare,
}

/// One writer's convention: OID `arc.i` names `sets[i - 1]`.
struct Family {
    arc: ObjectIdentifier,
    sets: &'static [ParameterSet],
    layout: SecretLayout,
}

/// A set is written as the first family that has it, and read in all of them.
#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    // ISO/IEC 18033-2.
    Family {
        arc: ObjectIdentifier::new_unwrap("1.0.18033.2.2.6"),
        sets: &[
            McEliece460896, McEliece460896f, McEliece460896pc, McEliece460896pcf,
            McEliece6688128, McEliece6688128f, McEliece6688128pc, McEliece6688128pcf,
            McEliece6960119, McEliece6960119f, McEliece6960119pc, McEliece6960119pcf,
            McEliece8192128, McEliece8192128f, McEliece8192128pc, McEliece8192128pcf,
        ],
        layout: SecretLayout::Wrapped,
    },
    // Botan's form, for the size that ISO left out.
    Family {
        arc: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.5.1"),
        sets: &[McEliece348864, McEliece348864f],
        layout: SecretLayout::Bare,
    },
];

#[derive(Clone, Copy)]
pub(super) struct Algorithm {
    pub(super) oid: ObjectIdentifier,
    pub(super) set: ParameterSet,
    pub(super) layout: SecretLayout,
}

impl Algorithm {
    pub(super) fn for_set(set: ParameterSet) -> Result<Self, Error> {
        let reason = "has no OID, so its keys can only be raw, not DER or PEM";
        Self::all()
            .find(|algorithm| algorithm.set == set)
            .ok_or(Error::Unsupported { set, reason })
    }

    pub(super) fn for_oid(oid: ObjectIdentifier) -> Result<Self, Problem> {
        Self::all()
            .find(|algorithm| algorithm.oid == oid)
            .ok_or_else(|| Problem::UnknownAlgorithm(oid.to_string()))
    }

    fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().flat_map(|&Family { arc, sets, layout }| {
            let numbered = (1..).zip(sets);
            numbered.filter_map(move |(number, &set)| {
                Some(Self {
                    oid: arc.push_arc(number).ok()?,
                    set,
                    layout,
                })
            })
        })
    }
}
