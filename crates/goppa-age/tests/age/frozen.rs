//! Files and values that must never change. `docs/age.md` lists them.

use goppa::Backend;
use sha3::{Digest, Sha3_256};

use super::*;

const IDENTITY: &[u8] = include_bytes!("../vectors/identity.txt");
pub const FILES: [&[u8]; 3] = [
    include_bytes!("../vectors/binary.age"),
    include_bytes!("../vectors/armored.age"),
    include_bytes!("../vectors/from-go-age.age"),
];
pub const PLAINTEXT: &[u8] = include_bytes!("../vectors/plaintext.txt");

const RECIPIENT: &str = "age1goppa1qypqyut722lsjvrtwsn4axd7yhfamrqcdkfyp76g9eup38k4eagw2x8l4gy";
const FINGERPRINT: &str = "0202717e52bf09306b74275e99be25d3dd8c186d9240fb482e78189ed5cf50e5";
const VERSION_2_SHA3: &str = "1e4e87bde7cd295284a6674e2447ff431680bc5782592abd2453bb0af3192fc5";
const VERSION_1_SHA3: &str = "2a74a630dbacf6ffd33fd500ae8acaf6669ae67cfa5e83e393facf680a0337ab";

const FRODO_IDENTITY: &[u8] = include_bytes!("../vectors/frodo/identity.txt");
/// The first is also for the identity above.
const FRODO_FILES: [&[u8]; 2] = [
    include_bytes!("../vectors/frodo/mixed.age"),
    include_bytes!("../vectors/frodo/from-second-implementation.age"),
];
const FRODO_RECIPIENT: &str =
    "age1goppa1qgpj77624sp2cr6uqlehlufg5nqwnlyj60pnwe2c9pg358vfjt4fy7rt25h";
const FRODO_FILE_SHA3: &str = "7178eeaf8ed3d934276f30a06bb86c98abd224bb79a40c568a96a1b1a9b06b37";

#[test]
fn the_frodo_identity_and_its_recipient() {
    assert_eq!(FRED.identity.encode().as_ref(), FRODO_IDENTITY);
    assert_eq!(FRED.recipient.to_string(), FRODO_RECIPIENT);
    let digest = Sha3_256::digest(FRED.recipient.encode());
    assert_eq!(hex::encode(digest), FRODO_FILE_SHA3);
}

#[test]
fn the_identity_and_its_recipient() {
    assert_eq!(BOB.identity.encode().as_ref(), IDENTITY);
    assert_eq!(BOB.recipient.to_string(), RECIPIENT);
    assert_eq!(hex::encode(BOB.recipient.fingerprint()), FINGERPRINT);
    let digest = Sha3_256::digest(BOB.recipient.encode());
    assert_eq!(hex::encode(digest), VERSION_2_SHA3);
}

/// The file has 1.4 MB, so it is rebuilt, and its digest shows that it is the one that 0.1.0 wrote.
#[test]
fn the_recipient_file_of_version_1_opens() {
    let file = version_1(&BOB.recipient.encode(), |_| ());
    assert_eq!(hex::encode(Sha3_256::digest(&file)), VERSION_1_SHA3);
    for file in saved_forms(&file) {
        assert!(Recipient::decode(&file).unwrap().encode() == BOB.recipient.encode());
    }
}

#[test]
fn the_files_open_on_every_back_end() {
    let for_bob = [&FILES[..], &FRODO_FILES[..1]].concat();
    for (line, files) in [(IDENTITY, &for_bob[..]), (FRODO_IDENTITY, &FRODO_FILES)] {
        for &backend in Backend::ALL {
            let identity = Identity::decode(line).unwrap().with_backend(backend);
            assert_eq!(identity.is_ok(), backend.is_available());
            let Ok(identity) = identity else { continue };
            for file in files {
                assert_eq!(open(&identity, file).unwrap(), PLAINTEXT, "{backend}");
            }
        }
    }
}

#[test]
fn the_manual_has_these_values() {
    let manual = include_str!("../../../../docs/age.md");
    let identity = str::from_utf8(IDENTITY).unwrap().trim();
    for value in [
        identity,
        RECIPIENT,
        FINGERPRINT,
        VERSION_1_SHA3,
        VERSION_2_SHA3,
        str::from_utf8(FRODO_IDENTITY).unwrap().trim(),
        FRODO_RECIPIENT,
        FRODO_FILE_SHA3,
    ] {
        assert!(manual.contains(value), "{value}");
    }
}
