//! Key files in every format, and names. Whatever is read must survive being written and read again,
//! by `from_bytes` if it is a raw key that looks like another format.

use goppa::{
    Backend, ParameterSet, PublicKey, SecretKey,
    key_file::{Format, KeyFile},
};
use goppa_kit::pem::pem;

use crate::{explained, runs};

const FORMATS: [Format; 5] = [
    Format::Pem,
    Format::Der,
    Format::Raw,
    Format::Botan,
    Format::BotanPem,
];
/// That of the saved keys.
const PASSPHRASE: &[u8] = b"example";

/// An input's first byte names a set, or none. The second picks the format to write.
pub fn run(input: &[u8]) {
    let &[set, format, ref file @ ..] = input else {
        return;
    };
    let set = ParameterSet::ALL.get(usize::from(set)).copied();
    let format = FORMATS[usize::from(format) % FORMATS.len()];
    let file = runs::unfold(file);
    if let Ok(name) = str::from_utf8(&file) {
        names(name);
    }

    let public = explained(PublicKey::decode(&file, set));
    let secret = explained(SecretKey::decode_with_passphrase(&file, set, PASSPHRASE));
    if let Some(keys) = explained(KeyFile::decode_with_passphrase(&file, set, PASSPHRASE)) {
        let unaided = explained(SecretKey::decode(&file, set));
        assert_eq!(unaided.is_some(), secret.is_some() && !keys.is_encrypted);
        assert!(keys.public.is_some() || keys.secret.is_some());
        assert_eq!(keys.secret, secret);
        // Without the passphrase, a certificate cannot be found to be another key's.
        assert!(keys.public == public || keys.is_encrypted && keys.public.is_none());
    }
    if let Some(key) = public
        && let Some(file) = explained(key.encode(format))
    {
        if format == Format::Raw && may_imitate_another_format(&file) {
            assert_eq!(PublicKey::from_bytes(key.set(), &file), Ok(key));
        } else {
            assert_eq!(PublicKey::decode(&file, Some(key.set())), Ok(key));
        }
    }
    if let Some(key) = secret
        && let Some(file) = explained(key.encode_allowing_seedless(format))
    {
        assert_eq!(key.encode(format).is_err(), key.lacks_seed());
        let file = file.as_bytes();
        if format == Format::Raw && may_imitate_another_format(file) {
            assert_eq!(SecretKey::from_bytes(key.set(), file), Ok(key));
        } else {
            assert_eq!(SecretKey::decode(file, Some(key.set())), Ok(key));
        }
    }
}

/// A raw key has no frame, so a made-up one can be text or open like DER, and is then read as that.
/// The rule is put a little wider here than in the library, which must not judge itself.
fn may_imitate_another_format(raw_key: &[u8]) -> bool {
    let start = &raw_key[..256];
    let is_layout = |byte| b" \t\r\n\0\xef\xbb\xbf\xfe\xff".contains(byte);
    let mut visible = start.iter().filter(|byte| !is_layout(byte)).peekable();
    let is_text = visible.peek().is_some() && visible.all(u8::is_ascii_graphic);
    // An OID's tag and length, then 1.0, 1.2 or 1.3. Or a certificate's version.
    let is_oid = |bytes: &[u8]| matches!(bytes, [0x06, _, 0x28 | 0x2a | 0x2b] | [0xa0, 0x03, 0x02]);
    let has = |word: &[u8]| raw_key.windows(word.len()).any(|bytes| bytes == word);
    is_text || start[..32].windows(3).any(is_oid) || has(b"-BEGIN") || has(b"-\0B\0E\0G")
}

fn names(name: &str) {
    if let Some(set) = explained(name.parse::<ParameterSet>()) {
        let name = name.to_lowercase().replace("classic-mceliece-", "mceliece");
        assert!(name.eq_ignore_ascii_case(set.name()));
    }
    if let Some(backend) = explained(name.parse::<Backend>()) {
        assert!(name.eq_ignore_ascii_case(backend.name()));
    }
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    use ParameterSet::*;
    macro_rules! saved {
        ($name:literal) => {
            include_bytes!(concat!("../../crates/goppa/tests/vectors/", $name)).to_vec()
        };
    }
    // Its public key is random bytes, which would not fold.
    let mut bouncy_castle = saved!("bouncycastle-1.84-mceliece348864f/secret.der");
    bouncy_castle[6600..].fill(0);
    let certificate = saved!("bouncycastle-1.86-FrodoKEM-976-AES/cert.der");
    let round_2 = saved!("round2-mceliece460896pc/secret.bin");
    let raw = SecretKey::decode(&round_2, None).unwrap();
    let others = [
        pem("CERTIFICATE", &certificate),
        certificate,
        pem("MCELIECE460896PC PRIVATE KEY", raw.as_bytes()),
        pem(
            "ENCRYPTED PRIVATE KEY",
            &saved!("openssl-3.0-mceliece348864f/pbkdf2-sha1.der"),
        ),
        saved!("openssl-3.0-mceliece348864f/pbkdf2-sha256.der"),
        saved!("openssl-3.0-mceliece348864f/scrypt.der"),
        bouncy_castle,
        round_2,
        b"Classic-McEliece-348864f".into(),
        b"avx2".into(),
        b"-----BEGIN ENCRYPTED PRIVATE KEY-----".into(),
        b"0123456789abcdef".repeat(4),
    ];
    let mut files = Vec::from(others.map(|file| (u8::MAX, file)));
    for set in [
        McEliece348864f,
        McEliece460896,
        McEliece6688128pcf,
        Frodo640Aes,
    ] {
        // This byte makes a run in Base64 too.
        let public = PublicKey::from_bytes(set, &vec![0xaa; set.public_key_len()]).unwrap();
        let (_, secret) = set
            .generate_from_seed(&Vec::from_iter(0..set.seed_len() as u8))
            .unwrap();
        for format in FORMATS.into_iter().filter(|&it| it != Format::BotanPem) {
            let (Ok(public), Ok(secret)) = (public.encode(format), secret.encode(format)) else {
                continue;
            };
            let mut both = vec![public, secret.as_bytes().to_vec()];
            if format == Format::Pem {
                both = Vec::from_iter(both.iter().map(|pem| runs::on_one_line(pem)));
                both.push(both.join(&b"\r\n"[..]));
            }
            files.extend(both.into_iter().map(|file| (set as u8, file)));
        }
    }
    let seed = |(format, (set, file)): (u8, (u8, Vec<u8>))| {
        [vec![set, format], runs::fold(&file)].concat()
    };
    let text = vec![b'?'; Frodo640Aes.public_key_len()];
    let text_key = PublicKey::from_bytes(Frodo640Aes, &text).unwrap();
    let der = text_key.encode(Format::Der).unwrap();
    let in_each_format = (0..FORMATS.len() as u8).map(|format| (format, (u8::MAX, der.clone())));
    (0..).zip(files).chain(in_each_format).map(seed).collect()
}
