//! DER: SubjectPublicKeyInfo (RFC 5280) and PKCS#8 (RFC 5958), with no algorithm parameters.

use alloc::{format, vec::Vec};

use der::{
    Decode, Encode, Header, Reader, SliceReader, Tag,
    asn1::{BitStringRef, OctetStringRef},
};
use pkcs8::PrivateKeyInfoRef;
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};

use super::{
    Problem, RawKey,
    algorithm::{Algorithm, SecretLayout},
};
use crate::{Error, Item, PublicKey, SecretBytes, SecretKey};

/// The outer header's view of a key.
struct Outline {
    /// The length of the whole encoding, as declared.
    len: usize,
    /// PKCS#8 opens with its version, and SubjectPublicKeyInfo with its algorithm.
    item: Item,
}

fn outline(der: &[u8]) -> Option<Outline> {
    let mut reader = SliceReader::new(der).ok()?;
    let header = Header::decode(&mut reader)
        .ok()
        .filter(|header| header.tag() == Tag::Sequence)?;
    let len = usize::try_from((reader.position() + header.length()).ok()?).ok()?;
    let item = match Tag::peek(&reader).ok()? {
        Tag::Integer => Item::SecretKey,
        Tag::Sequence => Item::PublicKey,
        _ => return None,
    };
    Some(Outline { len, item })
}

pub(super) fn starts_like_a_key(file: &[u8]) -> bool {
    outline(file).is_some()
}

pub(super) fn parse(der: &[u8]) -> Result<RawKey<'_>, Problem> {
    let Outline { len, item } = outline(der).ok_or_else(|| malformed("no key structure"))?;
    if len != der.len() {
        return Err(malformed(format_args!(
            "it declares {len} bytes but has {}",
            der.len()
        )));
    }
    match item {
        Item::PublicKey => parse_public(der),
        _ => parse_secret(der),
    }
}

fn parse_public(der: &[u8]) -> Result<RawKey<'_>, Problem> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(malformed)?;
    let set = algorithm(info.algorithm)?.set;
    let bytes = info.subject_public_key.as_bytes();
    let bytes = bytes.ok_or_else(|| malformed("the key is not a whole number of bytes"))?;
    Ok(RawKey {
        item: Item::PublicKey,
        set,
        bytes,
    })
}

fn parse_secret(der: &[u8]) -> Result<RawKey<'_>, Problem> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(malformed)?;
    let Algorithm { set, layout, .. } = algorithm(info.algorithm)?;
    let content = info.private_key.as_bytes();
    let bytes = match layout {
        SecretLayout::Bare => content,
        SecretLayout::Wrapped => <&OctetStringRef>::from_der(content)
            .map_err(malformed)?
            .as_bytes(),
    };
    Ok(RawKey {
        item: Item::SecretKey,
        set,
        bytes,
    })
}

fn algorithm(identifier: AlgorithmIdentifierRef<'_>) -> Result<Algorithm, Problem> {
    let algorithm = Algorithm::for_oid(identifier.oid)?;
    match identifier.parameters {
        None => Ok(algorithm),
        Some(_) => Err(malformed("the algorithm has parameters")),
    }
}

pub(super) fn encode_public(key: &PublicKey<'_>) -> Result<Vec<u8>, Error> {
    let oid = Algorithm::for_set(key.set())?.oid;
    let info = SubjectPublicKeyInfoRef {
        algorithm: AlgorithmIdentifierRef {
            oid,
            parameters: None,
        },
        subject_public_key: BitStringRef::from_bytes(key.as_bytes()).map_err(malformed)?,
    };
    Ok(info.to_der().map_err(malformed)?)
}

pub(super) fn encode_secret(key: &SecretKey) -> Result<SecretBytes, Error> {
    let Algorithm { oid, layout, .. } = Algorithm::for_set(key.set())?;
    let algorithm = AlgorithmIdentifierRef {
        oid,
        parameters: None,
    };
    let pkcs8 = |content: &[u8]| {
        encode_to_secret(&PrivateKeyInfoRef::new(
            algorithm,
            OctetStringRef::new(content)?,
        ))
    };
    let encoded = match layout {
        SecretLayout::Bare => pkcs8(key.as_bytes()),
        SecretLayout::Wrapped => OctetStringRef::new(key.as_bytes())
            .and_then(|inner| encode_to_secret(&inner))
            .and_then(|content| pkcs8(content.as_bytes())),
    };
    Ok(encoded.map_err(malformed)?)
}

/// Sized in advance, because a vector that grew would leave copies behind.
fn encode_to_secret(value: &impl Encode) -> der::Result<SecretBytes> {
    let mut bytes = SecretBytes::zeroed(value.encoded_len()?.try_into()?);
    value.encode_to_slice(bytes.as_mut_bytes())?;
    Ok(bytes)
}

fn malformed(cause: impl core::fmt::Display) -> Problem {
    Problem::Malformed(format!("DER: {cause}"))
}
