//! The public interface. One program, so that the tests share their keys and link once.

mod files;
mod frozen;
mod key_files;
mod mixing;
mod passphrase;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod randomness;
mod stack;
mod threads;

use std::sync::LazyLock;

use goppa_age::{Error, Format, Identity, Kem, Recipient};
use goppa_kit::version_1::*;

struct Person {
    identity: Identity,
    recipient: Recipient,
}

impl Person {
    fn new(identity: Identity) -> Self {
        let recipient = identity.recipient().unwrap();
        Self {
            identity,
            recipient,
        }
    }
}

/// The owner of the frozen files, whose identity is the bytes 0 to 31.
static BOB: LazyLock<Person> =
    LazyLock::new(|| Person::new(Identity::from_seed(&std::array::from_fn(|i| i as u8))));
/// The same seed as a FrodoKEM identity, which has frozen files too.
static FRED: LazyLock<Person> = LazyLock::new(|| {
    let seed = std::array::from_fn(|i| i as u8);
    Person::new(Identity::from_seed_for(Kem::FrodoKem, &seed))
});
static CAROL: LazyLock<Person> = LazyLock::new(|| Person::new(Identity::from_seed(&[0xca; 32])));

fn to_bob(format: Format, plain: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    goppa_age::encrypt([&BOB.recipient], format, plain, &mut file).unwrap();
    file
}

fn open(identity: &Identity, file: &[u8]) -> Result<Vec<u8>, Error> {
    let mut plain = Vec::new();
    goppa_age::decrypt([identity], file, &mut plain).map(|()| plain)
}

#[track_caller]
fn assert_says<T>(result: Result<T, Error>, phrase: &str) {
    let message = result.err().expect("no error").to_string();
    assert!(message.contains(phrase), "no {phrase:?} in: {message}");
}

/// A text as editors and shells save it.
fn saved_forms(text: &[u8]) -> Vec<Vec<u8>> {
    let text = str::from_utf8(text).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        format!("\n\n  {}\n", text.replace('\n', " \n\n\t")).into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        windows.into(),
    ]
}
