//! A damaged key, a blank one or a weak seed is an error, and never a wrong secret.

use std::ops::Range;

use goppa::{
    Error, Kem, Operation, ParameterSet,
    ParameterSet::*,
    PublicKey, Random, SecretKey,
    key_file::Format,
    slices::{self, Encapsulation, PreparedKey},
};
use goppa_kit::common::*;

fn flipped(key: &[u8], bit: usize) -> Vec<u8> {
    let mut key = key.to_vec();
    key[bit / 8] ^= 1 << (bit % 8);
    key
}

/// The bits at both ends of each field, and `count` others of each.
fn bits_in(fields: &[Range<usize>], count: usize, seed: u8) -> Vec<usize> {
    let mut random = seeded(seed);
    let mut bits = Vec::new();
    for field in fields {
        let (start, len) = (8 * field.start, 8 * field.len());
        bits.extend([start, start + len - 1]);
        bits.extend((0..count).map(|_| {
            let mut number = [0; 4];
            random.fill(&mut number).unwrap();
            start + u32::from_le_bytes(number) as usize % len
        }));
    }
    bits
}

/// The seed, the pivots, g, the control bits and s.
fn mceliece_fields(set: ParameterSet, n: usize, t: usize) -> [Range<usize>; 5] {
    let (g_end, end) = (40 + 2 * t, set.secret_key_len());
    [
        0..32,
        32..40,
        40..g_end,
        g_end..end - n / 8,
        end - n / 8..end,
    ]
}

const N_AND_T: [(usize, usize); 5] = [
    (3488, 64),
    (4608, 96),
    (6688, 128),
    (6960, 119),
    (8192, 128),
];

#[test]
fn any_flipped_bit_of_a_mceliece_key_is_noticed() {
    let plain = (McEliece348864, N_AND_T[0]);
    for (set, (n, t)) in EACH_SIZE.into_iter().zip(N_AND_T).chain([plain]) {
        let (_, secret) = set.generate_with(&mut seeded(1)).unwrap();
        for (number, kem) in (0..).zip(on_each_backend(set)) {
            assert_eq!(
                SecretKey::from_bytes(kem, secret.as_bytes()).as_ref(),
                Ok(&secret)
            );
            for bit in bits_in(&mceliece_fields(set, n, t), 20, number) {
                let loaded = SecretKey::from_bytes(kem, &flipped(secret.as_bytes(), bit));
                assert_eq!(loaded, Err(Error::InvalidSecretKey), "{kem:?}, bit {bit}");
            }
        }
    }
}

/// The outer layers exchange neighbours in the ordering, whose integers differ least.
#[test]
fn no_exchange_of_neighbours_is_missed() {
    let (_, secret) = SMALL.generate_with(&mut seeded(2)).unwrap();
    let [.., control, _] = mceliece_fields(SMALL, 3488, 64);
    for bit in 8 * control.end - 2048..8 * control.end {
        let loaded = SecretKey::from_bytes(SMALL, &flipped(secret.as_bytes(), bit));
        assert_eq!(loaded, Err(Error::InvalidSecretKey), "bit {bit}");
    }
}

#[test]
fn other_pivots_of_the_same_weight_are_noticed() {
    let (_, secret) = PADDED.generate_with(&mut seeded(3)).unwrap();
    let pivots = u64::from_le_bytes(secret.as_bytes()[32..40].try_into().unwrap());
    let last = pivots.ilog2() as usize;
    for free in (0..64).filter(|bit| pivots >> bit & 1 == 0) {
        let moved = flipped(&flipped(secret.as_bytes(), 256 + last), 256 + free);
        assert_eq!(
            SecretKey::from_bytes(PADDED, &moved),
            Err(Error::InvalidSecretKey)
        );
    }
}

