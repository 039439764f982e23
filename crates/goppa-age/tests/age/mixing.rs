//! Our keys among the age crate's own.

use age::{EncryptError, Encryptor, pq, scrypt, x25519};

use super::*;

#[allow(deprecated, reason = "it is not post-quantum, which is the point")]
fn classical() -> x25519::Recipient {
    x25519::Identity::generate().to_public()
}

fn encryptor(recipients: [&dyn age::Recipient; 2]) -> Result<Encryptor, EncryptError> {
    Encryptor::with_recipients(recipients.into_iter())
}

#[test]
fn a_recipient_that_is_not_post_quantum_is_refused() {
    let classical = classical();
    for pair in [
        [&BOB.recipient as _, &classical as _],
        [&classical as _, &BOB.recipient as _],
    ] {
        assert!(matches!(
            encryptor(pair),
            Err(EncryptError::IncompatibleRecipients { .. })
        ));
    }
}

#[test]
fn a_post_quantum_recipient_is_welcome() {
    let theirs = pq::Identity::generate();
    let encryptor = encryptor([&theirs.to_public(), &BOB.recipient]).unwrap();
    let mut writer = encryptor.wrap_output(Vec::new()).unwrap();
    std::io::Write::write_all(&mut writer, b"hi").unwrap();
    let file = writer.finish().unwrap();

    assert_eq!(open(&BOB.identity, &file).unwrap(), b"hi");
    assert_eq!(age::decrypt(&BOB.identity, &file).unwrap(), b"hi");
    assert_eq!(age::decrypt(&theirs, &file).unwrap(), b"hi");
}

#[test]
fn a_file_for_other_kinds_of_key_is_named() {
    let mut passphrase = scrypt::Recipient::new("sesame".into());
    passphrase.set_work_factor(2);
    for file in [
        age::encrypt(&classical(), b"hi"),
        age::encrypt(&passphrase, b"hi"),
    ] {
        let result = open(&BOB.identity, &file.unwrap());
        assert!(matches!(result, Err(Error::OtherRecipients)));
    }
}
