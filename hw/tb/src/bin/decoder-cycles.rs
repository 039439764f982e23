//! Decodes a real ciphertext in each configuration named, such as `6960119-fast`, and prints the
//! cycles as JSON for `cargo xtask measure decoder`.

use std::{collections::BTreeMap, env};

use goppa_hardware::{
    code::{Code, SIZES},
    decoder::{Configuration, Decoder, berlekamp_massey},
    field::to_bits,
    simulation::Simulation,
};

fn configuration(name: &str) -> Option<Configuration> {
    let (number, kind) = name.split_once('-')?;
    let size = *SIZES
        .iter()
        .find(|size| number.parse() == Ok(size.number()))?;
    match kind {
        "paper" => Some(Configuration::paper(size)),
        "fast" => Some(Configuration::fast(size)),
        _ => None,
    }
}

/// Berlekamp-Massey alone, with its syndromes always there.
fn berlekamp_massey_cycles(
    Configuration {
        size, block_len, ..
    }: Configuration,
) -> usize {
    let parameters = [("M", size.m), ("T", size.t), ("BlockLen", block_len)];
    let mut unit = Simulation::new("goppa_berlekamp_massey", &parameters);
    unit.reset();
    berlekamp_massey(&mut unit, &vec![1; 2 * size.t]).2
}

fn main() {
    let mut figures = BTreeMap::new();
    for name in env::args().skip(1) {
        let configuration = configuration(&name).expect("a name such as 6960119-fast");
        let size = configuration.size;
        let (public, secret) = size.set("f").generate().unwrap();
        let (ciphertext, _) = public.encapsulate().unwrap();

        let mut decoder = Decoder::new(configuration);
        let prepare = decoder.load(&Code::of(size, &secret));
        let decoding = decoder.decode(&to_bits(&ciphertext, size.r()));
        assert!(decoding.error.is_some(), "{name} did not decode");
        let at = decoding.timeline;
        for (stage, cycles) in [
            ("prepare", prepare),
            ("weights", at.first_syndrome - 1),
            ("syndrome", at.last_syndrome - at.first_syndrome + 1),
            ("solve", at.first_error - at.last_syndrome - 1),
            ("emit", at.last_error - at.first_error + 1),
            ("validity", at.verdict - at.last_error),
            ("decode", at.verdict),
            ("wipe", at.idle - at.verdict),
            ("reset", decoder.reset()),
            ("berlekamp_massey", berlekamp_massey_cycles(configuration)),
        ] {
            figures.insert(format!("{name}.{stage}.cycles"), cycles);
        }
    }
    println!("{}", serde_json::to_string(&figures).unwrap());
}