#[test]
fn a_seedless_key_needs_an_irreducible_polynomial() {
    for (set, (n, t)) in EACH_SIZE.into_iter().zip(N_AND_T) {
        let (_, secret) = set.generate_with(&mut seeded(4)).unwrap();
        let mut seedless = secret.as_bytes().to_vec();
        seedless[..32].fill(0);
        let bits = bits_in(&mceliece_fields(set, n, t)[..3], 8, 0);
        let refusals = |kem: Kem| {
            assert!(SecretKey::from_bytes(kem, &seedless).unwrap().lacks_seed());
            let is_refused =
                |&&bit: &&usize| SecretKey::from_bytes(kem, &flipped(&seedless, bit)).is_err();
            bits.iter().filter(is_refused).count()
        };
        // One polynomial in t is irreducible, so a flipped bit may leave one.
        for count in on_each_backend(set).into_iter().map(refusals) {
            assert!(count + 1 >= bits.len(), "{set}: {count} refusals");
        }
    }
}

#[test]
fn a_flipped_bit_of_a_frodo_key_is_noticed_or_harmless() {
    for set in [Frodo640Aes, EFrodo640Shake, Frodo976Aes, EFrodo1344Aes] {
        let (public, secret) = set.generate_with(&mut seeded(5)).unwrap();
        let (ciphertext, shared) = public.encapsulate_with(&mut seeded(6)).unwrap();
        let (len, end) = (set.shared_secret_len(), set.secret_key_len());
        let s_start = len + set.public_key_len();
        let fields = [
            0..len,
            len..len + 16,
            len + 16..s_start,
            s_start..end - len,
            end - len..end,
        ];
        for (number, kem) in (0..).zip(on_each_backend(set)) {
            for bit in bits_in(&fields, 6, number) {
                let loaded = SecretKey::from_bytes(kem, &flipped(secret.as_bytes(), bit));
                let received = loaded.and_then(|key| key.decapsulate(&ciphertext));
                // The first field serves only to reject ciphertexts.
                let expected = (bit < 8 * len).then(|| shared.clone());
                assert_eq!(
                    received,
                    expected.ok_or(Error::InvalidSecretKey),
                    "{kem:?}, bit {bit}"
                );
            }
        }
    }
}

#[test]
fn every_call_that_loads_a_key_checks_it() {
    for set in [SMALL, Frodo640Aes] {
        let (_, secret) = set.generate_with(&mut seeded(7)).unwrap();
        let bit = 8 * (set.secret_key_len() - 1000);
        let damaged = &flipped(secret.as_bytes(), bit)[..];
        let mut der = secret.encode(Format::Der).unwrap().as_bytes().to_vec();
        der = flipped(&der, 8 * (der.len() - 1000));
        let workspace = &mut vec![1; set.workspace_len(Operation::Generate)];
        let buffer = &mut vec![0; set.prepared_key_len()];
        let public = &mut vec![0; set.public_key_len()];
        for outcome in [
            slices::check_secret_key(set, damaged, workspace),
            slices::public_key(set, damaged, public, workspace),
            PreparedKey::new(set, damaged, buffer, workspace).map(drop),
            SecretKey::decode(damaged, Some(set)).map(drop),
            SecretKey::decode(&der, None).map(drop),
        ] {
            assert_eq!(
                outcome.unwrap_err().to_string(),
                "the secret key is damaged"
            );
        }
        for blank in [0x00, 0xff] {
            let loaded = SecretKey::from_bytes(set, &vec![blank; set.secret_key_len()]);
            assert_eq!(loaded, Err(Error::InvalidSecretKey));
        }
    }
}

#[test]
fn a_frodo_key_under_the_wrong_name_is_told_its_own() {
    for &set in ParameterSet::ALL
        .iter()
        .filter(|set| set.name().contains("Frodo"))
    {
        let other = match set.name().strip_suffix("AES") {
            Some(stem) => format!("{stem}SHAKE"),
            None => set.name().replace("SHAKE", "AES"),
        };
        let (_, secret) = set.generate_with(&mut seeded(8)).unwrap();
        for kem in on_each_backend(other.parse().unwrap()) {
            let error = SecretKey::from_bytes(kem, secret.as_bytes()).unwrap_err();
            assert_eq!(
                error.to_string(),
                format!("the secret key is for {set}, not {other}")
            );
        }
    }
}

