//! `goppa sets`.

use std::fmt::Display;

use goppa::ParameterSet;
use serde_json::{Value, json};

use crate::{
    args::{FRODO_SET, MCELIECE_SET, Sets},
    failure::Result,
    stdio,
};

pub fn list(args: &Sets) -> Result<()> {
    if args.json {
        return stdio::print_json(&ParameterSet::ALL.iter().map(to_json).collect());
    }
    let mut table = row(
        "set (sizes in bytes)",
        [
            "public key",
            "secret key",
            "ciphertext",
            "shared secret",
            "seed",
        ],
    );
    for set in ParameterSet::ALL {
        let sizes = [
            set.public_key_len(),
            set.secret_key_len(),
            set.ciphertext_len(),
            set.shared_secret_len(),
            set.seed_len(),
        ];
        table += &row(set.name(), sizes);
    }
    stdio::print(&format!(
        "{table}\n\
         For a new design choose {FRODO_SET}: Germany's BSI still recommends FrodoKEM.\n\
         Choose {MCELIECE_SET} for short ciphertexts, and only in a hybrid: Classic McEliece\n\
         was weakened on paper in 2026. To talk to an existing peer, take its set.\n\
         An eFrodoKEM key is for fewer than 256 ciphertexts in its life.\n"
    ))
}

fn row(name: &str, [public, secret, ciphertext, shared, seed]: [impl Display; 5]) -> String {
    format!("{name:<20} {public:>11} {secret:>11} {ciphertext:>11} {shared:>14} {seed:>5}\n")
}

fn to_json(set: &ParameterSet) -> Value {
    json!({
        "name": set.name(),
        "public_key_bytes": set.public_key_len(),
        "secret_key_bytes": set.secret_key_len(),
        "ciphertext_bytes": set.ciphertext_len(),
        "shared_secret_bytes": set.shared_secret_len(),
        "seed_bytes": set.seed_len(),
    })
}
