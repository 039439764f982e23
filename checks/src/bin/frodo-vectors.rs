//! Holds one back end to FrodoKEM's record 0, and to its rejection of a damaged ciphertext: in single
//! calls, with prepared keys and in batches.
//!
//! `cargo test` does more, but reads files and takes all sets, which is too much for an emulator.

use goppa::kat::Generator;
use goppa_checks::kems;
use goppa_kit::common::{bytes, sha256};
use serde_json::Value;

const VECTORS: &str = include_str!("../../../crates/goppa/tests/vectors/frodo.json");

fn main() {
    let vectors: Value = serde_json::from_str(VECTORS).unwrap();
    for kem in kems() {
        let (set, answers) = (kem.set(), &vectors["sets"][kem.set().name()]);
        let record = &answers["cases"][0];
        let seed = bytes(&record["seed"]);
        let random = &mut Generator::new(&seed.try_into().unwrap());
        let (public, secret) = kem.generate_with(random).unwrap();
        let (prepared, mut again) = (public.prepare(), random.clone());
        let (mut ciphertext, shared) = public.encapsulate_with(random).unwrap();
        assert_eq!(sha256(public.as_bytes()), record["pk_sha256"], "{set}");
        assert_eq!(sha256(secret.as_bytes()), record["sk_sha256"], "{set}");
        assert_eq!(sha256(&ciphertext), record["ct_sha256"], "{set}");
        assert_eq!(hex::encode(shared.as_bytes()), record["ss"], "{set}");
        // Enough to fill the widest vector of hashes, and one more.
        let batch = prepared.encapsulate_batch_with(9, &mut again).unwrap();
        assert!(batch[0] == (ciphertext.clone(), shared), "{set}");
        let (mut ciphertexts, mut sent): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
        assert_eq!(
            secret.decapsulate(&ciphertexts[7]).unwrap(),
            sent[7],
            "{set}"
        );
        ciphertext[0] ^= 1;
        sent[1] = secret.decapsulate(&ciphertext).unwrap();
        assert_eq!(hex::encode(&sent[1]), answers["count0_ss_reject"], "{set}");
        ciphertexts[1] = ciphertext;
        let received = secret.prepare().decapsulate_batch(&ciphertexts).unwrap();
        assert_eq!(received, sent, "{set}");
        println!("{set} on {}: record 0", kem.backend());
    }
}