type Encapsulate<'a> = dyn FnMut(&mut [u8], &mut [u8]) -> Result<(), Error> + 'a;

/// What each way to encapsulate says to `key`, if they agree and a refusal leaves zeros.
fn verdict(set: ParameterSet, key: &[u8]) -> Result<(), Error> {
    let expected = PublicKey::borrowed(set, key).map(drop);
    let workspace = &mut vec![0; set.workspace_len(Operation::EncapsulateBatch)];
    let check = |call: &mut Encapsulate<'_>| {
        let (mut ciphertext, mut shared) = (
            vec![1; set.ciphertext_len()],
            vec![1; set.shared_secret_len()],
        );
        assert_eq!(call(&mut ciphertext, &mut shared), expected);
        assert_eq!(
            ciphertext.iter().chain(&shared).all(|&byte| byte == 0),
            expected.is_err()
        );
    };
    let random = &mut seeded(9);
    check(&mut |c, k| slices::encapsulate(set, key, random, c, k, workspace));
    check(&mut |c, k| slices::encapsulate_batch(set, key, random, c, k, workspace));
    for piece_len in [7, 4096, 4100, 8185]
        .into_iter()
        .filter(|_| !set.name().contains("Frodo"))
    {
        check(&mut |c, k| {
            let mut stream = Encapsulation::start(set, random, workspace)?;
            for piece in key.chunks(piece_len) {
                stream.absorb(piece)?;
                stream.absorb(&[])?;
            }
            stream.finish(c, k)
        });
    }
    expected
}

#[test]
fn a_public_key_that_is_blank_in_any_part_is_refused() {
    for set in [SMALL, Frodo640Aes] {
        let (public, _) = set.generate_with(&mut seeded(10)).unwrap();
        let len = set.public_key_len();
        for blank in [0x00, 0xff] {
            let with_blanks = |part: Range<usize>| {
                let mut key = public.as_bytes().to_vec();
                key[part].fill(blank);
                verdict(set, &key)
            };
            for part in [
                0..len,
                len / 2..len,
                len - 8..len,
                0..4096,
                4096..8192,
                8176..8192,
            ] {
                assert_eq!(with_blanks(part), Err(Error::BlankPublicKey));
            }
            // A generated key could have runs as short as these.
            for part in [len - 7..len, 8177..8192] {
                assert_eq!(with_blanks(part), Ok(()));
            }
        }
    }
    let erased = vec![0xff; PADDED.public_key_len()];
    assert_eq!(verdict(PADDED, &erased), Err(Error::BlankPublicKey));
}

#[test]
fn a_seed_of_text_or_of_one_byte_is_refused() {
    for set in [SMALL, EFrodo640Aes] {
        let len = set.seed_len();
        let mut password = b"correct horse\r\n".to_vec();
        password.resize(len, 0);
        let hex = hex::encode(seed(0)).as_bytes()[..len].to_vec();
        for weak in [hex, password, vec![0; len], vec![0xa5; len]] {
            assert_eq!(set.generate_from_seed(&weak), Err(Error::WeakSeed));
        }
        set.generate_from_seed(&Vec::from_iter(0..len as u8))
            .unwrap();
    }
}

#[test]
fn a_generator_of_one_byte_makes_no_key_and_no_ciphertext() {
    for set in [SMALL, EFrodo640Aes] {
        let (public, _) = set.generate_with(&mut seeded(11)).unwrap();
        let stuck = &mut |bytes: &mut [u8]| {
            bytes.fill(0xa5);
            Ok(())
        };
        assert_eq!(set.generate_with(stuck), Err(Error::RandomStuck));
        assert_eq!(public.encapsulate_with(stuck), Err(Error::RandomStuck));
        assert_eq!(
            public.encapsulate_batch_with(2, stuck),
            Err(Error::RandomStuck)
        );
    }
}
