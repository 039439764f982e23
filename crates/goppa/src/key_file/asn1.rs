//! DER: SubjectPublicKeyInfo (RFC 5280) and PKCS#8 (RFC 5958), with no algorithm parameters.
//! A certificate is only a way to its SubjectPublicKeyInfo.

use alloc::{format, vec, vec::Vec};

use der::{
    Decode, Encode, Header, Reader, SliceReader, Tag, TagNumber,
    asn1::{AnyRef, BitStringRef, OctetStringRef},
};
use goppa_arch::ct::Mask;
use pkcs8::PrivateKeyInfoRef;
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};

use super::{Content, Form, Key, Problem, algorithm::Algorithm};
use crate::{Error, PublicKey, SecretBytes, SecretKey};

/// The length that the outer SEQUENCE declares for the whole encoding, and its first field's type.
/// PKCS#8 opens with its version, and all our other structures with a SEQUENCE.
fn outline(der: &[u8]) -> Option<(usize, Tag)> {
    let mut reader = SliceReader::new(der).ok()?;
    let header = Header::decode(&mut reader)
        .ok()
        .filter(|header| header.tag() == Tag::Sequence)?;
    let len = usize::try_from((reader.position() + header.length()).ok()?).ok()?;
    let first = Tag::peek(&reader).ok()?;
    matches!(first, Tag::Integer | Tag::Sequence).then_some((len, first))
}

/// Whether `file` opens a SEQUENCE whose first field is an INTEGER or a SEQUENCE. It may be a damaged
/// raw secret key instead, so this does not branch as the parser does.
pub(super) fn starts_like_a_key(file: &[u8]) -> bool {
    const SEQUENCE: u8 = 0x30;
    const INTEGER: u8 = 0x02;
    const LONG_LENGTH: u8 = 0x80;
    let is = |at: usize, expected: u8| match file.get(at) {
        Some(&byte) => Mask::equal(byte.into(), expected.into()),
        None => !Mask::TRUE,
    };
    let is_field = |at: usize| is(at, SEQUENCE) | is(at, INTEGER);
    let mut fits = !Mask::TRUE;
    if file.len() < usize::from(LONG_LENGTH) + 2 {
        fits = is_field(2);
    }
    for length_bytes in 1..=3 {
        fits = fits | (is(1, LONG_LENGTH + length_bytes) & is_field(2 + usize::from(length_bytes)));
    }
    // The format of a file is not secret.
    (is(0, SEQUENCE) & fits).declassify()
}

/// Whether `file` opens like a certificate of version 3, or like a key under PBES2. It may be a raw
/// secret key instead, so this does not branch. Random bytes match with probability below 2^-70.
pub(super) fn starts_like_a_wrapping(file: &[u8]) -> bool {
    const VERSION_3: &[u8] = b"\xa0\x03\x02\x01\x02";
    const PBES2: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d";
    let has = |at: usize, expected: &[u8]| match file.get(at..at + expected.len()) {
        Some(bytes) => Mask::same_bytes(bytes, expected),
        None => !Mask::TRUE,
    };
    let certificate = [2, 3].map(|length_bytes: u8| {
        let (sequence, len) = ([0x30, 0x80 + length_bytes], 2 + usize::from(length_bytes));
        has(0, &sequence) & has(len, &sequence) & has(2 * len, VERSION_3)
    });
    let encrypted = (6..=8).map(|at| has(at, PBES2));
    // The format of a file is not secret.
    (encrypted.chain(certificate))
        .fold(!Mask::TRUE, |any, one| any | one)
        .declassify()
}

/// Whether `der` has the outline of PKCS#8, and just the length that it declares.
#[cfg(feature = "passphrase")]
pub(super) fn is_whole_secret_key(der: &[u8]) -> bool {
    outline(der) == Some((der.len(), Tag::Integer))
}

pub(super) enum Structure<'a> {
    Key(Key<'a>),
    /// The key in a certificate.
    Certificate(Key<'a>),
    Encrypted,
}

pub(super) fn parse(der: &[u8]) -> Result<Structure<'_>, Problem> {
    let der = whole(der)?;
    match leading_tags(der).map_err(malformed)? {
        [Tag::Sequence, Tag::BitString] => parse_public(der).map(Structure::Key),
        [Tag::Integer, Tag::Sequence] => parse_secret(der).map(Structure::Key),
        // The cipher, and the encrypted bytes.
        [Tag::Sequence, Tag::OctetString] => Ok(Structure::Encrypted),
        // What is signed, and the signature's algorithm.
        [Tag::Sequence, Tag::Sequence] => {
            let info = certified_key(der).map_err(|_| Problem::UnknownStructure)?;
            parse_public(info).map(Structure::Certificate)
        }
        _ => Err(Problem::UnknownStructure),
    }
}

/// The SubjectPublicKeyInfo in a certificate (RFC 5280, section 4.1).
fn certified_key(certificate: &[u8]) -> der::Result<&[u8]> {
    const VERSION: Tag = Tag::ContextSpecific {
        constructed: true,
        number: TagNumber(0),
    };
    let mut parts = SliceReader::new(AnyRef::from_der(certificate)?.value())?;
    let mut fields = SliceReader::new(AnyRef::decode(&mut parts)?.value())?;
    if Tag::peek(&fields)? == VERSION {
        fields.tlv_bytes()?;
    }
    // The serial number. Then the signature's algorithm, the issuer, the dates and the subject.
    for tag in [Tag::Integer].into_iter().chain([Tag::Sequence; 4]) {
        AnyRef::decode(&mut fields)?.header().tag().assert_eq(tag)?;
    }
    fields.tlv_bytes()
}

