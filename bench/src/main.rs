//! Races Goppa against its peers in one process, and prints the figures as one JSON object.

mod contender;
mod floor;
mod generator;
mod hash;
mod kem;
mod libmceliece;
mod ours;
mod pq_mceliece;
mod pqclean;

use std::{process::ExitCode, thread};

use clap::{Parser, ValueEnum};
use goppa::Backend;
use goppa_kit::{
    race::{self, Figures},
    transcript::SIZES,
};
use peer::STACK;

#[derive(Parser)]
struct Options {
    /// Measure only this size (may be repeated)
    #[arg(long, value_parser = SIZES, default_values = SIZES)]
    size: Vec<String>,
    /// Measure only this operation (may be repeated)
    #[arg(long)]
    operation: Vec<Operation>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Operation {
    Keygen,
    KeygenSystematic,
    Encap,
    EncapCheap,
    Decap,
    DecapPrepared,
    EncapBatch,
    DecapBatch,
    Shake256,
}

fn measure(options: &Options) -> Figures {
    let operations = match &options.operation[..] {
        [] => Operation::value_variants(),
        chosen => chosen,
    };
    let mut figures = race::machine();
    if operations.contains(&Operation::Shake256) {
        hash::measure(&mut figures);
    }
    if operations == [Operation::Shake256] {
        return figures;
    }
    for size in &options.size {
        eprintln!("racing at {size}");
        let field = kem::Field::new(size);
        for &operation in operations {
            field.measure(operation, &mut figures);
        }
    }
    figures
}

fn main() -> ExitCode {
    let options = Options::parse();
    if !Backend::Avx2.is_available() {
        eprintln!("error: the race needs a CPU with AVX2");
        return ExitCode::FAILURE;
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build_global()
        .unwrap();
    let racer = thread::Builder::new()
        .stack_size(STACK)
        .spawn(move || measure(&options));
    let figures = racer.unwrap().join().unwrap();
    println!("{}", serde_json::to_string_pretty(&figures).unwrap());
    ExitCode::SUCCESS
}
