use std::collections::HashSet;

use shake::{ExtendableOutput, Shake128};
use x_wing::{DecapsulationKey, Decapsulator, KeyExport, KeyInit};

use super::*;

const FILE_KEY: [u8; FILE_KEY_BYTES] = *b"sixteen byte key";

fn identity_and_stanza(kem: Kem) -> (Identity, Stanza) {
    let identity = Identity::from_seed_for(kem, &[7; 32]);
    let file_key = FileKey::new(Box::new(FILE_KEY));
    let stanza = wrap(&identity.recipient().unwrap(), &file_key).unwrap();
    assert_eq!(open(&identity, &stanza, |_| ()).unwrap(), Some(FILE_KEY));
    let text = syntax::encode(&syntax::words(&stanza), &stanza.body);
    assert_eq!(text.len(), encoded_len(kem));
    (identity, stanza)
}

/// Opens a copy of `stanza` after `change`.
fn open(
    identity: &Identity,
    stanza: &Stanza,
    change: impl FnOnce(&mut Stanza),
) -> Result<Option<[u8; FILE_KEY_BYTES]>, Error> {
    let mut copy = Stanza {
        tag: stanza.tag.clone(),
        args: stanza.args.clone(),
        body: stanza.body.clone(),
    };
    change(&mut copy);
    Ok(unwrap(&[identity], &[copy])?.map(|key| *key.expose_secret()))
}

fn change_argument(argument: &mut String, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = Base64Unpadded::decode_vec(argument).unwrap();
    change(&mut bytes);
    *argument = Base64Unpadded::encode_string(&bytes);
}

/// The first vector of draft-connolly-cfrg-xwing-kem, whose inputs are SHAKE128 of nothing.
#[test]
fn x_wing_gives_the_drafts_first_vector() {
    let mut inputs = [0; 96];
    Shake128::digest_xof([], &mut inputs);
    let (seed, randomness) = inputs.split_at(32);
    let secret = DecapsulationKey::new_from_slice(seed).unwrap();
    let public = secret.encapsulation_key();
    let (ciphertext, shared) = public.encapsulate_deterministic(randomness.try_into().unwrap());

    assert_eq!(secret.decapsulate(&ciphertext), shared);
    assert_eq!(
        hex::encode(Sha3_256::digest(
            [&public.to_bytes()[..], &ciphertext, &shared].concat()
        )),
        "d18dc2d299d611766365c4814587a68838c8bd8f27d2c0ea44c622ee065fbbd6"
    );
}

#[test]
fn every_byte_of_each_input_changes_the_wrapping_key() {
    let mut inputs = [32, 32, 208, 1120, 32].map(|len| vec![0; len]);
    let key =
        |inputs: &[Vec<u8>; 5]| *wrapping_key(Kem::McEliece, inputs.each_ref().map(Vec::as_slice));
    let mut keys = HashSet::from([key(&inputs)]);
    for input in 0..inputs.len() {
        for index in 0..inputs[input].len() {
            inputs[input][index] = 1;
            assert!(keys.insert(key(&inputs)), "input {input}, byte {index}");
            inputs[input][index] = 0;
        }
    }
}

/// So whoever breaks one scheme still cannot open the stanza.
#[test]
fn each_secret_key_and_the_fingerprint_are_needed() {
    for &kem in Kem::ALL {
        let (identity, stanza) = identity_and_stanza(kem);
        let stranger = Identity::from_seed_for(kem, &[8; 32]);
        let opens = |[m, x, f]: [&Identity; 3]| {
            let keys = Keys {
                secret: m.keys().unwrap().secret.clone(),
                x_wing: x.keys().unwrap().x_wing.clone(),
                fingerprint: f.keys().unwrap().fingerprint,
            };
            let fields = Fields::parse(kem, &stanza).unwrap();
            fields.open(&keys).unwrap().is_some()
        };
        assert!(opens([&identity; 3]));
        for wrong in 0..3 {
            let mut owners = [&identity; 3];
            owners[wrong] = &stranger;
            assert!(!opens(owners), "part {wrong}");
        }
    }
}

#[test]
fn a_change_to_any_byte_of_any_field_is_refused() {
    for &kem in Kem::ALL {
        let (identity, stanza) = identity_and_stanza(kem);
        let is_refused =
            |change: &dyn Fn(&mut Stanza)| matches!(open(&identity, &stanza, change), Ok(None));
        let lens = [kem.hybrid().set.ciphertext_len(), CIPHERTEXT_SIZE];
        for (argument, len) in lens.into_iter().enumerate() {
            // The last byte's top bit is among these, and X25519 itself ignores that one.
            // FrodoKEM is slow, so it gets a sample of the bytes.
            let step = if kem == Kem::FrodoKem { len / 40 } else { 1 };
            for index in (0..len).rev().step_by(step) {
                let flip = |bytes: &mut Vec<u8>| bytes[index] ^= 1 << (index % 8);
                assert!(
                    is_refused(&|stanza| change_argument(&mut stanza.args[argument], flip)),
                    "argument {argument}, byte {index}"
                );
            }
        }
        for index in 0..BODY_LEN {
            assert!(is_refused(&|stanza| stanza.body[index] ^= 1), "{index}");
        }
        for tag in ["goppa-v2", "Goppa-v1", "goppa"] {
            assert!(is_refused(&|stanza| stanza.tag = tag.into()), "{tag}");
        }
    }
}

#[test]
fn a_malformed_stanza_is_an_error() {
    for &kem in Kem::ALL {
        let (identity, stanza) = identity_and_stanza(kem);
        let check =
            |phrase: &str, change: &dyn Fn(&mut Stanza)| match open(&identity, &stanza, change) {
                Err(Error::Damaged(cause)) => assert!(cause.contains(phrase), "{cause}"),
                other => panic!("{other:?} in place of {phrase:?}"),
            };
        check("two arguments", &|stanza| stanza.args.truncate(1));
        check("two arguments", &|stanza| stanza.args.push("AA".into()));
        check(kem.hybrid().title, &|stanza| stanza.args.reverse());
        check("body", &|stanza| stanza.body.truncate(BODY_LEN - 1));
        check("body", &|stanza| stanza.body.push(0));
        for (index, scheme) in [kem.hybrid().title, "X-Wing"].into_iter().enumerate() {
            let changes: [fn(&mut String); 5] = [
                |text| change_argument(text, |bytes| bytes.push(0)),
                |text| change_argument(text, |bytes| bytes.truncate(bytes.len() - 1)),
                |text| text.push_str("=="),
                |text| text.replace_range(..1, "_"),
                // The same bytes with a spare bit set, which is not canonical.
                |text| {
                    let last = text.pop().unwrap();
                    text.push((last as u8 + 1).into());
                },
            ];
            // FrodoKEM's ciphertext has no spare bit.
            let count = changes.len() - usize::from(scheme == "FrodoKEM");
            for change in &changes[..count] {
                check(scheme, &|stanza| change(&mut stanza.args[index]));
            }
        }
    }
}

#[test]
fn each_wrapping_is_fresh() {
    for &kem in Kem::ALL {
        let [(_, one), (_, other)] = [identity_and_stanza(kem), identity_and_stanza(kem)];
        assert_ne!(one.args[0], other.args[0]);
        let [one, other] = [one, other].map(|stanza| Fields::parse(kem, &stanza).unwrap().ct_x);
        // ML-KEM's part, then X25519's.
        assert_ne!(one[..1088], other[..1088]);
        assert_ne!(one[1088..], other[1088..]);
    }
}