/// `der` without an added line end, if it has the length that it declares.
pub(super) fn whole(der: &[u8]) -> Result<&[u8], Problem> {
    let (len, _) = outline(der).ok_or_else(|| malformed("no key structure"))?;
    let der = goppa_base::text::before_line_end(der, len).unwrap_or(der);
    if len != der.len() {
        let cause = if len > der.len() {
            "is cut short"
        } else {
            "goes on after the key"
        };
        return Err(malformed(format_args!(
            "it declares {len} bytes but has {}, so the file {cause}",
            der.len()
        )));
    }
    Ok(der)
}

/// The types of a SEQUENCE's first two fields.
fn leading_tags(der: &[u8]) -> der::Result<[Tag; 2]> {
    let mut fields = SliceReader::new(AnyRef::from_der(der)?.value())?;
    let first = AnyRef::decode(&mut fields)?;
    Ok([first.header().tag(), Tag::peek(&fields)?])
}

fn parse_public(der: &[u8]) -> Result<Key<'_>, Problem> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(malformed)?;
    let Algorithm { set, form, .. } = algorithm(info.algorithm)?;
    let bytes = info.subject_public_key.as_bytes();
    let bytes = bytes.ok_or_else(|| malformed("the key is not a whole number of bytes"))?;
    let content = Content::Public(match form {
        Form::BouncyCastle184 => inner_string(bytes)?,
        _ => bytes,
    });
    Ok(Key { set, form, content })
}

fn parse_secret(der: &[u8]) -> Result<Key<'_>, Problem> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(malformed)?;
    let Algorithm { set, form, .. } = algorithm(info.algorithm)?;
    let field = info.private_key.as_bytes();
    let (form, pieces) = match form {
        Form::Iso | Form::BouncyCastle184 => (form, vec![inner_string(field)?]),
        // Two libraries share these OIDs. The length tells them apart without a look at the key.
        _ if field.len() <= set.secret_key_len() => (form, vec![field]),
        _ => (
            Form::BouncyCastle184,
            bouncy_castle_pieces(field).map_err(malformed)?,
        ),
    };
    let content = Content::Secret(pieces);
    Ok(Key { set, form, content })
}

fn inner_string(field: &[u8]) -> Result<&[u8], Problem> {
    let string = <&OctetStringRef>::from_der(field).map_err(malformed)?;
    Ok(string.as_bytes())
}

/// SEQUENCE { version 0, five OCTET STRINGs, the public key OPTIONAL }. The strings make up the raw
/// key, but do not end where its fields do.
fn bouncy_castle_pieces(field: &[u8]) -> der::Result<Vec<&[u8]>> {
    AnyRef::from_der(field)?.sequence(|fields| {
        if u8::decode(fields)? != 0 {
            return Err(Tag::Integer.value_error().into());
        }
        let pieces = (0..5)
            .map(|_| Ok(<&OctetStringRef>::decode(fields)?.as_bytes()))
            .collect::<der::Result<_>>()?;
        if !fields.is_finished() {
            let public_key = AnyRef::decode(fields)?;
            public_key.header().tag().assert_eq(Tag::Sequence)?;
        }
        Ok(pieces)
    })
}

fn algorithm(identifier: AlgorithmIdentifierRef<'_>) -> Result<Algorithm, Problem> {
    let algorithm = Algorithm::for_oid(identifier.oid)?;
    match identifier.parameters {
        None => Ok(algorithm),
        Some(_) => Err(malformed("the algorithm has parameters")),
    }
}

pub(super) fn encode_public(key: &PublicKey<'_>, algorithm: Algorithm) -> Result<Vec<u8>, Error> {
    let oid = algorithm.oid;
    let info = SubjectPublicKeyInfoRef {
        algorithm: AlgorithmIdentifierRef {
            oid,
            parameters: None,
        },
        subject_public_key: BitStringRef::from_bytes(key.as_bytes()).map_err(malformed)?,
    };
    Ok(info.to_der().map_err(malformed)?)
}

pub(super) fn encode_secret(key: &SecretKey, algorithm: Algorithm) -> Result<SecretBytes, Error> {
    let Algorithm { oid, form, .. } = algorithm;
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
    let encoded = match form {
        Form::Iso => OctetStringRef::new(key.as_bytes())
            .and_then(|inner| encode_to_secret(&inner))
            .and_then(|content| pkcs8(content.as_bytes())),
        _ => pkcs8(key.as_bytes()),
    };
    Ok(encoded.map_err(malformed)?)
}

/// Sized in advance, because a vector that grew would leave copies behind.
pub(super) fn encode_to_secret(value: &impl Encode) -> der::Result<SecretBytes> {
    let mut bytes = SecretBytes::zeroed(value.encoded_len()?.try_into()?);
    value.encode_to_slice(bytes.as_mut_bytes())?;
    Ok(bytes)
}

pub(super) fn malformed(cause: impl core::fmt::Display) -> Problem {
    Problem::Malformed(format!("DER: {cause}"))
}
