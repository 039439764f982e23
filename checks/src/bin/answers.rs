//! Prints, as JSON, the host's keys and encapsulations for firmware to reproduce.
//!
//! The first key is record 0's. The next two have one pattern of retries, so that their traces must
//! agree. Encapsulation i has the randomness of known-answer record i, and goes to the first key.

use goppa::{Failure, Kem, ParameterSet, Random, kat::Generator};
use goppa_checks::retries::key_seeds;
use goppa_kit::scene::is_frodo;
use serde_json::{Value, json};

const ENCAPSULATIONS: usize = 21;

fn main() {
    let name = std::env::args().nth(1).expect("a set's name");
    let kem = Kem::from(name.parse::<ParameterSet>().unwrap());
    let mut records: Vec<(Vec<u8>, Generator)> = Generator::record_seeds()
        .take(ENCAPSULATIONS)
        .map(|record_seed| {
            let mut generator = Generator::new(&record_seed);
            let mut key_seed = vec![0; kem.set().seed_len()];
            generator.fill(&mut key_seed).unwrap();
            (key_seed, generator)
        })
        .collect();

    let mut seeds = [vec![records[0].0.clone()], key_seeds(kem, 2)].concat();
    if is_frodo(kem.set()) {
        // All share z, and so the public matrix, whose AES looks bytes up in a table.
        let z = seeds[0].len() - 16..;
        for seed in &mut seeds {
            seed[z.clone()].copy_from_slice(&records[0].0[z.clone()]);
        }
    }
    let keys: Vec<Value> = seeds.iter().map(|seed| key(kem, seed)).collect();

    let (public, _) = kem.generate_from_seed(&seeds[0]).unwrap();
    let mut encapsulations = Vec::new();
    for (_, generator) in &mut records {
        let mut attempts = Vec::new();
        let mut random = |request: &mut [u8]| -> Result<(), Failure> {
            generator.fill(request)?;
            attempts.push(hex::encode(request));
            Ok(())
        };
        let (ciphertext, shared) = public.encapsulate_with(&mut random).unwrap();
        encapsulations.push(json!({
            "attempts": attempts,
            "ciphertext": hex::encode(&*ciphertext),
            "shared": hex::encode(shared.as_bytes()),
        }));
    }
    let answers = json!({ "keys": keys, "encapsulations": encapsulations });
    println!("{answers}");
}

fn key(kem: Kem, seed: &[u8]) -> Value {
    let (public, secret) = kem.generate_from_seed(seed).unwrap();
    json!({
        "seed": hex::encode(seed),
        "public": hex::encode(public.as_bytes()),
        "secret": hex::encode(secret.as_bytes()),
    })
}
