//! Known answers that need nothing from the repository, so that the published crate has some.

use std::{fs, path::Path};

use goppa::{Backend, SecretKey};

#[test]
fn another_librarys_ciphertexts_open_on_every_back_end() {
    for set in ["FrodoKEM-976-AES", "mceliece460896f"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/vectors/bouncycastle-1.86-{set}"));
        let file = |name| fs::read(folder.join(name)).unwrap();
        for &backend in Backend::ALL.iter().filter(|it| it.is_available()) {
            let secret = SecretKey::decode(&file("secret.der"), None).unwrap();
            let shared = secret
                .with_backend(backend)
                .unwrap()
                .decapsulate(&file("ciphertext.bin"));
            assert_eq!(
                shared.unwrap().as_bytes(),
                file("shared.bin"),
                "{set} on {backend}"
            );
        }
    }
}
